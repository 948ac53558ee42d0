"""Running the stages on pages in this process, with no server and nothing stored."""

import io
import logging
import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from . import stages
from .geometry import Image
from .logs import without_message
from .pages import ScanFile, UnreadableError, decode_page, walk, walk_uploads
from .pages.raster import from_array
from .pictures import Pictures
from .readings import Stamp
from .report import PageReport
from .travel import seen_from
from .typed import parse_home

logger = logging.getLogger(__name__)

Only = Literal["mrz", "stamps"]


def inspect(
    source: str | os.PathLike[str] | bytes | Image, only: Only | None = None, *, home: str | None = None
) -> list[PageReport]:
    """Read every page of a file, a folder, a file's bytes, or one RGB array.

    A file or page that cannot be read, or on which a stage fails, gives a report with an `error`. `only` leaves out
    the other readings. `home` is the name or code of the country whose stamps count as `entry` and `exit`, in place of
    the Schengen area.
    """
    reader = _Reader(only, None if home is None else parse_home(home))
    if isinstance(source, np.ndarray):
        return [_contained(partial(reader.read_image, from_array(source)), "<array>", 1)]
    if isinstance(source, bytes | bytearray | memoryview):
        files = walk_uploads([("<bytes>", io.BytesIO(source))])
    else:
        files = walk([source])
    return [task() for task in reader.tasks(files, Pictures())]


def inspect_files(
    paths: Iterable[str | os.PathLike[str]],
    only: Only | None = None,
    *,
    home: str | None = None,
    masks: Path | None = None,
    crops: Path | None = None,
    jobs: int = 1,
) -> Iterator[PageReport]:
    """As `inspect`, page by page in the order given, with `jobs` pages read at once.

    `home` is a country's code. With `masks`, that folder gets `<file stem>-<page>.png` for each page, white where
    stamp ink is. With `crops`, that folder gets each stamp upright, and its own ink.
    """
    tasks = _Reader(only, home).tasks(chain.from_iterable(walk([path]) for path in paths), Pictures(masks, crops))
    return (task() for task in tasks) if jobs == 1 else _in_threads(tasks, jobs)


@dataclass(frozen=True)
class _Reader:
    only: Only | None
    home: str | None

    def __post_init__(self) -> None:
        if self.only not in (None, *get_args(Only)):
            raise ValueError(f"only must be 'mrz', 'stamps' or None, not {self.only!r}.")

    def tasks(self, files: Iterable[ScanFile], pictures: Pictures) -> Iterator[Callable[[], PageReport]]:
        stems: Counter[str] = Counter()
        for file in files:
            if file.error:
                yield partial(PageReport, file.name, error=file.error)
                continue
            stem = _unused_stem(file.name, stems) if pictures else ""
            for page in range(1, file.pages + 1):
                read = partial(self.read_page, file.content, partial(pictures.write, f"{stem}-{page}"))
                yield partial(_contained, read, file.name, page)

    def read_page(
        self, content: bytes, draw: Callable[[Image, tuple[Stamp, ...]], None], file: str, page: int
    ) -> PageReport:
        image = decode_page(content, page)
        report = self.read_image(image, file, page)
        draw(image, report.stamps)
        return report

    def read_image(self, image: Image, file: str, page: int) -> PageReport:
        stamps: tuple[Stamp, ...] = ()
        if self.only == "mrz":
            layout, zones = stages.read_mrz_alone(image)
        else:
            layout = stages.segment(image)
            zones = () if self.only else stages.read_mrz(image, layout)
            stamps = stages.verify_stamps(image, stages.classify_stamps(image, layout))
        return PageReport(
            file,
            page,
            width=image.shape[1],
            height=image.shape[0],
            mrz=next(iter(zones), None),
            other_zones=zones[1:],
            portrait=layout.portrait,
            stamps=tuple(seen_from(stamp, self.home) for stamp in stamps),
        )


def _contained(read: Callable[[str, int], PageReport], file: str, page: int) -> PageReport:
    """One odd page must not stop those after it. A fault of the machine would fail them all, and is raised."""
    try:
        return read(file, page)
    except UnreadableError as error:
        return PageReport(file, page, error=str(error))
    except (OSError, ImportError):
        raise
    except Exception as error:
        logger.error("A page failed: %s", without_message(error))
        return PageReport(file, page, error=f"the reading failed with {type(error).__name__}")


def _unused_stem(name: str, stems: Counter[str]) -> str:
    """Every passport's folder has its `p01.jpg`, and their pictures must not overwrite each other."""
    stem = Path(name).stem
    stems[stem.casefold()] += 1
    uses = stems[stem.casefold()]
    return stem if uses == 1 else f"{stem}~{uses}"


def _in_threads(tasks: Iterable[Callable[[], PageReport]], jobs: int) -> Iterator[PageReport]:
    """The executor's own `map` would read every file before it gave the first result."""
    with ThreadPoolExecutor(jobs) as pool:
        running: deque[Future[PageReport]] = deque()
        for task in tasks:
            running.append(pool.submit(task))
            if len(running) >= 2 * jobs:
                yield running.popleft().result()
        for future in running:
            yield future.result()

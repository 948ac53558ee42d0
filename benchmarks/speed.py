"""Time the library, the commands and the queue on the example scans: `python -m benchmarks.speed`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import cv2

from stampwise import stages
from stampwise.pages import decode_page

from .tables import table

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
STAMPWISE = Path(sys.executable).with_name("stampwise")
PAGE_KINDS = {"Data page": "page-1.jpg", "Stamped spread": "page-2.jpg", "Blank spread": "page-3.jpg"}
REPEATS = 5


def median_ms(work: Callable[[], object], clock: Callable[[], float]) -> float:
    times = []
    for _ in range(REPEATS):
        start = clock()
        work()
        times.append(clock() - start)
    return 1000 * statistics.median(times)


def stage_times(path: Path) -> list[float]:
    image = decode_page(path, 1)
    layout = stages.segment(image)
    stamps = stages.classify_stamps(image, layout)
    steps: list[Callable[[], object]] = [
        lambda: decode_page(path, 1),
        lambda: stages.segment(image),
        lambda: stages.classify_stamps(image, layout),
        lambda: stages.verify_stamps(image, stamps),
        lambda: stages.read_mrz(image, layout),
    ]
    return [median_ms(step, time.process_time) for step in steps]


def library_rows() -> Iterator[list[str]]:
    cv2.setNumThreads(1)
    for kind, name in PAGE_KINDS.items():
        pages = [stage_times(path) for path in sorted(EXAMPLES.glob(f"*/{name}"))]
        means = [statistics.mean(stage) for stage in zip(*pages, strict=True)]
        yield [kind, *(f"{ms:.0f}" for ms in [*means, sum(means)])]


def copy_examples(folder: Path, times: int) -> int:
    """Each copy gets other bytes after the image's end, since a file that was sent before is not read again."""
    paths = sorted(EXAMPLES.glob("*/*.jpg"))
    for number in range(times):
        for path in paths:
            copy = folder / f"{number}-{path.parent.name}" / path.name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes() + str(number).encode())
    return times * len(paths)


def run(arguments: Sequence[str | Path], home: Path) -> None:
    ours = {name: value for name, value in os.environ.items() if not name.upper().startswith("STAMPWISE_")}
    subprocess.run([STAMPWISE, *arguments], env=ours | {"STAMPWISE_HOME": str(home)}, capture_output=True, check=True)


def command_rows(scratch: Path, copies: int) -> Iterator[list[str]]:
    scans, home = scratch / "scans", scratch / "home"
    pages = copy_examples(scans, copies)
    one_page: dict[str, list[str | Path]] = {
        "`--help`": ["--help"],
        "`inspect --only mrz`, one data page": ["inspect", "--only", "mrz", EXAMPLES / "clean/page-1.jpg"],
        "`inspect`, one stamped spread": ["inspect", EXAMPLES / "clean/page-2.jpg"],
    }
    for name, arguments in one_page.items():
        yield [name, f"{median_ms(partial(run, arguments, home), time.perf_counter) / 1000:.2f}", ""]
    in_bulk: list[tuple[str, list[str | Path], int]] = [
        ("`inspect`", ["inspect", scans], pages),
        ("`audit` in a new home", ["audit", EXAMPLES], pages // copies),
        ("`audit`", ["audit", scans], pages),
        ("`export`", ["export"], pages + pages // copies),
    ]
    for name, arguments, count in in_bulk:
        start = time.perf_counter()
        run(arguments, home)
        seconds = time.perf_counter() - start
        yield [f"{name}, {count} pages", f"{seconds:.1f}", f"{count / seconds:.1f}"]


@click.command()
@click.option("--copies", default=40, help="How many copies of the examples make the large input.")
def main(copies: int) -> None:
    """Print the speed tables of docs/benchmarks.md."""
    click.echo(table(["CPU ms a page", "Decode", "Segment", "Classify", "Verify", "MRZ", "All"], library_rows()) + "\n")
    with tempfile.TemporaryDirectory() as scratch:
        header = ["Command, from start to exit", "Seconds", "Pages a second"]
        click.echo(table(header, command_rows(Path(scratch), copies)))


if __name__ == "__main__":
    main()

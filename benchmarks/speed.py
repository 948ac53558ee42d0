"""Time the stages, and the commands' starts, on the example scans: `python -m benchmarks.speed`."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import cv2

from stampwise import stages
from stampwise.pages import decode_page

from .sites import EXAMPLES, STAMPWISE, drop_settings
from .tables import table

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


def run(arguments: Sequence[str | Path], home: Path) -> None:
    subprocess.run(
        [STAMPWISE, *arguments], env=os.environ | {"STAMPWISE_HOME": str(home)}, capture_output=True, check=True
    )


def command_rows(home: Path) -> Iterator[list[str]]:
    commands: dict[str, list[str | Path]] = {
        "`--help`": ["--help"],
        "`inspect --only mrz`, one data page": ["inspect", "--only", "mrz", EXAMPLES / "clean/page-1.jpg"],
        "`inspect`, one stamped spread": ["inspect", EXAMPLES / "clean/page-2.jpg"],
    }
    for name, arguments in commands.items():
        yield [name, f"{median_ms(partial(run, arguments, home), time.perf_counter) / 1000:.2f}"]
    for name, once in {"`audit` in a new home": ["audit", str(EXAMPLES)], "`export`": ["export"]}.items():
        start = time.perf_counter()
        run(once, home)
        yield [f"{name}, all 15 pages", f"{time.perf_counter() - start:.1f}"]


@click.command()
def main() -> None:
    """Print the speed tables of docs/benchmarks.md."""
    drop_settings()
    click.echo(table(["CPU ms a page", "Decode", "Segment", "Classify", "Verify", "MRZ", "All"], library_rows()) + "\n")
    with tempfile.TemporaryDirectory() as home:
        click.echo(table(["Command, from start to exit", "Seconds"], command_rows(Path(home))))


if __name__ == "__main__":
    main()

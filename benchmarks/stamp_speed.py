"""CPU time for stamps, beside RapidOCR reading the whole pages: `python -m benchmarks.stamp_speed FOLDER`."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import click
import cv2

import stampwise

from .tables import table


def _rapidocr() -> Callable[[Path], object]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    reader: Callable[[Path], object] = RapidOCR(params=threads | {"Global.log_level": "error"})
    return reader


def _cpu_seconds(read: Callable[[Path], object], files: tuple[Path, ...]) -> float:
    for file in files:  # some models are loaded only when a page needs them
        read(file)
    start = time.process_time()
    for file in files:
        read(file)
    return time.process_time() - start


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Both run on one thread, and both decode the images in FOLDER."""
    files = tuple(sorted(folder.iterdir()))
    cv2.setNumThreads(1)
    ours = _cpu_seconds(lambda file: stampwise.inspect(file, only="stamps"), files)
    theirs = _cpu_seconds(_rapidocr(), files)
    rows = [
        [name, f"{1000 * seconds / len(files):.0f}"] for name, seconds in (("stampwise", ours), ("RapidOCR", theirs))
    ]
    click.echo(table(["Reader", "CPU ms a page"], [*rows, ["Ratio", f"1 to {theirs / ours:.1f}"]]))


if __name__ == "__main__":
    main()

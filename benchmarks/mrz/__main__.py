"""Prints the MRZ tables of docs/benchmarks.md."""

import statistics
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import click
import cv2

import stampwise
from stampwise.geometry import Image
from stampwise.mrz.layouts import TD3, layout_of
from stampwise.pages import decode_page
from training.synth import chance

from ..tables import share, table
from .hardships import on_a4, photocopied, tampered_pages
from .readers import PAPERS, PRODUCT, Reader, installed_peers, lines_of
from .zones import LabelledZone, labelled_zones

_COLD_STARTS = 3


def _compared(reader: Reader, images: Sequence[LabelledZone]) -> list[object]:
    """Starting costs what a run on one image does, and is taken off the run on that image and all."""
    first = next(each.path for each in images if each.lines)
    run = reader.run([first, *(each.path for each in images)])
    starts = [reader.run([first]) for _ in range(_COLD_STARTS)]
    pairs = list(zip(run.zones[1:], images, strict=True))
    exact = sum(lines_of(zone) == each.lines for zone, each in pairs if each.lines)
    wrong = sum(bool(zone.get("valid")) and lines_of(zone) != each.lines for zone, each in pairs)
    cpu_seconds = run.cpu_seconds - statistics.median(start.cpu_seconds for start in starts)
    return [
        reader.name,
        share(exact, sum(bool(each.lines) for each in images)),
        wrong,
        f"{1000 * cpu_seconds / len(images):,.1f}",
        f"{statistics.median(start.seconds for start in starts):.2f}",
    ]


def _decoding(images: Sequence[LabelledZone]) -> list[object]:
    decode_page(images[0].path, 1)
    start = time.process_time()
    for each in images:
        decode_page(each.path, 1)
    return ["Decoding alone", "", "", f"{1000 * (time.process_time() - start) / len(images):.1f}", ""]


def _withstood(name: str, pages: Iterable[tuple[Image, tuple[str, ...]]]) -> list[object]:
    counts: Counter[str] = Counter()
    for image, lines in pages:
        counts["pages"] += 1
        if zone := stampwise.inspect(image, "mrz")[0].mrz:
            exact, laundered = zone.lines == lines, zone.valid and not stampwise.parse_mrz("\n".join(lines)).valid
            counts.update(exact=exact, certain=zone.certain, wrong=zone.certain and not exact, laundered=laundered)
            if laundered or (zone.certain and not exact):
                click.echo(f"{name}: {' '.join(lines)} is read as {' '.join(zone.lines)}", err=True)
    return [name, share(counts["exact"], counts["pages"]), counts["certain"], counts["wrong"], counts["laundered"]]


@click.command()
@click.argument("folder", type=Path)
@click.option("--peers", type=Path, help="A folder for the peers' environments. Without it, they are left out.")
@click.option("--python", default="3.12", help="The peers' interpreter, as uv names it. blitzid needs 3.12.")
@click.option("--every", default=1, help="Take one image in this many, for a quick trial.")
@click.option("--tampered", default=1000, help="How many synthetic pages with a failing check to read.")
@click.option("--seed", default="benchmark", help="Choose thresholds on another one.")
def main(folder: Path, peers: Path | None, python: str, every: int, tampered: int, seed: str) -> None:
    """Read the labelled images in FOLDER with every reader, and then harder pages with stampwise."""
    cv2.setNumThreads(1)
    images = labelled_zones(folder)[::every]
    readers = [PRODUCT, *(installed_peers(peers, python) if peers else ()), PAPERS]
    header = ["Reader", "Whole zone exact", "Valid but wrong", "CPU ms an image", "One image from a cold start, s"]
    click.echo(table(header, [*(_compared(reader, images) for reader in readers), _decoding(images)]) + "\n")

    chance.seed(seed)
    passports = [each for each in images if layout_of(each.lines) is TD3]
    rows = [
        _withstood(name, ((hardship(decode_page(each.path, 1)), each.lines) for each in passports))
        for name, hardship in (
            ("At any angle on a 300 dpi A4 page", on_a4),
            ("As grainy grey photocopies", photocopied),
        )
    ]
    rows.append(_withstood("Synthetic, with one checked character altered", tampered_pages(tampered)))
    click.echo(
        table(["Passports", "Whole zone exact", "Certain", "Certain but wrong", "Failing check made valid"], rows)
    )


if __name__ == "__main__":
    main()

"""Whether the MRZ reader's confidence is earned, on synthetic zones: `python -m benchmarks.mrz_confidence`."""

from collections import Counter
from itertools import pairwise

import click
import cv2
import numpy as np

import stampwise
from stampwise.geometry import Image
from training.synth import chance
from training.synth.holders import any_zone_lines
from training.synth.plate import Plate
from training.synth.sheet import tint
from training.synth.strips import deface, neighbouring_print, toner, zone_paper
from training.synth.wear import wear
from training.synth.zones import Typeface, print_zone

from .tables import share, table

_BANDS = (0, 0.5, 0.9, 0.99, 1.001)


def worn_zone(lines: list[str]) -> Image:
    """From crisp to past reading, so that every band of confidence has characters in it."""
    pitch = chance.log_uniform(7, 16)
    mask = print_zone(lines, Typeface(), pitch).mask
    plate = Plate(mask.shape[1] + 6 * pitch, mask.shape[0] + 16 * pitch)
    neighbouring_print(plate, 13 * pitch, 13 * pitch + len(mask), pitch)
    plate.lay(mask, 3 * pitch, 13 * pitch)
    image = zone_paper(plate.mask.shape[1], plate.mask.shape[0], pitch)
    tint(image, plate.mask, *toner())
    deface(image, pitch)
    return wear(image, 4.5 / pitch)


@click.command()
@click.option("--zones", "count", default=1500)
def main(count: int) -> None:
    cv2.setNumThreads(1)
    chance.seed("benchmark confidence")
    zones, characters = Counter[tuple[bool, bool]](), list[tuple[float, bool]]()
    for _ in range(count):
        lines = any_zone_lines()
        zone = stampwise.inspect(worn_zone(lines), only="mrz")[0].mrz
        zones[bool(zone and zone.certain), bool(zone and list(zone.lines) == lines)] += 1
        if zone and list(map(len, zone.lines)) == list(map(len, lines)):
            right = map(str.__eq__, "".join(zone.lines), "".join(lines))
            characters += zip(np.ravel(zone.confidences).tolist(), right, strict=True)
    rows = [
        [name, share(total := zones[certain, True] + zones[certain, False], count), share(zones[certain, True], total)]
        for name, certain in (("Certain", True), ("Not certain", False))
    ]
    click.echo(table(["Zones", "Share", "Exact"], rows) + "\n")
    bands = {band: [right for value, right in characters if band[0] <= value < band[1]] for band in pairwise(_BANDS)}
    rows = [[f"{low} to {min(high, 1)}", share(sum(band), len(band))] for (low, high), band in bands.items()]
    click.echo(table(["Confidence", "Characters right"], rows))


if __name__ == "__main__":
    main()

"""Real passports under worse conditions, and synthetic ones whose zones were tampered with."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

import stampwise
from stampwise.geometry import Image
from stampwise.mrz import parse_mrz
from stampwise.mrz.layouts import DIGITS, LETTERS, TD3
from training.synth.chance import arrays, chance, pick, uniform
from training.synth.holders import zone_lines
from training.synth.labels import MRZ_PITCH_MM
from training.synth.sheet import placement
from training.synth.wear import jpeg

from ..data_pages import any_person, data_page

_A4, _PIXELS_PER_MM = (2480, 3508), 300 / 25.4
_PAGE_WIDTH_MM = 125
_LOOK_ALIKES = ("0ODQ8", "1IL7", "2Z7", "38B", "5S6", "6G8", "4A", "9086", "<K", "MNH", "PFR", "UV", "CG", "EF")


def on_a4(image: Image) -> Image:
    """At its true size, which the zone's pitch gives, at any angle and anywhere that its zone fits."""
    zone = stampwise.inspect(image, "mrz")[0].mrz
    if zone and zone.frame:
        centre, scale = zone.frame[:2], MRZ_PITCH_MM * _PIXELS_PER_MM * TD3.width / zone.frame.width
    else:
        centre, scale = (image.shape[1] / 2, len(image) / 2), _PAGE_WIDTH_MM * _PIXELS_PER_MM / image.shape[1]
    reach = _PAGE_WIDTH_MM * _PIXELS_PER_MM / 2
    x, y = (uniform(reach, side - reach) for side in _A4)
    matrix = placement(centre, x, y, scale, uniform(0, math.tau))[:2]
    return jpeg(np.asarray(cv2.warpAffine(image, matrix, _A4, None, cv2.INTER_CUBIC, 0, (246,) * 3)), 85)


def photocopied(image: Image) -> Image:
    """Grey, a little soft, of harder contrast, grainy and speckled. It shares no code with training's photocopies."""
    grey = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (0, 0), 0.5).astype(np.float32)
    paper = np.percentile(grey, 80)
    copy = 235 + (grey / paper - 1) * uniform(260, 340) + arrays().normal(0, uniform(10, 16), grey.shape)
    copy[arrays().random(grey.shape) < 0.002] = 40
    return jpeg(np.asarray(cv2.cvtColor(copy.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)), 70)


def _tampered(lines: list[str]) -> list[str]:
    """Half the time with a look-alike, which a reader that trusts the check digits is most tempted to put right."""
    row, column = pick([position for span in TD3.checks["composite"].covers for position in span.positions])
    old = lines[row][column]
    alike = "".join(group for group in _LOOK_ALIKES if old in group)
    new = pick(alike if alike and chance(0.5) else DIGITS if old in DIGITS else LETTERS + DIGITS)
    changed = [*lines[:row], lines[row][:column] + new + lines[row][column + 1 :], *lines[row + 1 :]]
    return changed if parse_mrz("\n".join(changed)).failed_checks else _tampered(lines)


def tampered_pages(count: int) -> Iterator[tuple[Image, tuple[str, ...]]]:
    """Each with one checked character altered so that a check fails, and its lines as printed."""
    for _ in range(count):
        person = any_person()
        lines = _tampered(zone_lines(person.holder))
        yield data_page(person, lines), tuple(lines)

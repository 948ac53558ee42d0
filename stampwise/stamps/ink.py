"""Tells a stamp's ink from the paper and the print around it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry import Image
from ..networks import Floats

_PAPER_SAMPLES = 48  # along the crop's longer side
_LEAST_DENSITY = 0.12
_LEAST_CHROMA = 0.16
_COLOURED_STAMP = 0.4
"""If this share of what is dark has a colour, the rest is the page's own black print."""


@dataclass(frozen=True)
class Ink:
    mask: NDArray[np.bool_]
    density: Floats

    @cached_property
    def strokes(self) -> NDArray[np.bool_]:
        """The mask with its pinholes filled, so that the gaps between a printer's dots count too."""
        return cv2.morphologyEx(self.mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)).astype(bool)

    @cached_property
    def grey(self) -> Floats:
        return np.asarray(cv2.transform(self.density, np.full((1, 3), 1 / 3, np.float32)), np.float32)


def paper_of(crop: Image) -> Image:
    """The crop as it would be without its marks."""
    height, width = crop.shape[:2]
    step = max(1, max(height, width) // _PAPER_SAMPLES)
    lightest = cv2.dilate(cv2.blur(crop, (3, 3)), np.ones((step, step), np.uint8))[::step, ::step]
    coarse = cv2.medianBlur(cv2.morphologyEx(lightest, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)), 5)
    return np.asarray(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_LINEAR))


def chroma(density: Floats) -> tuple[Floats, Floats]:
    """Two opponent colour axes, both 0 for grey."""
    red, green, blue = cv2.split(density)
    return np.asarray(red - (green + blue) / 2), np.asarray((green - blue) * 0.866)


def density_of(crop: Image) -> Floats:
    """The share of the paper's light that is missing, by row, column and channel."""
    return np.asarray(1 - crop.astype(np.float32) / np.maximum(paper_of(crop), 16))


def smoothed(density: Floats) -> Floats:
    """Single pixels are too noisy to have a hue."""
    return np.asarray(cv2.blur(density, (3, 3)), np.float32)


def find_ink(crop: Image) -> Ink:
    """By density alone, which leaves a printer's dots as they are for the check of ink or copy."""
    density = density_of(crop)
    darkest = np.maximum.reduce(cv2.split(density)).clip(0, 1)
    split, _ = cv2.threshold((darkest * 255).astype(np.uint8), 0, 255, cv2.THRESH_OTSU)
    dark = darkest > max(_LEAST_DENSITY, 0.8 * split / 255)
    colourfulness = cv2.blur(np.hypot(*chroma(density)), (3, 3)) / (cv2.blur(darkest, (3, 3)) + 0.05)
    coloured = dark & (colourfulness > _LEAST_CHROMA)
    return Ink(coloured if coloured.sum() > _COLOURED_STAMP * dark.sum() else dark, density)

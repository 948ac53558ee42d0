"""Which pixels around a stamp are stamp ink, and not paper, print or handwriting.

A caller that has a crop's density already may pass it on.
"""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from .. import networks
from ..crops import resize
from ..geometry import Image
from ..networks import Floats
from .ink import chroma, density_of, smoothed

Mask: TypeAlias = NDArray[np.bool_]

LENGTHS = (150, 420)
"""The lengths of a stamp, in pixels, that the ink network knows."""
FEWEST_PIXELS = 30

_SIZE_STEP = 4
_SURE_INK = 2.5
_LEAST_ODDS = 0.8
"""Training forgives a stroke that is drawn too wide, so even odds are not enough."""
_LEAST_CHROMA = 0.15
_FAINTEST_COLOUR = 0.04
_MOSTLY = 0.5


def inside(outline: Floats, shape: tuple[int, ...]) -> Mask:
    return cv2.fillConvexPoly(np.zeros(shape[:2], np.uint8), outline.round().astype(np.int32), 1) > 0


def _odds(crop: Image, density: Floats, area: Mask) -> Floats:
    """By pixel, the log odds of stamp ink, given that a stamp lies in `area`."""
    height, width = crop.shape[:2]
    padded = np.pad(crop, ((0, -height % _SIZE_STEP), (0, -width % _SIZE_STEP), (0, 0)), "edge")
    odds = networks.run("ink", [padded])[0][0, 0, :height, :width]
    if not area.any():
        return odds
    # From close by, black ink looks much like print, and faint ink like the paper's pattern. But a stamp is there.
    darkness = density.max(2)[area]
    on_strokes = odds[area][darkness >= 0.6 * np.percentile(darkness, 99)]
    surest, doubted = float(np.percentile(odds[area], 98)), float(np.percentile(on_strokes, 30))
    return np.asarray(odds + max(0, min(_SURE_INK - surest, 3), min(-doubted, 3 - surest, 3)))


def ink_strength(crop: Image, area: Mask) -> Floats:
    """By pixel of `area`, from 0 to 1 however faint the stamp is."""
    density = density_of(crop)
    strength = networks.sigmoid(_odds(crop, density, area) + 1) * np.sqrt(density.max(2).clip(0, 1)) * area
    full = 0.7 * np.percentile(strength[area], 97) if area.any() else 0
    return np.asarray((strength / (full + 1e-3)).clip(0, 1), np.float32)


def without_black_print(crop: Image, ink: Mask, area: Mask, density: Floats | None = None) -> Mask | None:
    """The ink that has some colour, or None if the stamp in `area` is black itself."""
    density = smoothed(density_of(crop) if density is None else density)
    colour = np.hypot(*chroma(density))
    coloured = ink & (colour > _LEAST_CHROMA * density.max(2)) & (colour > _FAINTEST_COLOUR)
    if (coloured & area).sum() < max(FEWEST_PIXELS, _MOSTLY * (ink & area).sum()):
        return None
    # Where a stroke crosses black print, its colour shows only on either side.
    return ink & (cv2.morphologyEx(coloured.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) > 0)


def any_ink(crop: Image, area: Mask, scale: float = 1, density: Floats | None = None) -> Mask:
    """The network sees the crop at `scale`."""
    height, width = (max(1, round(side * scale)) for side in crop.shape[:2])
    seen = resize(crop, (width, height))
    if density is None or density.shape != seen.shape:
        density = density_of(seen)
    odds = _odds(seen, density, cv2.resize(area.astype(np.uint8), (width, height)) > 0)
    return np.asarray(cv2.resize(odds, crop.shape[1::-1]) > _LEAST_ODDS)

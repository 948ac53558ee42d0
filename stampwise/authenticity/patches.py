"""Picks the small parts of a stamp that show best how it was made."""

from collections.abc import Iterable

import cv2
import numpy as np

from ..crops import resize
from ..geometry import Box, Image
from ..networks import Floats
from ..networks.vocabulary import TEXTURE_SIDE
from ..stamps.ink import find_ink

MOST_PATCHES = 8

_STEP = 4
"""Ink is looked for on a copy that is this many times smaller."""
_CELLS = TEXTURE_SIDE // _STEP
_SHARED = 0.3
"""What ink is worth where it may be a neighbour's."""
_SOLID = 0.6
"""A patch with more ink than this shows a picture or a blot, and few edges."""
_LEAST_INK = 0.04


def _worth(crop: Image, neighbours: Iterable[Box]) -> Floats:
    """Of the patch that starts at each cell."""
    ink = find_ink(resize(crop, (crop.shape[1] // _STEP, crop.shape[0] // _STEP))).mask.astype(np.float32)
    for box in neighbours:
        ink[Box(*(max(0, edge) // _STEP for edge in box)).window] *= _SHARED
    share = cv2.blur(ink, (_CELLS, _CELLS), anchor=(0, 0))[: len(ink) - _CELLS + 1, : ink.shape[1] - _CELLS + 1]
    return np.asarray(np.minimum(share, 2 * _SOLID - share))


def inkiest_patches(crop: Image, neighbours: Iterable[Box] = ()) -> list[Image]:
    """At the scan's own resolution, and hardly overlapping. `neighbours` are other stamps, in pixels of the crop."""
    if min(crop.shape[:2]) < TEXTURE_SIDE:
        return []
    worth, patches = _worth(crop, neighbours), list[Image]()
    least, reach = max(_LEAST_INK, worth.max() / 4), _CELLS * 2 // 3
    while len(patches) < MOST_PATCHES and worth.max() > least:
        row, column = divmod(int(worth.argmax()), worth.shape[1])
        patches.append(crop[row * _STEP :, column * _STEP :][:TEXTURE_SIDE, :TEXTURE_SIDE])
        worth[max(0, row - reach) : row + reach + 1, max(0, column - reach) : column + reach + 1] = 0
    return patches

"""Picks the small parts of a stamp that show best how it was made."""

from collections.abc import Iterable

import cv2
import numpy as np

from ..crops import resize
from ..geometry import Box, Image
from ..networks import Floats
from ..networks.vocabulary import TEXTURE_SIDE
from ..stamps.ink import find_ink

_MOST_PATCHES = 8

_STEP = 4
"""Ink is looked for on a copy that is this many times smaller."""
_CELLS = TEXTURE_SIDE // _STEP
_SHARED = 0.3
"""What ink is worth where it may be a neighbour's."""
_BY_BLACKNESS = (0.35, 0.725), (1, 0.25)
"""Deep black is worth little, since a printer lays it without dots and from one toner."""
_SOLID = 0.6
"""A patch with more ink than this shows a picture or a blot, and few edges."""
_LEAST_INK = 0.04
_AROUND = 0.7  # in lengths of the stamp


def _worth(image: Image, box: Box, others: Iterable[Box]) -> Floats:
    """Of the patch that starts at each cell."""
    found = find_ink(resize(image[box.window], (box.width // _STEP, box.height // _STEP)))
    blackness = np.minimum.reduce(cv2.split(found.density))
    ink = found.mask * np.interp(blackness, *_BY_BLACKNESS).astype(np.float32)
    for other in others:
        ink[Box(*(np.subtract(other, box[:2] * 2).clip(0) // _STEP)).window] *= _SHARED
    share = cv2.blur(ink, (_CELLS, _CELLS), anchor=(0, 0))[: len(ink) - _CELLS + 1, : ink.shape[1] - _CELLS + 1]
    return np.asarray(np.minimum(share, 2 * _SOLID - share))


def inkiest_patches(image: Image, box: Box, others: Iterable[Box] = (), most: int = _MOST_PATCHES) -> list[Box]:
    """They hardly overlap."""
    if min(box.width, box.height) < TEXTURE_SIDE:
        return []
    worth, patches = _worth(image, box, others), list[Box]()
    least, reach = max(_LEAST_INK, worth.max() / 4), _CELLS * 2 // 3
    while len(patches) < most and worth.max() > least:
        row, column = divmod(int(worth.argmax()), worth.shape[1])
        left, top = box.left + column * _STEP, box.top + row * _STEP
        patches.append(Box(left, top, left + TEXTURE_SIDE, top + TEXTURE_SIDE))
        worth[max(0, row - reach) : row + reach + 1, max(0, column - reach) : column + reach + 1] = 0
    return patches


def patches_around(image: Image, box: Box) -> list[Box]:
    """Of whatever is printed or stamped beside it, three from each side."""
    reach = _AROUND * box.length
    near = Box.around([(box.left - reach, box.top - reach), (box.right + reach, box.bottom + reach)], image)
    sides = (
        near._replace(bottom=box.top),
        near._replace(top=box.bottom),
        box._replace(left=near.left, right=box.left),
        box._replace(left=box.right, right=near.right),
    )
    return [patch for side in sides for patch in inkiest_patches(image, side, most=3)]

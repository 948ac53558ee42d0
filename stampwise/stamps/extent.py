"""How far a stamp reaches on the page."""

import math

import cv2
import numpy as np

from ..crops import resize
from ..geometry import Box, Frame, Image
from ..networks import Floats
from .anatomy import Anatomy
from .ink import density_of
from .strokes import LENGTHS, any_ink, without_black_print

_GAP = 13
"""Pixels between the parts of one stamp, when it is as long as the first of LENGTHS."""
_SPARE = 1.1
_LEVEL = math.sin(math.radians(8))


def _around_colour(image: Image, box: Box) -> Floats | None:
    """Points around a coloured stamp that stands alone, found by following its ink out from `box`."""
    reach = 0.4 * box.length
    window = Box.around(np.add(box, (-reach, -reach, reach, reach)).reshape(2, 2), image)
    scale = LENGTHS[0] / box.length
    crop = resize(image[window.window], (max(1, round(window.width * scale)), max(1, round(window.height * scale))))
    area = np.zeros(crop.shape[:2], bool)
    area[Box.around((np.reshape(box, (2, 2)) - window[:2]) * scale, crop).window] = True
    density = density_of(crop)
    ink = without_black_print(crop, any_ink(crop, area, density=density), area, density)
    if ink is None:
        return None
    solid = ink & (cv2.blur(ink.astype(np.float32), (5, 5)) > 0.2)
    _, groups = cv2.connectedComponents(cv2.dilate(solid.astype(np.uint8), np.ones((_GAP, _GAP), np.uint8)))
    inside = np.bincount(groups[solid & area], minlength=1)
    points = np.argwhere(solid & np.isin(groups, np.flatnonzero(inside > 0.05 * inside.sum())))[:, ::-1]
    return (cv2.convexHull(points.astype(np.int32))[:, 0] + 0.5) / scale + window[:2] if len(points) > 2 else None


def _turned_within(box: Box, close: Frame) -> Floats:
    """The rectangle of the close look's height and angle that fills the box, which is mostly paper if it is turned."""
    cos, sin, height = abs(math.cos(close.angle)), abs(math.sin(close.angle)), _SPARE * close.height
    if min(cos, sin) < _LEVEL:
        return box.outline
    width = max(close.width, (box.width - height * sin) * cos + (box.height - height * cos) * sin)
    return np.array(Frame(*box.centre, width, height, close.angle).corners)[[0, 2, 3, 1]]


def extent(image: Image, found: Box, anatomy: Anatomy) -> tuple[Box, Floats]:
    """The box and the outline of the stamp that the page network `found`."""
    if not anatomy.is_office:
        close = Box.around(anatomy.outline, image)
        return Box(*((far + near) // 2 for far, near in zip(found, close, strict=True))), anatomy.outline
    # Office stamps often have no border, and the close look then loses their ends. But they stand alone.
    inked = _around_colour(image, found)
    return (found, _turned_within(found, anatomy.frame)) if inked is None else (Box.around(inked, image), inked)

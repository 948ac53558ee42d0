"""Tells a clone from a second scan of the same page, by what lies around the stamp."""

import math

import cv2
import numpy as np

from ..geometry import Frame, Image
from ..networks import Floats
from .alignment import blurred, warped

_DIAGONAL = 160
"""The most that the stamp measures, in the pixels in which its surroundings are seen."""
_PATCH, _CELLS = 32, 22
_SIDE = _PATCH * _CELLS
_DISTANCE = np.hypot(*(np.mgrid[:_CELLS, :_CELLS] - (_CELLS - 1) / 2)) * _PATCH
_AROUND = ((_DIAGONAL + _PATCH) / 2 < _DISTANCE) & (_SIDE / 2 - _PATCH > _DISTANCE)
"""Not too near, since a forger may have cut out some paper with the stamp."""
_LEAST_CONTRAST, _PRINT = 0.004, 0.015
_PATCHES_TRIED = 20
_FEWEST_PATCHES = 4
_DRIFT = 0.05
"""How far the page may stray from the stamp's alignment, as a share of the distance from the stamp."""
_SAME_PATCH = 0.7
_SAME_PAGE = 0.2


def lie_apart(page: Image, frame: Frame, other_page: Image, across: Floats) -> bool:
    """Whether the pages surely differ around a stamp that they share. `across` leads from `page` to the other.

    What only one of them shows proves little: a photocopy loses the paper's pattern, and a passport gains stamps.
    """
    step = max(math.hypot(frame.width, frame.height) / _DIAGONAL, max(page.shape) / _SIDE)
    onto = np.array([[step, 0, frame.x - step * _SIDE / 2], [0, step, frame.y - step * _SIDE / 2], [0, 0, 1]])
    here, there = _detail(page, onto), _detail(other_page, _flattened(across @ onto))
    mine, theirs = (plane.reshape(_CELLS, _PATCH, _CELLS, _PATCH).std((1, 3)) * _AROUND for plane in (here, there))
    shared = np.minimum(mine, theirs)
    clear = shared > _LEAST_CONTRAST
    patches = np.argwhere(clear)[np.argsort(-(shared / _DISTANCE**2)[clear])[:_PATCHES_TRIED]].tolist()
    recurring = sum(_recurs(here, there, row, column) for row, column in patches)
    if len(patches) >= _FEWEST_PATCHES:
        return recurring < _SAME_PAGE * len(patches)
    # On bare paper, each must have print that the other lacks.
    return not recurring and all(
        ((one > _PRINT) & (other > 0)).any() for one, other in ((mine, theirs), (theirs, mine))
    )


def _flattened(matrix: Floats) -> Floats:
    """The affine matrix that agrees with it in the middle. One stamp is too small to tell the page's perspective."""
    points = (_SIDE / 2 + np.array([(0, 0), (8, 0), (0, 8)])).astype(np.float32)
    return np.vstack([cv2.getAffineTransform(points, cv2.perspectiveTransform(points[None], matrix)[0]), [0, 0, 1]])


def _detail(page: Image, matrix: Floats) -> Floats:
    """Beyond the scan's edge there is none."""
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    while abs(np.linalg.det(matrix)) > 2:
        grey, matrix = cv2.pyrDown(grey), np.diag([0.5, 0.5, 1]) @ matrix
    light = np.log(warped(grey.astype(np.float32), matrix, (_SIDE, _SIDE)) + 16)
    on_scan = cv2.warpAffine(np.ones_like(grey), matrix[:2], (_SIDE, _SIDE), flags=cv2.WARP_INVERSE_MAP)
    return np.asarray((blurred(light, 1.2) - cv2.blur(light, (13, 13))) * cv2.erode(on_scan, np.ones((9, 9), np.uint8)))


def _recurs(here: Floats, there: Floats, row: int, column: int) -> bool:
    top, left, reach = row * _PATCH, column * _PATCH, round(_DRIFT * _DISTANCE[row, column])
    window = there[top - reach : top + _PATCH + reach, left - reach : left + _PATCH + reach]
    fits = cv2.matchTemplate(window, here[top : top + _PATCH, left : left + _PATCH], cv2.TM_CCOEFF_NORMED)
    return bool(fits.max() > _SAME_PATCH)

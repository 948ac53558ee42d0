"""Whether two impressions are one picture, used twice.

A die repeats its design and its scars. It does not repeat where a stroke came out a little paler or thinner, so the
test looks along the strokes, where the design is constant.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from ..geometry import Image
from ..networks import Floats
from ..readings import Stamp
from .alignment import View, align, blurred, darkness, ink_of, warped
from .outcomes import Agreement
from .surroundings import lie_apart

MOST_UNEXPLAINED = 6e-4

_CELLS = 16  # along a stamp
_FEWEST_CELLS = 3
_LEAST_SHARED_FLAWS = 0.55
"""In two cells of three. True impressions correlate in their lettering, but not along their plain lines."""
_SOLID = 0.45


@dataclass(frozen=True)
class Overlay:
    """Two stamps, with the 3 by 3 matrix from the pixels of the first to those of the second."""

    first: View
    second: View
    matrix: Floats

    @classmethod
    def of(cls, first: View, second: View) -> Self | None:
        matrix = align(ink_of(first.image), ink_of(second.image))
        return None if matrix is None else cls(first, second, matrix)

    def agreement(self) -> Agreement | None:
        """None unless they share flaws in most places. Not in all, since a neighbour's strokes may cross them."""
        shape = self.first.image.shape
        inks = ink_of(self.first.image), warped(ink_of(self.second.image), self.matrix, shape)
        solid = (np.minimum(*(blurred(ink, 1) for ink in inks)) > _SOLID).astype(np.float32)
        one = blurred(darkness(self.first.image), 0.7)
        other = blurred(warped(darkness(self.second.image), self.matrix, shape), 0.7)
        flaws = _flaws_by_cell(one, other, solid)
        if len(flaws) < _FEWEST_CELLS or np.percentile(flaws, 35) < _LEAST_SHARED_FLAWS:
            return None
        difference = min(_difference(one, other, solid), _difference(other, one, solid))
        return Agreement(float(np.percentile(flaws, 70)), difference)


def clone_evidence(page: Image, stamp: Stamp, other_page: Image, other: Stamp) -> Agreement | None:
    """How closely two stamps agree, if they are clones. A stamp on a page that was scanned twice is none."""
    # The coarser comes first, so that it makes no difference which of the two arrived first.
    sides = sorted([(View.of(page, stamp), page), (View.of(other_page, other), other_page)], key=_fineness)
    (first, first_page), (second, second_page) = sides
    overlay = Overlay.of(first, second)
    if not (overlay and (agreement := overlay.agreement()) and agreement.unexplained < MOST_UNEXPLAINED):
        return None
    across = second.to_page @ overlay.matrix @ np.linalg.inv(first.to_page)
    return agreement if lie_apart(first_page, first.frame, second_page, across) else None


def _fineness(side: tuple[View, Image]) -> float:
    return side[0].frame.width * side[0].frame.height


def _by_cell(values: Floats, weights: Floats) -> Floats:
    """Weighted means, for the cells that have a fair share of the weight."""
    side = max(12, max(values.shape) // _CELLS)
    size = max(1, values.shape[1] // side), max(1, values.shape[0] // side)
    sums, totals = (cv2.resize(plane, size, interpolation=cv2.INTER_AREA) for plane in (values * weights, weights))
    fair = totals > totals.max() / 4
    return np.asarray(sums[fair] / totals[fair])


def _flaws_by_cell(one: Floats, other: Floats, solid: Floats) -> Floats:
    slopes = [(cv2.Sobel(plane, -1, 1, 0), cv2.Sobel(plane, -1, 0, 1)) for plane in (one, other)]
    x, y = np.sum(slopes, axis=0)
    xx, xy, yy = (blurred(product, 2) for product in (x * x, x * y, y * y))
    across = np.arctan2(2 * xy, xx - yy) / 2
    straight = solid * (np.hypot(xx - yy, 2 * xy) / (xx + yy + 1e-9)) ** 4
    first, second = (down * np.cos(across) - right * np.sin(across) for right, down in slopes)
    shared, *own = (_by_cell(product, straight) for product in (first * second, first**2, second**2))
    return np.asarray(shared / np.sqrt(own[0] * own[1] + 1e-12))


def _difference(one: Floats, other: Floats, solid: Floats) -> float:
    """After giving `other` the contrast and sharpness that suit best, since copying changes both."""
    near = cv2.dilate(solid, np.ones((3, 3), np.uint8)) > 0
    forms = np.stack([other, other**2, blurred(other, 1), blurred(other, 2.5), np.ones_like(other)], -1)
    rest = one - forms @ np.linalg.lstsq(forms[near][::4], one[near][::4])[0]
    return float(np.sqrt(np.median(_by_cell(rest**2, solid))) / one[solid > 0].mean())

"""Whether two impressions are one picture, used twice.

A die repeats its design and its scars. It does not repeat where a stroke came out a little paler or thinner, so the
test looks along the strokes, where the design is constant.
"""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from ..geometry import Image
from ..networks import Floats
from ..readings import Stamp
from ..stamps.strokes import Mask
from .alignment import LENGTH, View, align, blurred, darkness, ink_of, refined, warped
from .outcomes import Agreement
from .surroundings import lie_apart

MOST_UNEXPLAINED = 0.05
"""Two thirds of the least that two true impressions were seen to have."""

_CELLS = 16  # along a stamp
_FEWEST_CELLS = 3
_LEAST_SHARED_FLAWS = 0.45
"""In two cells of three. True impressions correlate in their lettering, but not along their plain lines."""
_SOLID = 0.33
_MOST_OFFSET = 0.3  # of a view's width or height


@dataclass(frozen=True)
class Overlay:
    """Two stamps, with the 3 by 3 matrix from the pixels of the first to those of the second."""

    first: View
    second: View
    matrix: Floats

    @classmethod
    def of(cls, first: View, second: View) -> Self | None:
        one, other = ink_of(first.image), ink_of(second.image)
        if (matrix := align(one, other)) is None or not _middles_meet(matrix, one, other):
            return None
        # Once more by the strokes that both have, since each page's own print pulls them a little askew.
        shared = np.minimum(one, warped(other, matrix, one.shape)) > _SOLID
        return cls(first, second, refined(one, other, matrix, _widened(shared, 7).astype(np.uint8), 8)[1])

    def agreement(self) -> Agreement | None:
        """None unless they share flaws in most places. Not in all, since a neighbour's strokes may cross them."""
        # Overlaid first, so that paper and ink are told apart alike in both, however loose their frames are.
        images = self.first.image, warped(self.second.image, self.matrix, self.first.image.shape).astype(np.uint8)
        inks = [ink_of(image) for image in images]
        solid = np.minimum(*(blurred(ink, 1) for ink in inks)) > _SOLID
        paper = _widened(solid, 13) & ~_widened(np.maximum(*inks) > _SOLID, 3)
        one, other = (blurred(darkness(image), 0.7) for image in images)
        flaws = _flaws_by_cell(one, other, solid)
        if len(flaws) < _FEWEST_CELLS or np.percentile(flaws, 35) < _LEAST_SHARED_FLAWS or not paper.any():
            return None
        one, other = one / one[solid].mean(), other / other[solid].mean()
        rests = (one, _rest(one, other, solid)), (other, _rest(other, one, solid))
        strokes, rest = min(rests, key=lambda pair: np.median(abs(pair[1][solid])))
        return Agreement(
            flaws=float(np.percentile(flaws, 85)),
            difference=float(np.percentile(abs(_local_mean(rest, _widened(solid, 3), 10)[solid]), 75)),
            unevenness=float(_local_mean(strokes, solid, 5)[solid].std()),
            noise=float(np.median(abs(rest[paper] - np.median(rest[paper])))),
        )


def clone_evidence(page: Image, stamp: Stamp, other_page: Image, other: Stamp) -> Agreement | None:
    """How closely two stamps agree, if they share their flaws. They are clones if they also lie `apart`."""
    # The coarser comes first, so that it makes no difference which of the two arrived first.
    sides = sorted([(View.of(page, stamp), page), (View.of(other_page, other), other_page)], key=_fineness)
    (first, first_page), (second, second_page) = sides
    overlay = Overlay.of(first, second)
    # Few pixels blur the flaws away, and leave two true impressions more alike.
    limit = MOST_UNEXPLAINED * np.clip(max(first.image.shape) / LENGTH, 0.5, 1)
    if not (overlay and (agreement := overlay.agreement()) and agreement.unexplained < limit):
        return None
    across = second.to_page @ overlay.matrix @ np.linalg.inv(first.to_page)
    return replace(agreement, apart=lie_apart(first_page, first.frame, second_page, across))


def _middles_meet(matrix: Floats, one: Floats, other: Floats) -> bool:
    """Neighbours on a page show each other's corners, and those fit perfectly."""
    middle = cv2.perspectiveTransform(np.array([[one.shape[::-1]]]) / 2, matrix)[0, 0]
    return bool((abs(middle / other.shape[::-1] - 0.5) < _MOST_OFFSET).all())


def _fineness(side: tuple[View, Image]) -> float:
    return side[0].frame.width * side[0].frame.height


def _by_cell(values: Floats, weights: Floats) -> Floats:
    """Weighted means, for the cells that have a fair share of the weight."""
    side = max(12, max(values.shape) // _CELLS)
    size = max(1, values.shape[1] // side), max(1, values.shape[0] // side)
    sums, totals = (cv2.resize(plane, size, interpolation=cv2.INTER_AREA) for plane in (values * weights, weights))
    fair = totals > totals.max() / 8
    return np.asarray(sums[fair] / totals[fair])


def _flaws_by_cell(one: Floats, other: Floats, solid: Mask) -> Floats:
    slopes = [(cv2.Sobel(plane, -1, 1, 0), cv2.Sobel(plane, -1, 0, 1)) for plane in (one, other)]
    x, y = np.sum(slopes, axis=0)
    xx, xy, yy = (blurred(product, 2) for product in (x * x, x * y, y * y))
    across = np.arctan2(2 * xy, xx - yy) / 2
    straight = solid * (np.hypot(xx - yy, 2 * xy) / (xx + yy + 1e-9)) ** 4
    first, second = (down * np.cos(across) - right * np.sin(across) for right, down in slopes)
    shared, *own = (_by_cell(product, straight) for product in (first * second, first**2, second**2))
    return np.asarray(shared / np.sqrt(own[0] * own[1] + 1e-12))


def _rest(one: Floats, other: Floats, solid: Mask) -> Floats:
    """`one` less `other`, at the contrast and sharpness that suit best, since copying changes both."""
    near = _widened(solid, 3)
    forms = np.stack([other, other**2, blurred(other, 1), blurred(other, 2.5), np.ones_like(other)], -1)
    return np.asarray(one - forms @ np.linalg.lstsq(forms[near][::4], one[near][::4])[0], np.float32)


def _local_mean(values: Floats, where: Mask, sigma: float) -> Floats:
    """The hand's pressure outlasts this, while compression and the lines of the paper average out."""
    return blurred(values * where, sigma) / (blurred(where.astype(np.float32), sigma) + 1e-3)


def _widened(mask: Mask, side: int) -> Mask:
    return cv2.dilate(mask.astype(np.uint8), np.ones((side, side), np.uint8)) > 0

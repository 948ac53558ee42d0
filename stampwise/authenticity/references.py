"""Comparing a stamp's size and shape with a reference: one impression that is known to be true.

The two are aligned, and each small patch of the reference is sought in the stamp. A patch that is found beside its
place counts against the stamp. One that is not found counts for nothing, since honest ink fades and is overstamped.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry import Frame, Image
from ..networks import Floats
from ..readings import Stamp
from ..stamps.strokes import ink_strength, without_black_print
from .alignment import INK_LEVEL, View, align, blurred, ink_of, to_bytes, warped
from .bending import bent
from .outcomes import SIZE_TOLERANCE, Comparison

_LENGTH = 256
PATCH = 28
_REACH = 14
_DISTANCES = np.hypot(*(np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1])) / _LENGTH
_FARTHEST = 0.02
"""A patch counts as no farther off than this, so that a few stray ones decide nothing."""
_FEWEST_PATCHES = 8
_FOUND = 0.65
_AS_GOOD = 0.03
_PIXELS_OF_DOUBT = 2.5


class Patch(NamedTuple):
    top: int
    left: int
    detailed: bool
    """It shows more than a piece of line, which any border would match."""


@dataclass(frozen=True)
class Reference:
    picture: Image
    """Its first plane is the ink, less the parts that vary. The others are 0 in those parts, and 1 elsewhere."""
    dpi: float | None
    """Of the picture, if the scale of its page was known."""

    @classmethod
    def of(cls, page: Image, stamp: Stamp, varying: Sequence[Floats], dpi: float | None) -> Self:
        """`varying` are outlines on the page."""
        view = View.of(page, stamp, _LENGTH, enlarge=True)
        ink = to_bytes(_own_ink(view))
        fixed = np.ones(ink.shape, np.uint8)
        for outline in varying:
            cv2.fillPoly(fixed, [view.pixels_of(outline)], 0)
        return cls(np.dstack([ink * fixed, fixed, fixed]), dpi and dpi * ink.shape[1] / view.frame.width)

    @property
    def ink(self) -> Floats:
        return self.picture[..., 0].astype(np.float32) / INK_LEVEL

    @property
    def fixed(self) -> Image:
        return self.picture[..., 1]

    def patches(self) -> list[Patch]:
        """They overlap by half."""
        ink, step = blurred(self.ink, 1), PATCH // 2
        x, y = cv2.Sobel(ink, -1, 1, 0), cv2.Sobel(ink, -1, 0, 1)
        planes = x * x, x * y, y * y, self.fixed.astype(np.float32)
        xx, xy, yy, fixed = (_by_patch(plane)[: 1 - PATCH : step, : 1 - PATCH : step] for plane in planes)
        usable = (fixed > 0.95) & (xx + yy > 0.25 * np.percentile(xx + yy, 90)) & (xx + yy > 0.02)
        detailed = np.hypot(xx - yy, 2 * xy) < 0.7 * (xx + yy)
        return [
            Patch(row * step, column * step, bool(detailed[row, column]))
            for row, column in np.argwhere(usable).tolist()
        ]

    @property
    def is_usable(self) -> bool:
        return sum(patch.detailed for patch in self.patches()) >= _FEWEST_PATCHES


@dataclass(frozen=True)
class Fit:
    """A stamp laid over a reference."""

    comparison: Comparison
    ink: Floats
    """The stamp's, in the reference's pixels."""
    displacements: dict[Patch, float]
    """Of the patches that were found."""


def fit(reference: Reference, page: Image, stamp: Stamp, dpi: float | None) -> Fit:
    """`dpi` is the page's, if that is known."""
    view, fits = View.of(page, stamp, _LENGTH, enlarge=True), []
    # Print or a neighbour's strokes can pull the alignment askew, so a stamp has several chances to match.
    for ink in _inks(view):
        for each in _alignments(reference, ink, view.to_page, dpi):
            if each.comparison.verdict == "matches":
                return each
            fits.append(each)
    unaligned = Fit(Comparison(), np.zeros_like(reference.ink), {})
    return max(fits, key=lambda each: each.comparison.likeness, default=unaligned)


def _inks(view: View) -> Iterator[Floats]:
    """All that is dark, and then only the stamp's own ink."""
    yield ink_of(view.image)
    yield _own_ink(view)


def _own_ink(view: View) -> Floats:
    own = ink_strength(view.image, view.area) > 0.2
    coloured = without_black_print(view.image, own, view.area)
    near = cv2.dilate((own if coloured is None else coloured).astype(np.uint8), np.ones((3, 3), np.uint8))
    return ink_of(view.image, near > 0)


def _alignments(reference: Reference, ink: Floats, to_page: Floats, dpi: float | None) -> Iterator[Fit]:
    """By the whole picture, and then by its patches alone."""
    known, patches = reference.ink, reference.patches()
    detailed = [patch for patch in patches if patch.detailed]

    def measured(matrix: Floats) -> Fit:
        laid = warped(ink, matrix, known.shape)
        found = _displacements(known, laid, patches)
        likeness = max(_likeness(known, each, detailed) for each in (laid, bent(known, laid, reference.fixed)))
        comparison = Comparison(likeness, sum(found.values()) / max(1, len(found)), patches=len(patches))
        if dpi and reference.dpi:
            size, doubt = _size(known, to_page @ matrix, reference.dpi / dpi)
            comparison = replace(comparison, size=size, size_tolerance=max(SIZE_TOLERANCE, doubt))
        return Fit(comparison, laid, found)

    if (matrix := align(known, ink, reference.fixed)) is not None:
        yield (first := measured(matrix))
        if (step := _by_patches(known, first.ink, detailed)) is not None:
            yield measured(matrix @ step)


def _by_patches(known: Floats, seen: Floats, patches: list[Patch]) -> Floats | None:
    """The homography on which most patches agree."""
    middles = np.array(patches, np.float32)[:, 1::-1] + PATCH / 2
    best = [cv2.minMaxLoc(fits)[3] for fits in _fits(blurred(known, 1), blurred(seen, 1), patches)]
    step, _ = cv2.findHomography(middles, middles + best - _REACH, cv2.RANSAC, 1.5)
    return None if step is None else np.asarray(step, float)


def _fits(known: Floats, seen: Floats, patches: list[Patch]) -> Iterator[Floats]:
    """For each patch of `known`, its correlation with `seen` at every shift within reach."""
    padded = np.pad(seen, _REACH)
    for top, left, _ in patches:
        window = padded[top : top + PATCH + 2 * _REACH, left : left + PATCH + 2 * _REACH]
        yield np.asarray(cv2.matchTemplate(window, known[top : top + PATCH, left : left + PATCH], cv2.TM_CCOEFF_NORMED))


def _displacements(known: Floats, seen: Floats, patches: list[Patch]) -> dict[Patch, float]:
    """To the nearest good fit, since a line fits all along itself."""
    return {
        patch: min(float(_DISTANCES[fits > fits.max() - _AS_GOOD].min()), _FARTHEST)
        for patch, fits in zip(patches, _fits(blurred(known, 1), blurred(seen, 1), patches), strict=True)
        if fits.max() > _FOUND
    }


def _likeness(known: Floats, seen: Floats, patches: list[Patch]) -> float:
    """The correlation that most patches reach. Any line of text fits any other, so strokes of both directions must."""
    corners = tuple(np.array(patches)[:, :2].T)

    def correlations(*order: int) -> Floats:
        one, other = (cv2.Sobel(blurred(ink, 1.2), -1, order[0], order[1]) for ink in (known, seen))
        shared, *own = (_by_patch(product)[corners] for product in (one * other, one * one, other * other))
        return np.asarray(shared / np.sqrt(abs(own[0] * own[1]) + 1e-6))

    return max(0, float(np.percentile(np.minimum(correlations(1, 0), correlations(0, 1)), 30)))


def _by_patch(plane: NDArray[Any]) -> Floats:
    """At each pixel, the mean of the patch that begins there."""
    return np.asarray(cv2.blur(plane, (PATCH, PATCH), anchor=(0, 0)))


def _size(ink: Floats, to_page: Floats, fineness: float) -> tuple[float, float]:
    """The stamp's excess in size, and how much of it the scans' coarseness could explain.

    `fineness` is how many pixels of the reference's `ink` span one of the page.
    """
    middle, (width, height), angle = cv2.minAreaRect(cv2.findNonZero((ink > 0.5).astype(np.uint8)))
    frame, excesses = Frame(middle[0], middle[1], width, height, np.radians(angle)), []
    for length, (x, y) in ((width, (0.5, 0)), (height, (0, 0.5))):
        if length > 0.6 * max(width, height):  # a short side grows with the thickness of the strokes
            seen = math.dist(
                *cv2.perspectiveTransform(np.array([[frame.point(-x, -y), frame.point(x, y)]]), to_page)[0]
            )
            excesses.append((seen * fineness / length - 1, _PIXELS_OF_DOUBT / seen))
    return max(excesses, key=lambda pair: abs(pair[0]))

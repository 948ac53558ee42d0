"""What a design looks like, and how alike two stamps are.

A signature has two parts. The gist, from the stamp network, is quick to compare and knows layouts apart. The pattern is
a small picture of the ink, which must be aligned first and then knows even one word from another.
"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from ..crops import cut
from ..geometry import Frame, Image
from ..networks import Floats
from ..networks.vocabulary import GIST_LENGTH
from .strokes import ink_strength, inside

SIDE = 48
LEAST_GIST = 0.2
"""Stamps whose gists have a lower cosine are not aligned at all."""

_CROP = 144
_LEVELS = 15  # two pixels of a pattern share a byte
_SPAN = 4.4  # of a pattern, in standard deviations of the stamp's area
_SQUARING = 0.75
"""How far a long stamp is stretched towards a square, which gives its letters more rows and undoes a slanted view."""
_TURNS = 36
_NUDGES = list(itertools.product((0.9, 1, 1.11), ((0, 0), (2.5, 0), (-2.5, 0), (0, 2.5), (0, -2.5))))
_LEAST_ROUGH_FIT = 0.3
_GIST_SHARE = 0.15
_EVERYWHERE = np.ones((SIDE, SIDE), np.uint8)
_MIDDLE = np.exp(-((np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2) ** 2).sum(0) / (2 * 13**2))
"""The rim counts less, since many designs share a circle or a rectangle."""


def signature_version(models: Mapping[str, str]) -> str:
    """Only signatures that the same versions of the networks made can be compared."""
    return f"{models['stamp']}+{models['ink']}"


def pack(gist: Floats, pattern: Floats) -> bytes:
    """From a unit vector, and SIDE by SIDE shares of ink."""
    first, second = (pattern.clip(0, 1) * _LEVELS).round().astype(np.uint8).reshape(-1, 2).T
    return bytes((gist * 127).round().astype(np.int8)) + bytes(first << 4 | second)


def pattern_of(ink: Floats, area: Floats) -> Floats:
    """The ink, centred and sized by the moments of the stamp's area. Both are shares by pixel."""
    moments = cv2.moments((area + 1e-6).astype(np.float32))
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / moments["m00"]
    variances, axes = np.linalg.eigh(spread + np.eye(2))
    short, long = np.sqrt(variances)
    stretch = axes @ np.diag([long * (short / long) ** _SQUARING, long]) @ axes.T * _SPAN / (2 * SIDE)
    matrix = np.column_stack([stretch, centre - stretch @ [SIDE - 0.5, SIDE - 0.5]])
    doubled = cv2.warpAffine(ink, matrix, (2 * SIDE, 2 * SIDE), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(doubled, (SIDE, SIDE), interpolation=cv2.INTER_AREA))


def sign(image: Image, outline: Floats, gist: Floats, *, bordered: bool) -> bytes:
    """The signature of the stamp in `outline`. Without a border, its ink shows its extent better than that does."""
    centre, side = (outline.min(0) + outline.max(0)) / 2, 1.12 * float(np.ptp(outline, axis=0).max())
    crop = cut(image, Frame(centre[0], centre[1], side, side, 0), (_CROP, _CROP))
    area = inside(((outline - centre) * 1.05 / side + 0.5) * _CROP, crop.shape)
    ink = ink_strength(crop, area)
    return pack(gist, pattern_of(ink, area.astype(np.float32) if bordered else ink**2))


def gist_cosines(gists: bytes, signature: bytes) -> Floats:
    """Between a signature's gist and each of many, which lie end to end. Sums of products of bytes are exact."""
    one = np.frombuffer(signature, np.int8, GIST_LENGTH).astype(np.float32)
    return np.asarray(np.frombuffer(gists, np.int8).reshape(-1, GIST_LENGTH).astype(np.float32) @ one / 127**2)


def _unit(values: Floats) -> Floats:
    centred = values.ravel() - values.mean()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-6))


def _placement(turn: int, scale: float, shift: tuple[float, float]) -> Floats:
    matrix = np.asarray(cv2.getRotationMatrix2D(((SIDE - 1) / 2,) * 2, 360 * turn / _TURNS, scale), np.float32)
    matrix[:, 2] += shift
    return matrix


def _placed(image: Floats, matrix: Floats, side: int = SIDE) -> Floats:
    return np.asarray(cv2.warpAffine(image, matrix, (side, side), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR))


@dataclass(frozen=True)
class _Pattern:
    signature: bytes

    @cached_property
    def _ink(self) -> Floats:
        packed = np.frombuffer(self.signature, np.uint8, offset=GIST_LENGTH)
        return np.stack([packed >> 4, packed & _LEVELS], 1).reshape(SIDE, SIDE).astype(np.float32)

    def band(self, finest: float, coarsest: float) -> Floats:
        """The detail between two blurs. Uneven pressure is coarser than that, and grain is finer."""
        return np.subtract(*(cv2.GaussianBlur(self._ink, (0, 0), blur) for blur in (finest, coarsest)))

    def rough(self, matrices: list[Floats]) -> Floats:
        halving, band = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]]), self.band(1.4, 4)
        return np.array([_unit(_placed(band, matrix @ halving, SIDE // 2)) for matrix in matrices])

    @cached_property
    def every_way(self) -> Floats:
        """By turn and nudge."""
        return np.array([self.rough([_placement(turn, *nudge) for nudge in _NUDGES]) for turn in range(_TURNS)])


_example = lru_cache(64)(_Pattern)


def _aligned_fit(example: _Pattern, other: _Pattern, start: Floats) -> float:
    stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3
    try:
        _, matrix = cv2.findTransformECC(
            other.band(1.1, 4), example.band(1.1, 4), start, cv2.MOTION_AFFINE, stop, _EVERYWHERE, 1
        )
    except cv2.error:  # it gives up on patterns that have nothing in common
        return 0
    placed = _placed(example.band(0.7, 2), np.asarray(matrix, np.float32))
    return float(_unit(placed * _MIDDLE) @ _unit(other.band(0.7, 2) * _MIDDLE))


def likeness(example: bytes, signature: bytes) -> float:
    """Near 1 for two clean impressions of one die, however they were turned, and under a half for unrelated stamps."""
    gist = float(gist_cosines(signature[:GIST_LENGTH], example)[0])
    if gist < LEAST_GIST:
        return 0
    known, other = _example(example), _Pattern(signature)
    fits = known.every_way @ other.rough([np.eye(2, 3)])[0]
    by_turn = fits.max(1)
    # A frame fits itself upside down as well, so the second best turn is tried too.
    peaks = (by_turn >= np.maximum(np.roll(by_turn, 1), np.roll(by_turn, -1))) & (by_turn > by_turn.max() - 0.12)
    turns = [turn for turn in np.argsort(-by_turn).tolist() if peaks[turn] and by_turn[turn] > _LEAST_ROUGH_FIT][:2]
    starts = (_placement(turn, *_NUDGES[fits[turn].argmax()]) for turn in turns)
    fit = max((_aligned_fit(known, other, start) for start in starts), default=0)
    return _GIST_SHARE * gist + (1 - _GIST_SHARE) * fit

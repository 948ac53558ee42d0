"""Finds the rows of an MRZ, and the exact place of each character in them.

The pitch is fixed, so a row is a smooth curve through evenly numbered points. Fitting that curve follows
perspective and bent pages, and places the characters that glare or an overprint hides.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from .. import networks
from ..crops import resize
from ..geometry import Image
from ..networks import Floats
from ..networks.vocabulary import GLYPH_HEIGHT, GLYPH_PITCH, LATTICE_PITCH, LATTICE_STRIDE

_LEAST_HEAT = 0.25
_FEWEST_CHARACTERS = 12
_MOST_ROWS = 5
_LONGEST_GAP = 7
_TOLERANCE = 0.28  # of a pitch
_HEIGHTS = np.vander(np.arange(GLYPH_HEIGHT) + 0.5 - GLYPH_HEIGHT / 2, 2).astype(np.float32)
"""For each row of a straightened line, how far it lies below the middle, and 1."""


@dataclass(frozen=True)
class Row:
    """Characters were seen in columns 0 to `length` - 1; the curve goes on beyond them."""

    curve: Floats
    """Coefficients of x and y as polynomials of the column."""
    length: int

    def at(self, columns: Floats | float) -> Floats:
        return np.asarray(np.power.outer(columns, np.arange(len(self.curve))) @ self.curve)

    def straightened(self, strip: Image, columns: range, slant: float = 0, stretch: float = 1) -> Image:
        """These columns at the glyph network's pitch. A falling range turns them upside down."""
        along = columns.start + columns.step * ((np.arange(len(columns) * GLYPH_PITCH) + 0.5) / GLYPH_PITCH - 0.5)
        centres = self.at(along)
        forward = np.gradient(centres, axis=0)
        down = stretch * forward[:, ::-1] * (-1, 1) + slant * forward
        x, y = (_HEIGHTS @ np.array(terms, np.float32) for terms in zip(down.T, centres.T - 0.5, strict=True))
        return np.asarray(cv2.remap(strip, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def _character_centres(strip: Image) -> Floats:
    shrinkage = GLYPH_PITCH // LATTICE_PITCH
    small = resize(strip, (strip.shape[1] // shrinkage, strip.shape[0] // shrinkage))
    heat = np.pad(networks.sigmoid(networks.run("lattice", [small])[0][0, 0]), 1)
    rows, columns = np.nonzero((heat > _LEAST_HEAT) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    offsets = np.mgrid[-1:2, -1:2].reshape(2, -1)
    around = heat[rows[:, None] + offsets[0], columns[:, None] + offsets[1]]
    shifts = around @ offsets[::-1].T / around.sum(1, keepdims=True)
    return np.asarray((np.column_stack([columns, rows]) + 1.4 * shifts - 0.5) * LATTICE_STRIDE * shrinkage)


def _longest_run(points: Floats) -> Floats:
    """The longest chain of points that each follow the one before by about one pitch."""
    right, down = (axis - axis[:, None] for axis in points.T)
    squares = np.where(right > 2 * np.abs(down), right**2 + down**2, np.inf)
    successors, gaps = squares.argmin(1), np.sqrt(squares.min(1))
    pitch = np.median(gaps)
    runs: dict[int, list[int]] = {}
    for index in np.argsort(-points[:, 0]).tolist():
        linked = 0.7 * pitch < gaps[index] < 1.3 * pitch
        runs[index] = [index, *runs[successors[index]]] if linked else [index]
    return points[max(runs.values(), key=len)]


def _fit(columns: Floats, points: Floats) -> Row:
    length = int(columns.max() - columns.min()) + 1
    degree = 1 if length < 14 else 2 if length < 28 else 3
    return Row(np.linalg.lstsq(np.vander(columns - columns.min(), degree + 1, increasing=True), points)[0], length)


def _grow(seed: Floats, points: Floats) -> tuple[Row, Floats]:
    """Extend a run of points along its own curve. Gives the row, and the points that it leaves."""
    row, taken = _fit(np.arange(len(seed), dtype=float), seed), np.zeros(len(points), bool)
    spots = points @ (1, 1j)
    while True:
        columns = np.arange(-_LONGEST_GAP, row.length + _LONGEST_GAP, dtype=float)
        places = row.at(columns) @ (1, 1j)
        distances = np.abs(spots[:, None] - places)
        near = distances.min(1) < _TOLERANCE * np.abs(np.diff(places)).mean()
        if near.sum() <= max(taken.sum(), 3):
            return row, points[~(taken | near)]
        row, taken = _fit(columns[distances.argmin(1)][near], points[near]), near


def find_rows(strip: Image) -> list[Row]:
    """From top to bottom, in a grey and roughly upright strip whose pitch is roughly GLYPH_PITCH."""
    points, rows = _character_centres(strip), []
    for _ in range(_MOST_ROWS):
        if len(points) < _FEWEST_CHARACTERS or len(seed := _longest_run(points)) < 4:
            break
        row, rest = _grow(seed, points)
        if len(points) - len(rest) >= _FEWEST_CHARACTERS:
            rows.append(row)
        points = rest
    return sorted(rows, key=lambda row: float(row.at(row.length / 2)[1]))

"""Follows a stamp's lines of text, straight or curved, along the ridges that the stamp network draws."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from .. import networks
from ..crops import path_length, unroll
from ..geometry import Frame, Image
from ..networks import Floats
from ..networks.vocabulary import LINE_BAND, STAMP_SIDE, TextMap

_LEAST_START, _LEAST_RIDGE = 0.35, 0.17
_STEP = 1.8  # in cells of the ridge
_MOST_STEPS = 200
_SHORTEST = 1.3  # in heights of its capitals
_MARGIN = 1


@dataclass(frozen=True)
class Line:
    path: Floats
    """(x, y) on the page, along the middle of its capitals, in reading order."""
    height: float
    upright: float = 1
    """How sure it is that the text does not run the other way."""

    def reversed(self) -> "Line":
        return Line(self.path[::-1], self.height, 1 - self.upright)

    def lies_along(self, row: Frame) -> bool:
        across = (self.path - row[:2]) @ (-math.sin(row.angle), math.cos(row.angle))
        return bool(np.abs(across).max() < row.height / 2)

    def stretch(self, start: float, end: float) -> Frame | None:
        """The part between two shares of its crop's width, unless the line is curved."""
        first, last = self.path[[0, -1]]
        length = math.dist(first, last)
        if length < 0.96 * path_length(self.path):
            return None
        along, shown = (last - first) / length, length + 2 * _MARGIN * self.height
        x, y = (first + last) / 2 + along * shown * ((start + end) / 2 - 0.5)
        return Frame(x, y, shown * (end - start), self.height, math.atan2(along[1], along[0]))

    def crop(self, image: Image, rows: int, stretch: float = 1, band: float = LINE_BAND) -> Image:
        """Straightened, with a margin at both ends."""
        before, after = (
            end + (end - inner) / math.dist(end, inner) * _MARGIN * self.height
            for end, inner in (self.path[:2], self.path[:-3:-1])
        )
        path, height = np.vstack([before, self.path, after]), self.height * band
        return unroll(image, path, height, (max(rows, round(path_length(path) / height * rows * stretch)), rows))


class _Ridges:
    def __init__(self, ridge: Floats, text: Floats) -> None:
        self.heat = networks.sigmoid(ridge)
        self.free = np.ones(ridge.shape, np.uint8)
        self.text = np.stack([cv2.resize(channel, ridge.shape[::-1]) for channel in text], -1)
        # Walking takes single cells, which lists give much faster than arrays do.
        self._heat = np.pad(self.heat, 3).tolist()
        self._axes = (np.arctan2(self.text[..., -1], self.text[..., -2]) / 2).tolist()

    def starts(self) -> Iterator[tuple[int, int]]:
        """The peaks that no walk has passed yet, the highest first."""
        peaks = (self.heat > _LEAST_START) & (self.heat >= cv2.dilate(self.heat, np.ones((3, 3), np.uint8)))
        cells = np.argwhere(peaks)[np.argsort(-self.heat[peaks])].tolist()
        return ((row, column) for row, column in cells if self.free[row, column])

    def _heat_at(self, x: float, y: float) -> float:
        column, row = int(x + 3), int(y + 3)
        right, down = x + 3 - column, y + 3 - row
        above, below = self._heat[row], self._heat[row + 1]
        upper = above[column] * (1 - right) + above[column + 1] * right
        lower = below[column] * (1 - right) + below[column + 1] * right
        return float(upper * (1 - down) + lower * down)

    def walk(self, x: float, y: float, way: int) -> list[tuple[float, float]]:
        """From a point along its ridge, until that fades or meets one that was walked before."""
        points: list[tuple[float, float]] = []
        start, angle = (x, y), self._axes[round(y)][round(x)] + (way < 0) * math.pi
        while len(points) < _MOST_STEPS:
            turn = (self._axes[round(y)][round(x)] - angle + math.pi / 2) % math.pi - math.pi / 2
            angle += turn
            cos, sin = math.cos(angle), math.sin(angle)
            x, y = x + _STEP * cos, y + _STEP * sin
            if not (min(x, y) > 0.5 and max(x, y) < len(self.free) - 1.5) or abs(turn) > 0.9:
                break
            left, middle, right = (self._heat_at(x - side * sin, y + side * cos) for side in (-0.8, 0, 0.8))
            drift = 0.9 * (right - left) / (left + middle + right + 1e-6)
            x, y = x - drift * sin, y + drift * cos
            circled = len(points) > 8 and math.dist((x, y), start) < _STEP
            if max(left, middle, right) < _LEAST_RIDGE or circled or not self.free[round(y), round(x)]:
                break
            points.append((x, y))
        return points


def _smoothed(points: Floats, height: float) -> Floats:
    """A polynomial of as low a degree as follows the points."""
    along = np.linspace(-1, 1, len(points))
    for degree in (1, 2, 3, 5, 8, 12):
        basis = np.polynomial.chebyshev.chebvander(along, min(degree, len(points) - 1))
        fitted: Floats = basis @ np.linalg.lstsq(basis, points)[0]
        if np.abs(fitted - points).max() < 0.25 * height + 0.5:
            break
    return fitted


def trace(view: Frame, ridge: Floats, text: Floats) -> list[Line]:
    """From the top of the view down."""
    ridges, found = _Ridges(ridge, text), []
    for row, column in ridges.starts():
        ahead = ridges.walk(column, row, 1)
        closed = len(ahead) > 8 and math.dist(ahead[-1], (column, row)) < 2.1 * _STEP
        points = np.array([*([] if closed else ridges.walk(column, row, -1)[::-1]), (column, row), *ahead], float)
        cells = points.round().astype(np.int32)
        cv2.polylines(ridges.free, [np.vstack([cells, cells[-1]])], False, 0, 2)
        channels = ridges.text[cells[:, 1], cells[:, 0]]
        height = math.exp(channels[:, TextMap.HEIGHT].mean()) * TextMap.UNIT
        if len(points) < 3 or (len(points) - 1) * _STEP * TextMap.RIDGE_STRIDE < _SHORTEST * height:
            continue
        path = _smoothed((points + 0.5) * TextMap.RIDGE_STRIDE, height)
        agreement = (np.gradient(points, axis=0) * channels[:, TextMap.HEADING][:, :2]).sum(1).mean() / _STEP
        on_page = view.points(path / STAMP_SIDE - 0.5)
        line = Line(on_page, height * view.width / STAMP_SIDE, float(0.5 + agreement / 2))
        found.append((float(path[:, 1].mean()), line if agreement > 0 else line.reversed()))
    return [line for _, line in sorted(found, key=lambda entry: entry[0])]

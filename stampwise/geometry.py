"""Images and the shapes that lie on them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.uint8]
"""Rows by columns by RGB, already turned as its EXIF tag asks."""


class Box(NamedTuple):
    """An upright rectangle, in pixels of the page."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Iterable[tuple[float, float]] | NDArray[Any], image: Image) -> Box:
        """The box of some points, as far as it lies on the image."""
        xs, ys = zip(*points, strict=True)
        height, width = image.shape[:2]
        edges = (min(xs), width), (min(ys), height), (max(xs), width), (max(ys), height)
        return cls(*(min(max(round(edge), 0), limit) for edge, limit in edges))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def length(self) -> int:
        """The longer side."""
        return max(self.width, self.height)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def outline(self) -> NDArray[np.float64]:
        return np.array([self[:2], (self.right, self.top), self[2:], (self.left, self.bottom)], float)

    @property
    def window(self) -> tuple[slice, slice]:
        """For indexing an image."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def shared_area(self, other: Box) -> int:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(0, width) * max(0, height)

    def overlap(self, other: Box) -> float:
        """Intersection over union."""
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared) if shared else 0.0


class Frame(NamedTuple):
    """A turned rectangle. Its text runs along `angle`, in radians clockwise from the page's x axis."""

    x: float
    y: float
    width: float
    height: float
    angle: float

    @classmethod
    def around(cls, points: NDArray[np.floating[Any]], angle: float) -> Frame:
        cos, sin = math.cos(angle), math.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]])
        low, high = (points @ turn).min(0), (points @ turn).max(0)
        (x, y), (width, height) = (turn @ (low + high) / 2).tolist(), (high - low + 1).tolist()
        return cls(x, y, width, height, angle % math.tau)

    def point(self, across: float, down: float) -> tuple[float, float]:
        """The place on the page that is these shares of the frame's width and height from its centre."""
        x, y = across * self.width, down * self.height
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.x + x * cos - y * sin, self.y + x * sin + y * cos

    def points(self, shares: NDArray[np.floating[Any]]) -> NDArray[np.floating[Any]]:
        """As `point`, for rows of shares."""
        origin = np.array(self.point(0, 0))
        return np.asarray(shares @ (np.array([self.point(1, 0), self.point(0, 1)]) - origin) + origin)

    @property
    def corners(self) -> list[tuple[float, float]]:
        return [self.point(across, down) for across in (-0.5, 0.5) for down in (-0.5, 0.5)]

    def scaled(self, factor: float) -> Frame:
        return self._replace(width=self.width * factor, height=self.height * factor)

    def within(self, box: Box) -> Frame:
        """In the pixels of that part of the page."""
        return self._replace(x=self.x - box.left, y=self.y - box.top)

    def flipped(self) -> Frame:
        return self._replace(angle=self.angle + math.pi)

"""A one-colour drawing: the face of a rubber stamp, or one printing plate."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from .chance import Array, uniform
from .lettering import CAP_HEIGHT, STRIP_HEIGHT
from .words import Words

_SUBPIXEL_BITS = 3
# In a unit square; `cut` is how much is taken off a corner.
_POLYGONS: dict[str, Callable[[float], list[tuple[float, float]]]] = {
    "triangle": lambda cut: [(0.5, 0), (1, 1), (0, 1)],
    "wedge": lambda cut: [(0, 0), (1, 0), (0.5, 1)],
    "diamond": lambda cut: [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)],
    "trapezium": lambda cut: [(cut, 0), (1 - cut, 0), (1, 1), (0, 1)],
    "gable": lambda cut: [(0.5, 0), (1, 2 * cut), (1, 1), (0, 1), (0, 2 * cut)],
    "hexagon": lambda cut: [(cut, 0), (1 - cut, 0), (1, 0.5), (1 - cut, 1), (cut, 1), (0, 0.5)],
    "shield": lambda cut: [(0, 0), (1, 0), (1, 0.6), (1 - cut, 0.88), (0.5, 1), (cut, 0.88), (0, 0.6)],
    "octagon": lambda cut: [
        *[(cut / 2, 0), (1 - cut / 2, 0), (1, cut * 0.7), (1, 1 - cut * 0.7)],
        *[(1 - cut / 2, 1), (cut / 2, 1), (0, 1 - cut * 0.7), (0, cut * 0.7)],
    ],
}


def resized(image: Array, width: float, height: float) -> Array:
    size = max(1, round(width)), max(1, round(height))
    shrinking = size[0] < 0.7 * image.shape[1] or size[1] < 0.7 * image.shape[0]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def as_mask(shares: Array) -> Array:
    return np.asarray(shares.clip(0, 1) * 255, np.uint8)


def rectangle(left: float, top: float, right: float, bottom: float, radius: float = 0) -> Array:
    """Corner points, clockwise from the top left."""
    quarter = np.linspace(math.pi, 1.5 * math.pi, 7)
    xs = (left + radius, right - radius, right - radius, left + radius)
    ys = (top + radius, top + radius, bottom - radius, bottom - radius)
    turns = [quarter + index * math.pi / 2 for index in range(4)]
    return np.vstack([radius * np.c_[np.cos(t), np.sin(t)] + (x, y) for t, x, y in zip(turns, xs, ys, strict=True)])


def outline(shape: str, width: float, height: float) -> Array:
    if shape in ("circle", "ellipse"):
        turn = np.linspace(0, math.tau, 80, endpoint=False)
        return np.asarray(np.c_[1 + np.cos(turn), 1 + np.sin(turn)] * (width / 2, height / 2))
    if shape in _POLYGONS:
        return np.asarray(np.array(_POLYGONS[shape](uniform(0.1, 0.3))) * (width, height))
    roundness = {"rectangle": 0, "rounded": uniform(0.05, 0.25), "stadium": uniform(0.33, 0.5)}[shape]
    return rectangle(0, 0, width, height, roundness * min(width, height))


def _fixed_point(points: ArrayLike) -> list[Array]:
    return [np.round(np.asarray(points) * 2**_SUBPIXEL_BITS).astype(np.int32)]


@dataclass(frozen=True)
class TextLine:
    words: Words
    path: Array
    """Along the middle of its capitals, evenly spaced."""
    height: float


class Plate:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = int(width), int(height)
        self.mask: Array = np.zeros((self.height, self.width), np.uint8)
        self.lines: list[TextLine] = []
        """Where `Words` were written. Bare strips are not recorded."""

    def stroke(self, points: ArrayLike, thickness: float, *, closed: bool = False, value: int = 255) -> None:
        width = max(1, round(thickness))
        cv2.polylines(self.mask, _fixed_point(points), closed, value, width, cv2.LINE_AA, _SUBPIXEL_BITS)

    def fill(self, points: ArrayLike, value: int = 255) -> None:
        cv2.fillPoly(self.mask, _fixed_point(points), value, cv2.LINE_AA, _SUBPIXEL_BITS)

    def lay(self, mask: Array, left: float, top: float) -> None:
        x, y = round(left), round(top)
        target = self.mask[max(y, 0) : max(y + mask.shape[0], 0), max(x, 0) : max(x + mask.shape[1], 0)]
        if target.size:
            np.maximum(target, mask[max(-y, 0) :, max(-x, 0) :][: target.shape[0], : target.shape[1]], out=target)

    def fit(self, mask: Array, x: float, y: float, width: float, height: float) -> None:
        """Stretch a mask over the rectangle centred on (x, y)."""
        self.lay(resized(mask, width, height), x - width / 2, y - height / 2)

    def write(
        self, text: Array | Words, x: float, y: float, height: float, room: float = math.inf, *, centred: bool = True
    ) -> float:
        """Set text with capitals `height` tall, squeezed if it is wider than `room`. Returns its width."""
        strip = text.strip if isinstance(text, Words) else text
        width: float = min(room, strip.shape[1] * height / CAP_HEIGHT)
        left = x - width / 2 if centred else x
        self.fit(strip, left + width / 2, y, width, height * STRIP_HEIGHT / CAP_HEIGHT)
        if isinstance(text, Words):
            self.lines.append(TextLine(text, np.array([(left, y), (left + width, y)]), height))
        return width

    def write_along(self, text: Array | Words, path: Array, height: float) -> None:
        """Bend text along a path whose points are half a pixel apart."""
        rows = round(2 * height * STRIP_HEIGHT / CAP_HEIGHT)
        strip = resized(text.strip if isinstance(text, Words) else text, len(path), rows)
        tangent = cv2.blur(np.gradient(path, axis=0), (1, 21))
        normal = tangent[:, ::-1] * (-1, 1) / (np.hypot(*tangent.T)[:, None] + 1e-6)
        row, column = np.nonzero(strip > 90)
        x, y = np.round(path[column] + normal[column] * (row[:, None] - rows / 2) / 2).astype(int).T
        self.mask[y.clip(0, self.height - 1), x.clip(0, self.width - 1)] = strip[row, column]
        if isinstance(text, Words):
            self.lines.append(
                TextLine(text, path[np.linspace(0, len(path) - 1, len(path) // 16 + 2, dtype=int)], height)
            )

"""A camera's view of things laid out in millimetres, and the truth about what it shows."""

import math
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from stampwise.geometry import Box, Frame

from . import labels
from .chance import Array, chance, gauss, uniform
from .die import PIXELS_PER_MM, Die
from .ink import Impression
from .labels import Label
from .plate import TextLine
from .sheet import Colour, corners, dye, middle, moved, overprint, paste, placement


@dataclass(frozen=True)
class SeenStamp:
    hull: Array
    family: str
    heading: Array | None = None
    """A step along its text, if that is known."""
    date_line: Array | None = None
    """Left end, right end, and the middle of its top edge."""
    ring: Array | None = None
    """Centre, and a point on it."""
    die: Die | None = None
    lines: tuple[tuple[Array, float], ...] | None = None
    """The path and height of each line of text, dates too. None if they are not known."""


@dataclass(frozen=True)
class SeenZone:
    quad: Array
    """Clockwise from where its text begins."""
    columns: int


@dataclass
class Truth:
    stamps: list[SeenStamp] = field(default_factory=list)
    zones: list[SeenZone] = field(default_factory=list)
    portraits: list[Array] = field(default_factory=list)


def bounds(points: Array) -> Box:
    return Box(*np.round([*points.min(0), *points.max(0)]).astype(int).tolist())


def camera(side: int, centre: tuple[float, float], scale: float, angle: float, tilt: float = 0) -> Array:
    """From millimetres to the pixels of a square image, looking at `centre` from `tilt` radians off the vertical."""
    axis, distance = uniform(0, math.tau), uniform(260, 500)
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, math.sin(tilt) / distance, 1]])
    onto_image = placement((0, 0), side / 2, side / 2, scale, angle - axis)
    return np.asarray(onto_image @ lean @ placement(centre, 0, 0, 1, axis))


def any_tilt() -> float:
    return uniform(0.1, 0.7) if chance(0.25) else 0


def _seen(hull: Array, family: str, matrix: Array, dates: list[Frame | None], lines: tuple[TextLine, ...]) -> SeenStamp:
    """The first of `dates` is the crossing's."""
    start, along, below = moved(hull.mean(0) + np.array([(0, 0), (1, 0), (0, 1)]), matrix)
    paths = [(line.path, line.height) for line in lines]
    paths += [(np.array([date.point(-0.5, 0), date.point(0.5, 0)]), date.height) for date in dates if date]
    seen_lines = tuple((moved(path, matrix), height * math.dist(start, below)) for path, height in paths)
    date_line = dates[0] and moved([dates[0].point(*place) for place in ((-0.5, 0), (0.5, 0), (0, -0.5))], matrix)
    return SeenStamp(
        moved(hull, matrix), family, along - start, date_line, lines=None if family == "office" else seen_lines
    )


class Scene:
    def __init__(self, image: Array, view: Array) -> None:
        self.image, self.view, self.truth = image, view, Truth()

    @property
    def field_of_view(self) -> Box:
        return bounds(moved(corners(self.image), np.linalg.inv(self.view)))

    def any_spot(self, within: Box | None = None) -> tuple[float, float]:
        """A point in sight, pulled inside `within`."""
        pixel = uniform(0, self.image.shape[1]), uniform(0, self.image.shape[0])
        x, y = moved(pixel, np.linalg.inv(self.view))[0]
        if within and not within.left < x < within.right:
            x = uniform(within.left, within.right)
        if within and not within.top < y < within.bottom:
            y = uniform(within.top, within.bottom)
        return x, y

    def matrix(self, layer: Array, spot: tuple[float, float], scale: float, angle: float = 0, skew: float = 0) -> Array:
        """From a layer's pixels, each `scale` millimetres wide, to the image's."""
        return self.view @ placement(middle(layer), *spot, scale, angle, skew)

    def print(
        self, mask: Array, colour: Colour, spot: tuple[float, float], size: float, strength: float = 1, angle: float = 0
    ) -> None:
        """Print something `size` millimetres long that is not worth recording."""
        overprint(self.image, dye(mask, colour), self.matrix(mask, spot, size / max(mask.shape), angle), strength)

    def aim(self, impression: Impression, spot: tuple[float, float], angle: float, size: float = 1) -> Array:
        scale = size / PIXELS_PER_MM * (gauss(1, 0.04) if impression.die.ring else uniform(0.65, 1.25))
        return self.matrix(impression.dyed, spot, scale, angle, 0.02)

    def has_room(self, impression: Impression, matrix: Array, overlap: float) -> bool:
        box = bounds(moved(impression.die.hull, matrix))
        return all(box.overlap(bounds(other.hull)) <= overlap for other in self.truth.stamps)

    def stamp(self, impression: Impression, matrix: Array, strength: float = 1) -> SeenStamp:
        overprint(self.image, impression.dyed, matrix, strength)
        face = impression.die
        ring = face.ring and moved([face.ring[:2], (face.ring.x + face.ring.width / 2, face.ring.y)], matrix)
        seen = _seen(face.hull, face.family, matrix, [impression.date_frame, face.until_slot], face.lines)
        self.truth.stamps.append(replace(seen, ring=ring, die=face))
        return self.truth.stamps[-1]

    def stick(self, label: Label, spot: tuple[float, float], angle: float = 0, size: float = 1) -> None:
        matrix = self.matrix(label.image, spot, size / labels.PIXELS_PER_MM, angle)
        paste(self.image, label.image, matrix)
        self._hide_under(moved(corners(label.image), matrix))
        if label.date_frame:
            self.truth.stamps.append(_seen(corners(label.image), "sticker", matrix, [label.date_frame], label.lines))
        if label.portrait is not None:
            self.truth.portraits.append(moved(label.portrait, matrix))
        if label.zone is not None:
            pitch = label.zone[0, 1, 0] - label.zone[0, 0, 0]
            ends = (
                label.zone[[0, 0, -1, -1], [0, -1, -1, 0]]
                + pitch * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.6
            )
            self.truth.zones.append(SeenZone(moved(ends, matrix), label.zone.shape[1]))

    def _hide_under(self, quad: Array) -> None:
        def shows(points: Array) -> bool:
            return cv2.pointPolygonTest(quad.astype(np.float32), points.mean(0).tolist(), measureDist=False) < 0

        self.truth.zones = [zone for zone in self.truth.zones if shows(zone.quad)]
        self.truth.portraits = [portrait for portrait in self.truth.portraits if shows(portrait)]
        self.truth.stamps = [stamp for stamp in self.truth.stamps if shows(stamp.hull)]

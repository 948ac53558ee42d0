"""How far a stamp's colours lie out of register.

A printer lays its toners one after another, never quite on top of each other. A scanner or a lens parts the colours
too, but does so to everything nearby, so only what the stamp does not share with its surroundings counts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple, Self

import cv2
import numpy as np

from ..geometry import Box, Image
from ..networks import Floats
from ..stamps.ink import density_of
from .patches import patches_around

_SUM = np.ones((1, 3), np.float32)
_SAME_CHANNEL = np.kron(np.eye(3), np.ones((2, 2)))
_LEAST_SLOPE = 0.04
_PRIOR, _LENS_PRIOR = 0.5, 0.2
"""The first is worth a few dozen pixels of clear edge."""
_NEGLIGIBLE, _PLAIN = 0.02, 0.2
"""In pixels."""
_DOUBT = 0.3
"""A scanner's own shift is known only to this share of its size."""


@dataclass(frozen=True)
class _Edges:
    """The normal equations for the shift of each colour channel, along both axes."""

    matrix: Floats
    target: Floats
    energy: float

    @classmethod
    def of(cls, density: Floats) -> Self:
        """A shifted channel leaves colour at every edge, in proportion to the edge's slope."""
        density = np.asarray(cv2.GaussianBlur(density, (5, 5), 0.8), np.float32)
        nearby = np.asarray(cv2.GaussianBlur(density, (13, 13), 2.5), np.float32)
        length = np.sqrt(cv2.transform(nearby * nearby, _SUM)) + 1e-3
        depth = cv2.transform(density * nearby, _SUM) / length
        slopes = [cv2.Sobel(depth, -1, across, 1 - across, scale=1 / 8) for across in (1, 0)]
        edge = np.flatnonzero(cv2.magnitude(*slopes) > _LEAST_SLOPE)
        slope = np.stack([each.take(edge) for each in slopes])
        hue = nearby.reshape(-1, 3).take(edge, 0).T / length.take(edge)
        stray = density.reshape(-1, 3).take(edge, 0).T - hue * depth.take(edge)
        moved = hue[:, None] * slope
        # A shift that all channels share only moves the edge, and leaves no colour.
        shared = (moved * hue[:, None]).reshape(6, -1)
        target, moved = (moved @ stray[..., None]).ravel(), moved.reshape(6, -1)
        return cls(moved @ moved.T * _SAME_CHANNEL - shared @ shared.T, target, float((slope**2).sum()) + 1e-6)

    def shifts(self) -> Floats:
        return np.linalg.solve(self.matrix + _PRIOR * np.eye(6), self.target)

    def visible(self, shifts: Floats) -> float:
        return math.sqrt(max(0, float(shifts @ self.matrix @ shifts)) / self.energy)


class Register(NamedTuple):
    """In pixels."""

    own: float = 0
    """What the optics do not account for."""
    optical: float = 0


def _optical_shifts(around: Sequence[_Edges], offsets: Floats, assumed: Floats) -> Floats:
    """At the stamp, from patches at `offsets` to it. A lens also shows each colour at a size of its own."""
    matrix, target = np.diag([_PRIOR] * 6 + [_LENS_PRIOR] * 3), np.append(_PRIOR * assumed, np.zeros(3))
    for edges, offset in zip(around, offsets, strict=True):
        local = np.hstack([np.eye(6), np.kron(np.eye(3), offset[:, None])])
        matrix, target = matrix + local.T @ edges.matrix @ local, target + local.T @ edges.target
    return np.linalg.solve(matrix, target)[:6]


def register(image: Image, box: Box, patches: Sequence[Box], density: Floats) -> Register:
    """`density` is that of the stamp's patches."""
    stamp = _Edges.of(density)
    own = stamp.shifts()
    if stamp.visible(own) < _NEGLIGIBLE or not (beside := patches_around(image, box)):
        return Register()
    densities = density_of(np.vstack([image[patch.window] for patch in beside]))
    around = [_Edges.of(each) for each in np.split(densities, len(beside))]
    offsets = np.array([patch.centre for patch in beside]) - np.mean([patch.centre for patch in patches], 0)
    optical = _optical_shifts(around, offsets / box.length, own)
    parting = median(stamp.visible(edges.shifts()) for edges in around)
    unshared = min(stamp.visible(own), stamp.visible(own - optical) - _DOUBT * parting)
    return Register(float(np.clip(unshared, _NEGLIGIBLE, _PLAIN) - _NEGLIGIBLE), parting)

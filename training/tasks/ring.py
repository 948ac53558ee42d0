"""Reads the country letters in the corner of the Schengen layout."""

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from stampwise.networks.vocabulary import RING_CLASSES, RING_SIDE

from ..backbone import Standardise, conv
from ..synth.chance import Array, chance, gauss, pick, uniform
from ..synth.ink import coverage, ink_colour
from ..synth.paper import backdrop
from ..synth.plate import Plate, rectangle, resized
from ..synth.schengen import draw_ring
from ..synth.sheet import placement, tint
from ..synth.supplies import border_die, crowd, scribble
from ..synth.wear import wear
from . import Task

_BUSIEST = ("A", "B", "CH", "D", "E", "F", "GR", "H", "I", "NL", "P", "PL", "TR", "?", "?")
_MIDDLE = 70


class RingTask(Task):
    batch, samples, reuse = 96, 300_000, 3

    def network(self) -> nn.Module:
        return nn.Sequential(
            Standardise(),
            conv(3, 16),
            conv(16, 32, 3, 2),
            conv(32, 32),
            conv(32, 64, 3, 2),
            conv(64, 64),
            conv(64, 96, 3, 2),
            conv(96, 96),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(96, len(RING_CLASSES)),
        )

    def render(self) -> tuple[Array, Array]:
        letters, radius = pick(RING_CLASSES if chance(0.7) else _BUSIEST), uniform(19, 30)
        plate = Plate(2 * _MIDDLE, 2 * _MIDDLE)
        if letters != "?":
            draw_ring(plate, letters, _MIDDLE, _MIDDLE, radius)
        elif not (other := border_die(0.01)).ring:
            plate.lay(other.mask, -uniform(0, other.mask.shape[1] - 100), -uniform(0, other.mask.shape[0] - 100))
        left, top = _MIDDLE - radius - uniform(6, 19), _MIDDLE - radius - uniform(5, 18)
        frame = rectangle(left, top, 400, 400, pick([0, uniform(18, 44)]))
        plate.stroke(frame, uniform(1.6, 4.6), closed=True)

        side = int(radius * uniform(2, 3.2))
        centre = gauss(_MIDDLE, 0.16 * radius), gauss(_MIDDLE, 0.16 * radius)
        matrix = placement(centre, side / 2, side / 2, 1, gauss(0, 0.08), 0.04)
        image = backdrop(side, side, uniform(1, 2.4), renewal=0.0005)
        ink = coverage(cv2.warpAffine(plate.mask, matrix[:2], (side, side)), 0.9)
        tint(image, ink, ink_colour(0.8), uniform(0.55, 1) if chance(0.75) else uniform(0.28, 0.55))
        if chance(0.42):
            crowd(image, 300, pick([1, 1, 2]), (0.1, 0.55))
        if chance(0.08):
            scribble(image, uniform(80, 200))
        return resized(wear(image, 0.28), RING_SIDE, RING_SIDE), np.array(RING_CLASSES.index(letters))

    def losses(self, output: Tensor, *targets: Tensor) -> dict[str, Tensor]:
        return {"letters": functional.cross_entropy(output, targets[0])}

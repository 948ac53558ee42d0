"""Marks the centre of every MRZ character in a roughly upright view of a zone."""

import math

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from stampwise.networks.vocabulary import LATTICE_PITCH, LATTICE_STRIDE

from ..backbone import Residual, Standardise, conv
from ..synth import strips
from ..synth.chance import Array, chance, gauss, log_uniform, uniform, whole
from ..synth.holders import any_zone_lines
from ..synth.labels import TYPEFACES
from ..synth.plate import Plate, rectangle, resized
from ..synth.sheet import middle, moved, placement, tint
from ..synth.wear import regrade, wear
from ..synth.zones import print_zone
from . import Task

_WIDTH, _HEIGHT = 160, 72
_OVERSAMPLING = 1.5
_Y, _X = (np.mgrid[: _HEIGHT // LATTICE_STRIDE, : _WIDTH // LATTICE_STRIDE] + 0.5) * LATTICE_STRIDE


class LatticeTask(Task):
    batch, samples, reuse = 32, 64_000, 3
    eight_bits = True
    outputs = ("heat",)

    def network(self) -> nn.Module:
        output = nn.Conv2d(32, 4, 3, padding=1)
        nn.init.constant_(output.bias, -3)
        return nn.Sequential(
            Standardise(),
            conv(1, 16, 5, 2),
            conv(16, 32, 3, 2),
            *(Residual(conv(32, 32, dilation=spread)) for spread in ((1, 1), (1, 2), (2, 4))),
            output,
            nn.PixelShuffle(2),
        )

    def render(self) -> tuple[Array, Array]:
        width, height = int(_WIDTH * _OVERSAMPLING), int(_HEIGHT * _OVERSAMPLING)
        pitch = LATTICE_PITCH * _OVERSAMPLING * log_uniform(0.7, 1.42)
        zone = print_zone(any_zone_lines(), TYPEFACES.take(0.01), pitch)
        zone_height, zone_width = zone.mask.shape
        left = min(uniform(-zone_width, width) + width / 4, uniform(0.1, 0.7) * width)
        left = max(left, uniform(0.3, 0.9) * width - zone_width)
        top = round(gauss((height - zone_height) / 2, pitch))
        plate, centres = Plate(width, height), np.empty((0, 2))
        if chance(0.9):
            plate.lay(zone.mask, round(left), top)
            centres = zone.centres.reshape(-1, 2) + np.array([round(left), top])
        else:
            top = zone_height = height
        strips.neighbouring_print(plate, top, top + zone_height, pitch)
        image = strips.zone_paper(width, height, pitch)
        tint(image, plate.mask, *strips.toner())
        if chance(0.5):  # the document's edge
            beyond = Plate(width, height)
            margin = pitch * uniform(0.1, 3)
            beyond.fill(
                rectangle(
                    left - margin, -50, left + zone_width + margin, top + zone_height + pitch * uniform(0, 2.5), 4
                )
            )
            image[beyond.mask < 128] = whole(0, 255)
        strips.deface(image, pitch)
        angle = gauss(0, 0.05) + math.pi * chance(0.25)
        slant = np.array([[1, gauss(0, 0.08), 0], [0, gauss(1, 0.08), 0], [0, 0, 1]])
        matrix = placement((0, 0), *middle(image), 1, angle) @ slant @ placement(middle(image), 0, 0, 1)
        image = cv2.warpAffine(image, matrix[:2], (width, height), borderMode=cv2.BORDER_REPLICATE)
        seen = centres[((centres > 0) & (centres < (width, height))).all(1)]
        heat = np.zeros(_X.shape, np.float32)
        for x, y in moved(seen, matrix) / _OVERSAMPLING if len(seen) else ():
            np.maximum(heat, np.exp(-((_X - x) ** 2 + (_Y - y) ** 2) / (2 * (0.14 * pitch) ** 2)), out=heat)
        return resized(wear(image, 4.5 / pitch), _WIDTH, _HEIGHT), heat

    def present(self, image: Array, truth: Array) -> tuple[Array, ...]:
        return strips.grey(regrade(image)), truth

    def losses(self, output: Tensor, *targets: Tensor) -> dict[str, Tensor]:
        loss = functional.binary_cross_entropy_with_logits(output[:, 0], targets[0])
        return {"heat": 20 * (loss - functional.binary_cross_entropy(targets[0], targets[0]))}

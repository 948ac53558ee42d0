"""Reads one date line, with connectionist temporal classification (CTC)."""

import math

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stampwise.networks.vocabulary import DATE_ALPHABET, DATE_SIZE

from ..backbone import Residual, Standardise, collapse, conv
from ..synth.chance import Array, chance, digits, gauss, pick, uniform, whole
from ..synth.ink import dyed_layers, set_date
from ..synth.lettering import phrase, strip
from ..synth.paper import backdrop
from ..synth.plate import Plate, resized
from ..synth.sheet import absorb, placement
from ..synth.supplies import border_die, crowd, scribble
from ..synth.wear import wear
from . import Task

_LONGEST_LABEL = 16
_LEAST_LEGIBLE_HEIGHT = 7.5


class DateTask(Task):
    batch, samples, reuse = 64, 480_000, 3.5

    def network(self) -> nn.Module:
        return nn.Sequential(
            Standardise(),
            conv(3, 24, 5, 2),
            conv(24, 32),
            conv(32, 64, 3, 2),
            conv(64, 64),
            conv(64, 96, 3, (2, 1)),
            collapse(96, 128, (3, 1)),
            *(Residual(conv(128, 128, (1, 3), dilation=(1, spread))) for spread in (1, 2, 4, 1)),
            nn.Conv2d(128, len(DATE_ALPHABET), 1),
        )

    def render(self) -> tuple[Array, Array]:
        die = border_die(0.02)
        while not die.date_slot:
            die = border_die(0.02)
        date, frame, label = set_date(die)
        angle = gauss(0, 0.022)
        if chance(0.03):
            angle, label = angle + math.pi, "#"
        elif chance(0.04):
            plate, label = Plate(date.shape[1], date.shape[0]), "#"
            text = pick([" ", phrase(whole(6, 14)), digits(whole(3, 5)), f"{pick('ABDGN')} {digits(3)}"])
            plate.write(strip(text), frame.x, frame.y, frame.height, frame.width)
            date = plate.mask

        slack = uniform(0.04, 0.55) * frame.width
        width, height = int(frame.width + slack), int(frame.height * uniform(1.35, 2.1))
        centre = frame.x + uniform(-0.45, 0.45) * slack * uniform(0.3, 1), gauss(frame.y, 0.13 * frame.height)
        slant = np.array([[1, gauss(0, 0.06), 0], [0, 1, 0], [0, 0, 1]])
        matrix = placement((0, 0), width / 2, height / 2, 1, angle) @ slant @ placement(centre, 0, 0, 1)
        face, date = (cv2.warpAffine(mask, matrix[:2], (width, height)) for mask in (die.mask, date))
        image = backdrop(width, height, uniform(1, 2.4), renewal=0.0005)
        absorb(image, dyed_layers(die, face, date, 0.75))
        if chance(0.33):
            crowd(image, 300, pick([1, 1, 2]), (0.1, 0.55))
        if chance(0.12):
            scribble(image, uniform(90, 250))
        image = resized(wear(image, min(1, _LEAST_LEGIBLE_HEIGHT / frame.height)), *DATE_SIZE)
        return image, np.array([DATE_ALPHABET.index(character) for character in label.ljust(_LONGEST_LABEL, "_")])

    def losses(self, output: Tensor, *targets: Tensor) -> dict[str, Tensor]:
        (labels,) = targets
        steps = output[:, :, 0].permute(2, 0, 1).log_softmax(2)
        lengths = torch.full((len(labels),), len(steps))
        loss = functional.ctc_loss(steps, labels, lengths, (labels > 0).sum(1), reduction="none", zero_infinity=True)
        return {"ctc": (loss / 6).log1p().mean()}  # flattened, since some samples are past reading

"""Reads one date line."""

import math

import cv2
import numpy as np

from stampwise.networks.vocabulary import DATE_ALPHABET, DATE_SIZE

from ..synth.chance import Array, chance, digits, gauss, pick, uniform, whole
from ..synth.ink import dyed_layers, set_date
from ..synth.lettering import phrase, strip
from ..synth.plate import Plate, resized
from ..synth.sheet import placement
from ..synth.supplies import border_die
from ..synth.wear import wear
from .line import LineTask, encoded, on_busy_paper

_LEAST_LEGIBLE_HEIGHT = 6.5


class DateTask(LineTask):
    samples, symbols = 700_000, len(DATE_ALPHABET)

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
        image = on_busy_paper(dyed_layers(die, face, date, 0.75))
        image = resized(wear(image, min(1, _LEAST_LEGIBLE_HEIGHT / frame.height)), *DATE_SIZE)
        return image, encoded(list(label))

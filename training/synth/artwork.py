"""Printed and handwritten things that could be taken for stamps, and are none."""

import cv2
import numpy as np

from . import lettering
from .chance import Array, Stock, arrays, chance, clouds, digits, gauss, log_uniform, noise, pick, uniform, whole
from .foreign import Engraver
from .lettering import phrase, pictogram, strip
from .plate import Plate, as_mask, outline, resized
from .sheet import any_hue, dye


def _seal() -> Array:
    """A state's arms, usually inside a ring of words."""
    engraver = Engraver("circle", 384, 384)
    if chance(0.72):
        for _ in range(2):
            engraver.line(uniform(2, 9))
        engraver.legend(uniform(20, 42))
        engraver.line(uniform(2, 8))
    arms = Plate(400, 400)
    for _ in range(whole(1, 6)):
        size = uniform(70, 210)
        arms.fit(pictogram(), gauss(200, 28), gauss(200, 38), size, size)
    plate = engraver.plate
    plate.lay(np.maximum(arms.mask, arms.mask[:, ::-1]), 0, 0)
    if chance(0.3):
        plate.mask[150:250, 80:320] = 0
        plate.write(strip(lettering.word()[:3]), 200, 200, 80, 220)
    return np.where(engraver.depth > 0, 255 - plate.mask, 0).astype(np.uint8) if chance(0.22) else plate.mask


def _engraving() -> Array:
    """A building, ship, animal or plant in shaded and hatched masses."""
    side = 300
    shade, relief = np.zeros((side, side), np.float32), clouds((side, side), uniform(0, 0.6))
    built, ground, ramp = chance(0.55), uniform(150, 280), np.arange(side, dtype=np.float32)
    for _ in range(whole(4, 22)):
        mass, hatching, x = Plate(side, side), Plate(side, side), gauss(150, 48)
        if built:
            width, height = log_uniform(5, 130), log_uniform(10, 150)
            shape = outline(
                pick(["rectangle", "rectangle", "gable", "triangle", "trapezium", "stadium"]), width, height
            )
            shape += (x - width / 2, ground - uniform(0, 70) - height)
            mass.fill(shape)
            hatching.stroke(shape, 1, closed=True)
            for view in (hatching.mask, hatching.mask.T):
                if chance(0.6):
                    view[whole(0, 5) :: whole(3, 14)] = whole(60, 255)
        else:
            size = log_uniform(25, 170)
            mass.fit(pictogram(), x, gauss(150, 45), size, size)
            hatching.mask = as_mask(np.sin(ramp * uniform(-1.5, 1.5) + ramp[:, None] * uniform(-1.5, 1.5) + 2 * relief))
        tone = uniform(0.05, 0.8) + relief * uniform(0.05, 0.25) + hatching.mask * np.float32(uniform(-0.4, 0.7) / 255)
        np.copyto(shade, tone, where=mass.mask > 100)
    return as_mask(shade)


SEALS = Stock(_seal, 80)
ENGRAVINGS = Stock(_engraving, 160)


def square_code(side: float) -> Array:
    cells = whole(21, 33)
    mask = as_mask(arrays().integers(0, 2, (cells, cells)))
    for x, y in ((0, 0), (cells - 7, 0), (0, cells - 7)):
        for inset, value in enumerate((255, 0, 255)):
            mask[y + inset : y + 7 - inset, x + inset : x + 7 - inset] = value
    return resized(mask.repeat(6, 0).repeat(6, 1), side, side)


def bar_code(width: float, height: float) -> Array:
    bars = as_mask(arrays().integers(0, 2, (pick([1, 1, 8, 20]), whole(50, 110))))
    return resized(bars.repeat(4, 0).repeat(4, 1), width, height)


def handwriting() -> Array:
    """A signature, initials or a note."""
    plate = Plate(320, 150)
    if chance(0.55):
        text = pick([phrase(whole(4, 14), title=True), lettering.word().title(), digits(whole(2, 6))])
        plate.write(strip(text, lettering.font("script")), 160, 75, uniform(26, 55), 290)
    for _ in range(whole(0 if plate.mask.any() else 1, 2)):
        steps = whole(30, 260)
        time, wander = np.arange(steps) * uniform(0.15, 0.4), arrays().normal(0, 0.025, (2, steps)).cumsum(1)
        x = np.linspace(0, uniform(0.5, 3.6), steps) + 0.22 * np.cos(time * uniform(0.6, 1.2) + 9 * wander[0])
        y = 0.35 * np.sin(time + 9 * wander[1]) * (1 + np.sin(time * uniform(0.1, 0.4)))
        plate.stroke((np.c_[x, y] + wander.T) * uniform(35, 65) + (uniform(30, 80), 75), whole(1, 3))
    return plate.mask


def perforation(number: str) -> Array:
    """The booklet's number, punched through its pages."""
    dots = resized(strip(number, "Roboto-Regular", 8), 62, 11) > 80
    plate = Plate(62 * 6, 11 * 6)
    for y, x in np.argwhere(dots):
        cv2.circle(plate.mask, (int(x) * 6 + 3, int(y) * 6 + 3), 2, 255, cv2.FILLED, cv2.LINE_AA)
    return plate.mask


def flock() -> Array:
    plate, bird = Plate(300, 200), pictogram()
    for _ in range(whole(5, 25)):
        plate.fit(bird, gauss(150, 55), gauss(100, 35), uniform(10, 22), uniform(10, 22))
    return plate.mask


def logo() -> Array:
    """A firm's mark in flat colours, as dye."""
    mark, cut, words = Plate(300, 300), Plate(300, 300), Plate(300, 300)
    size = uniform(90, 170)
    if chance(0.45):
        mark.fill(
            outline(pick(["circle", "rounded", "shield", "hexagon"]), size, size * uniform(0.6, 1)) + 150 - size / 2
        )
    else:
        mark.fit(pictogram() if chance(0.75) else SEALS.take(), 150, 150, size, size)
    if chance(0.5):
        cut.write(strip(lettering.word()[: whole(1, 7)]), 150, gauss(140, 15), size * uniform(0.2, 0.5), size * 1.4)
    elif chance(0.5):
        cut.fit(pictogram(), 150, 140, size * 0.6, size * 0.6)
    font = lettering.font()
    for row in range(whole(0, 3)):
        words.write(strip(phrase(whole(6, 20), title=True), font), 150, 165 + size / 2 + 22 * row, uniform(11, 17), 290)
    dyed = dye(cv2.max(cv2.absdiff(mark.mask, cut.mask), words.mask), any_hue(uniform(0.5, 1), uniform(0, 0.9)))
    if chance(0.5):
        patches = cv2.min(mark.mask, as_mask(noise(mark.mask.shape, 48) * 9))
        dyed = cv2.max(dyed, dye(patches, any_hue(uniform(0.6, 1), uniform(0.6, 1))))
    return dyed

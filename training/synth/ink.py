"""From a die to one impression of it."""

import datetime
import math
from dataclasses import dataclass

import cv2
import numpy as np

from stampwise.geometry import Frame

from .chance import Array, chance, gauss, noise, pick, uniform, whole
from .daters import any_day, date_line
from .die import Die
from .plate import Plate, as_mask, resized
from .sheet import Colour, dye

_INKS = (
    (28, 52, 152), (18, 74, 172), (36, 36, 108), (88, 42, 142), (122, 52, 162), (202, 42, 48), (168, 32, 72),
    (212, 44, 112), (172, 52, 132), (22, 112, 72), (20, 122, 122), (42, 122, 202), (112, 46, 44), (44, 42, 72),
)  # fmt: skip
_REDS = ((206, 46, 54), (216, 52, 82), (148, 46, 50), (226, 82, 62), (96, 40, 42))


@dataclass(frozen=True)
class Impression:
    die: Die
    dyed: Array
    date_frame: Frame | None = None


def _near(rgb: tuple[int, int, int], spread: float) -> Colour:
    red, green, blue = (min(max(gauss(part, spread), 0), 240) / 255 for part in rgb)
    return red, green, blue


def ink_colour(black_share: float = 0.27) -> Colour:
    grey = whole(10, 60)
    return _near((grey, grey, grey), 5) if chance(black_share) else _near(pick(_INKS), 15)


def _slope(shape: tuple[int, ...]) -> Array:
    """Runs from about -1 to 1 across the stamp, in any direction."""
    angle = uniform(0, math.tau)
    down, across = (np.linspace(-1, 1, side, dtype=np.float32) for side in shape[:2])
    return np.asarray(down[:, None] * math.sin(angle) + across * math.cos(angle))


def coverage(mask: Array, flaws: float = 1) -> Array:
    """The ink that a die leaves. `flaws` scales how badly the pad and the hand may do."""
    shape = mask.shape
    pressure = noise(shape, pick([48, 96, 160]))
    soft: Array = cv2.GaussianBlur(mask.astype(np.float32) / 255, (0, 0), uniform(0.7, 1.45))
    soft /= min(max(float(soft.max()), 0.3), 1)  # even the thinnest type prints
    # Pressure swells or starves the strokes, and paper fibres fray their edges.
    level = uniform(0.18, 0.46) - uniform(0, 0.1) * pressure + uniform(0, 0.08) * noise(shape, pick([2, 3, 5]))
    ink = ((soft - level.clip(0.12, 0.8)) * uniform(2.5, 5) + 0.35).clip(0, 1) * np.minimum(soft * 8, 1)
    if chance(0.3):  # squeezed from the middle of a stroke to its edges
        ink *= 1 - uniform(0.2, 0.6) * (cv2.GaussianBlur(ink, (0, 0), 1.6) * 3 - 2).clip(0, 1)
    if chance(0.75):  # the weave of the pad
        grain = uniform(0.1, 0.5) * noise(shape, pick([2, 2, 3, 5])) + uniform(0, 0.35) * pressure
        ink *= (uniform(0.85, 1.5) + flaws * grain).clip(0, 1)
    ink *= (uniform(0.85, 1.3) + uniform(0, 0.3) * flaws * pressure).clip(0.2, 1)
    if chance(0.16 * flaws):  # pressed at a tilt
        ink *= (uniform(0.55, 1.2) + 0.8 * _slope(shape)).clip(uniform(0.08, 0.4), 1)
    if chance(0.08 * flaws):  # a bounce
        ink = np.maximum(ink, np.roll(ink, (whole(-4, 4), whole(-4, 4)), (0, 1)) * uniform(0.25, 0.7))
    if chance(0.2 * flaws):  # a smear
        ink = np.maximum(ink, cv2.blur(ink, (whole(4, 9), whole(4, 9))) * uniform(0.5, 1.2))
    return as_mask(ink)


def dyed_layers(die: Die, face: Array, date: Array | None, flaws: float = 1) -> Array:
    """Ink a die's face and its date, or the same window of both."""
    colour = ink_colour(die.black_share)
    strength = uniform(0.38, 0.75) if chance(0.25 * flaws) else uniform(0.75, 1)
    if date is not None and chance(die.red_date_share):
        second = _near(pick(_REDS), 14) if chance(0.9 if die.ring else 0.65) else ink_colour()
        dated = dye(coverage(date, 0.7 * flaws), second, uniform(1 - 0.55 * flaws, 1))
        return cv2.max(dye(coverage(face, flaws), colour, strength), dated)
    ink = coverage(face if date is None else cv2.max(face, date), flaws)
    if die.ring or chance(0.9):
        return dye(ink, colour, strength)
    lower = as_mask((_slope(ink.shape) - uniform(-0.4, 0.4)) * uniform(3, 12))  # a pad of two colours
    lower = cv2.multiply(ink, lower, scale=1 / 255)
    return cv2.add(dye(cv2.subtract(ink, lower), colour, strength), dye(lower, ink_colour(0.1), strength))


def _wheels(die: Die, slot: Frame, day: datetime.date) -> tuple[Array, Frame, str]:
    line = date_line(die.date_style, day)
    frame = slot._replace(width=min(slot.width, len(line.label) * slot.height * 0.95))
    plate = Plate(die.mask.shape[1], die.mask.shape[0])
    plate.fit(line.strip, frame.x, frame.y, frame.width, frame.height * 1.5)
    return plate.mask, frame, line.label


def set_date(die: Die, day: datetime.date | None = None) -> tuple[Array, Frame, str]:
    """The mask of all date wheels, the frame that the crossing date fills, and its label."""
    assert die.date_slot
    day = day or any_day()
    mask, frame, label = _wheels(die, die.date_slot, day)
    if die.until_slot:
        mask = cv2.max(mask, _wheels(die, die.until_slot, day + datetime.timedelta(pick([14, 29, 30, 90, 180])))[0])
    return mask, frame, label


def press(die: Die, day: datetime.date | None = None, flaws: float = 1, zoom: float = 1) -> Impression:
    """Stamp once. With `zoom`, the ink is modelled that much finer than the die is drawn."""
    date, frame = set_date(die, day)[:2] if die.date_slot else (None, None)
    size = die.mask.shape[1] * zoom, die.mask.shape[0] * zoom
    date = None if date is None else resized(date, *size)
    return Impression(die, dyed_layers(die, resized(die.mask, *size), date, flaws), frame)

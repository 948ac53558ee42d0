"""Close views of an MRZ, with what lies around it and over it."""

import string

import cv2
import numpy as np

from . import lettering
from .artwork import SEALS
from .chance import Array, chance, characters, gauss, pick, uniform, weighted, whole
from .lettering import phrase, strip
from .paper import backdrop
from .plate import Plate, rectangle
from .sheet import BLACK, any_hue, blank, dye, middle, overprint, placement, tint
from .supplies import crowd, scribble

_TWINS = {"0": "O", "O": "0"}
"""Swapped often, or a network learns that whatever stands among digits is a zero, and puts a forger's slip right."""


def unpredictable_text(length: int) -> str:
    """Runs of letters, digits and fillers with no fields or check digits, so that no character can be inferred."""
    text = ""
    while len(text) < length:
        text += weighted(
            {
                characters(string.ascii_uppercase, whole(1, 9)): 22,
                lettering.word(): 14,
                characters(string.digits + "00", whole(1, 10)): 28,
                "<" * whole(1, 2): 18,
                "<" * whole(3, 9): 5,
                characters("0O0OQD1IL5S8B2Z6GK<MWHN", whole(1, 5)): 13,
            }
        )
    return "".join(_TWINS.get(character, character) if chance(0.3) else character for character in text[:length])


def zone_paper(width: int, height: int, pitch: float) -> Array:
    image = backdrop(width, height, pitch / 11 * uniform(0.6, 1.5), renewal=0.001)
    plain = blank(width, height, any_hue(uniform(0, 0.12), uniform(0.85, 1)))
    keep = pick([0, uniform(0, 0.7), uniform(0.3, 1), 1])
    return cv2.addWeighted(image, keep, plain, 1 - keep, 0)


def neighbouring_print(plate: Plate, top: float, bottom: float, pitch: float) -> None:
    """Fields and rules above and below a zone that spans from `top` to `bottom`."""
    for edge, way, share in ((top, -1, 0.75), (bottom, 1, 0.2)):
        y = edge + way * pitch * uniform(0.7, 2.5)
        while -pitch < y < plate.height + pitch and chance(share):
            size, font = pitch * uniform(0.35, 1), "OCRB" if chance(0.15) else lettering.font()
            text = pick([phrase(whole(6, 60), title=chance(0.4)), characters("0123456789 ./", whole(8, 20))])
            plate.write(strip(text, font), uniform(-0.3, 0.8) * plate.width, y, size, centred=False)
            y += way * size * uniform(1.4, 3)
        if chance(0.25):
            y = edge + way * pitch * uniform(0.2, 1.5)
            plate.stroke([(0, y), (plate.width, gauss(y, 1))], pitch * uniform(0.05, 0.3))


def deface(image: Array, pitch: float) -> None:
    """Overprints, stamps, pen marks and highlighting."""
    height, width = image.shape[:2]
    if chance(0.14):
        mask = strip(pick(["SPECIMEN", lettering.word()])) if chance(0.7) else SEALS.take(0)
        scale = pitch * uniform(2, 12) / len(mask)
        matrix = placement(middle(mask), uniform(0, width), uniform(0, height), scale, uniform(-0.7, 0.7))
        overprint(image, dye(mask, pick([BLACK, any_hue(0.8, 0.8)])), matrix, uniform(0.15, 0.5))
    if chance(0.05):
        crowd(image, 17 * pitch, 1, (0.1, 0.6))
    if chance(0.05):
        scribble(image, pitch * uniform(6, 16))
    if chance(0.07):
        box = Plate(width, height)
        left, top = uniform(-0.5, 0.8) * width, uniform(-0.5, 0.8) * height
        box.stroke(rectangle(left, top, left + width * uniform(0.2, 1), top + height, pitch), pitch / 7, closed=True)
        tint(image, box.mask, any_hue(0.9, 0.9), uniform(0.5, 1))


def toner() -> tuple[tuple[float, float, float], float]:
    """The colour and strength of a zone's print."""
    return any_hue(uniform(0, 0.4), uniform(0, 0.25)), uniform(0.7, 1) if chance(0.8) else uniform(0.35, 0.7)


def grey(image: Array) -> Array:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))[..., None]

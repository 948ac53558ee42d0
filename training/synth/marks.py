"""The pen marks with which an officer voids a stamp."""

from dataclasses import replace

import cv2

from .chance import gauss, uniform
from .ink import Impression, ink_colour
from .plate import Plate
from .sheet import dye


def strike(impression: Impression, mark: str) -> Impression:
    """A cross over the whole stamp refuses entry; two parallel lines across its top left corner annul it."""
    height, width = impression.dyed.shape[:2]
    strokes: list[tuple[tuple[float, float], ...]]
    if mark == "annulled":
        first, gap = uniform(0.2, 0.55), uniform(0.05, 0.16)
        strokes = [((0, reach * 1.2), (reach, 0)) for reach in (first, first + gap)]
    elif uniform(0, 1) < 0.65:
        strokes = [((0, 0.5), (1, 0.5)), ((0.5, 0), (0.5, 1))]
    else:
        strokes = [((0, 0), (1, 1)), ((0, 1), (1, 0))]
    pen, thickness = Plate(width, height), uniform(1.5, 4)
    shake = 0.012 if mark == "annulled" else 0.045
    for ends in strokes:
        pen.stroke([(gauss(x, shake) * width, gauss(y, shake) * height) for x, y in ends], thickness)
    return replace(impression, dyed=cv2.max(impression.dyed, dye(pen.mask, ink_colour(0.75), uniform(0.7, 1))))

"""Ready-made dies, impressions and pen strokes, for cluttering the surroundings of a sample."""

import math

from .artwork import handwriting
from .chance import Array, Stock, gauss, uniform, weighted, whole
from .die import Die
from .foreign import foreign_die
from .ink import ink_colour, press
from .schengen import look_alike_die, schengen_die
from .sheet import dye, middle, overprint, placement

FOREIGN_DIES = Stock(foreign_die, 900)
_DIES = {Stock(schengen_die, 500): 35, Stock(look_alike_die, 100): 5, FOREIGN_DIES: 60}


def border_die(renewal: float) -> Die:
    return weighted(_DIES).take(renewal)


IMPRESSIONS = Stock(lambda: press(border_die(0.6)), 900)
HANDWRITING = Stock(handwriting, 200)


def hand_angle() -> float:
    """Officers mostly stamp square to the page, though any way up."""
    return weighted({gauss(0, 0.12): 45, gauss(whole(0, 3) * math.pi / 2, 0.15): 30, uniform(0, math.tau): 25})


def crowd(image: Array, stamp_size: float, count: int, distances: tuple[float, float]) -> None:
    """Press other stamps around the middle of an image, at distances given in stamp sizes."""
    x, y = middle(image)
    for _ in range(count):
        dyed = IMPRESSIONS.take(0.01).dyed
        bearing, distance = uniform(0, math.tau), stamp_size * uniform(*distances)
        scale = stamp_size * uniform(0.75, 1.2) / max(dyed.shape)
        where = x + distance * math.cos(bearing), y + distance * math.sin(bearing)
        overprint(image, dyed, placement(middle(dyed), *where, scale, hand_angle()), uniform(0.45, 1))


def scribble(image: Array, size: float) -> None:
    mask = HANDWRITING.take(0.02)
    where = uniform(0, image.shape[1]), uniform(0, image.shape[0])
    matrix = placement(middle(mask), *where, size / mask.shape[1], hand_angle(), 0.1)
    overprint(image, dye(mask, ink_colour(0.4)), matrix, uniform(0.55, 1))

"""Invented people: their MRZ lines and their portraits."""

import datetime
import string
from dataclasses import dataclass

import cv2
import numpy as np

from stampwise.mrz.layouts import TD1, TD2, TD3

from .chance import Array, chance, characters, digits, gauss, noise, pick, uniform, weighted, whole
from .daters import any_day
from .lettering import word
from .plate import Plate, as_mask
from .sheet import Colour, any_hue, blank, tint


@dataclass(frozen=True)
class Holder:
    surname: str
    given_names: str
    number: str
    country: str
    sex: str
    born: datetime.date
    expires: datetime.date

    @property
    def issued(self) -> datetime.date:
        """Ten years before a leap day there was none."""
        leap_day = (self.expires.month, self.expires.day) == (2, 29)
        return self.expires.replace(year=self.expires.year - 10, day=self.expires.day - leap_day)


def any_holder() -> Holder:
    number = (characters(string.ascii_uppercase, whole(0, 3)) + digits(9))[: whole(7, 9)]
    given_names = " ".join(word() for _ in range(whole(1, 3)))
    country = characters(string.ascii_uppercase, 3)
    return Holder(word(), given_names, number, country, pick("FM"), any_day(), any_day())


def zone_lines(holder: Holder, code: str = "P", length: int = 44, optional: str = "") -> list[str]:
    """Three lines of 30 characters, or two of 36 or 44. A visa's closing digits serve as its optional data."""
    (layout,) = (layout for layout in (TD1, TD2, TD3) if layout.width == length)
    values = {
        "document_code": code,
        "issuer": holder.country,
        "name": f"{holder.surname}<<{holder.given_names}".replace(" ", "<"),
        "document_number": holder.number,
        "nationality": holder.country,
        "birth_date": f"{holder.born:%y%m%d}",
        "sex": holder.sex,
        "expiry_date": f"{holder.expires:%y%m%d}",
        "optional_data": optional,
    }
    return list(layout.compose(values))


def any_zone_lines() -> list[str]:
    length = weighted({44: 60, 30: 26, 36: 14})
    code = pick(["P", "P", "PP", "PD", "V", "VC"] if length == 44 else ["I", "ID", "C1", "A", "VC"])
    optional = pick(["", digits(whole(5, 14)), characters(string.ascii_uppercase + string.digits * 3, 14)])
    return zone_lines(any_holder(), code, length, optional)


def _paint(image: Array, colour: Colour, x: float, y: float, width: float, height: float, softness: int = 3) -> None:
    """Cover an ellipse, given in shares of the image's width."""
    side = image.shape[1]
    shape = Plate(side, image.shape[0])
    cv2.ellipse(shape.mask, ((x * side, y * side), (width * side, height * side), gauss(0, 3)), 255, -1, cv2.LINE_AA)
    share = cv2.blur(shape.mask, (softness, softness)).astype(np.float32) / 255
    image[:] = cv2.blendLinear(blank(side, image.shape[0], colour), image, share, 1 - share)


def _shaded(colour: Colour, factor: float) -> Colour:
    return min(1, colour[0] * factor), min(1, colour[1] * factor), min(1, colour[2] * factor)


def portrait(width: int, height: int, *, long_hair: bool) -> Array:
    """A painted head and shoulders that is nobody's."""
    image = blank(width, height, any_hue(uniform(0, 0.25), uniform(0.72, 1)))
    skin = _shaded((0.95, uniform(0.7, 0.8), uniform(0.56, 0.7)), uniform(0.5, 1.03))
    hair = _shaded((1, uniform(0.65, 0.9), uniform(0.4, 0.7)), uniform(0.08, 0.3) if chance(0.7) else uniform(0.3, 0.8))
    x, y, size, soft = gauss(0.5, 0.015), height / width * uniform(0.44, 0.5), uniform(0.5, 0.62), width // 10
    if long_hair:
        _paint(image, hair, x, y + 0.08, size * uniform(1.25, 1.5), size * uniform(1.7, 2.1))
    _paint(image, any_hue(uniform(0, 0.6), uniform(0.1, 0.85)), x, y + size + 0.25, uniform(1.1, 1.5), 0.85)
    _paint(image, _shaded(skin, 0.8), x, y + size * 0.68, size * 0.56, size * 0.8)
    _paint(image, hair, x, y - size * 0.3, size * uniform(1.05, 1.22), size * uniform(1, 1.2))
    _paint(image, _shaded(skin, 0.86), x, y + 0.03, size, size * 1.32)
    _paint(image, skin, gauss(x, 0.02), y, size * 0.72, size * 1.05, soft)
    _paint(image, hair, gauss(x, 0.07), y - size * 0.6, size * 0.85, size * uniform(0.25, 0.45))
    for side in (-0.21 * size, 0.21 * size):
        _paint(image, _shaded(skin, 0.72), x + side, y - 0.035, size * 0.27, size * 0.16, soft // 2 + 1)
        _paint(image, (0.85, 0.83, 0.8), x + side, y - 0.03, size * 0.17, size * 0.06, 2)
        _paint(image, _shaded(hair, 0.5), x + side, y - 0.03, size * 0.075, size * 0.07, 2)
        _paint(image, hair, x + side, y - 0.03 - size * 0.13, size * 0.24, size * 0.04)
    _paint(image, _shaded(skin, 0.7), x, y + size * 0.2, size * 0.22, size * 0.08, soft // 2 + 1)
    _paint(image, (skin[0] * 0.78, skin[1] * 0.55, skin[2] * 0.62), x, y + size * 0.39, size * 0.36, size * 0.09)
    tint(image, as_mask(0.3 + 0.12 * noise(image.shape, 24) + 0.07 * noise(image.shape, 2)), (0, 0, 0), 0.35)
    return image

"""The changing date of a stamp, as its wheels or bands print it."""

import datetime
import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from stampwise.stamps.months import MONTH_NAMES

from . import lettering
from .chance import Array, chance, digits, gauss, pick, uniform, weighted, whole
from .plate import Plate, resized

DateStyle: TypeAlias = Literal["schengen", "numeric", "named"]


@dataclass(frozen=True)
class DateLine:
    strip: Array
    label: str
    """Its numbers and month in print order, one space between them."""


def any_day() -> datetime.date:
    year = whole(2000, 2034) if chance(0.88) else whole(1965, 1999)
    return datetime.date(year, 1, 1) + datetime.timedelta(whole(0, 364))


def _numeric(day: datetime.date) -> str:
    if chance(0.07):
        return f"{day.day}  {day.month}  {day:%y}"
    order = weighted({"%d_%m_%y": 36, "%d_%m_%Y": 36, "%Y_%m_%d": 24, f"%d_%m_%y  {digits(whole(1, 3))}": 10})
    return day.strftime(order).replace("_", pick([".", ".", ". ", "-", "/", " ", " "]))


def _named(day: datetime.date) -> str:
    month = (MONTH_NAMES["English"] if chance(0.78) else pick(list(MONTH_NAMES.values())))[day.month - 1]
    month = month.title() if chance(0.06) else month
    number = pick(["-", "-", "- ", ""]) + str(day.day) if day.day < 10 and chance(0.6) else f"{day:%d}"
    year = f"{day:%y}" if chance(0.04) else str(day.year)
    parts = weighted(
        {(number, month, year): 70, (month, number, str(day.year)): 17, (str(day.year), month, number): 13}
    )
    separator = weighted({" ": 12, ". ": 2, ".": 1, "-": 1, "": 1 if parts[1] == month else 0})
    return separator.join(parts)


def _wording(day: datetime.date, style: DateStyle) -> str:
    if style == "schengen":
        separator = weighted({".": 8, "-": 1, " ": 1})
        return day.strftime(separator.join(["%d", "%m", "%y"])) + " " * whole(1, 3) + digits(2)
    return _numeric(day) if style == "numeric" else _named(day)


def _figure(character: str, font: str) -> Array:
    mask = lettering.tight_glyph(character, font)
    if character == "0" and mask[20:28, mask.shape[1] // 2].max() > 120:  # daters have no slashed zeros
        return resized(lettering.tight_glyph("O", font), mask.shape[1], mask.shape[0])
    return mask


def _set(text: str, font: str, *, banded: bool) -> Array:
    """Each digit rides its own wheel; on a band dater, month and year are single, tightly set bands."""
    plate = Plate(80 * len(text), lettering.STRIP_HEIGHT)
    figure_width = _figure("0", font).shape[1]
    wheel_gap, space = figure_width * uniform(0.1, 0.65), figure_width * uniform(0.25, 0.9)
    dot_gap, wobble, even = uniform(0.1, 1), uniform(0, 1.6), chance(0.65)
    x = 0.0
    for token in re.findall(r"[A-Za-z]+|\d+|.", text):
        if token == " ":
            x += space * uniform(0.7, 1.3)
        elif not token.isalnum():
            x -= wheel_gap * (1 - dot_gap) if x else 0
            mark = _figure(token, font)
            if chance(0.92):
                plate.lay(mark, x, gauss(0, wobble))
            x += mark.shape[1] + wheel_gap * dot_gap
        else:
            band = banded and len(token) > 2
            squeeze, gap, drop = uniform(0.55, 1.05) if band else 1, uniform(1, 5), gauss(0, wobble)
            bold, pressure = chance(0.12), 1 if chance(0.8) else uniform(0.5, 1)
            for character in token:
                mask = np.pad(_figure(character, font), ((0, 0), (1, 1)))
                mask = cv2.dilate(mask, np.ones((2, 3), np.uint8)) if bold else mask
                own_width = mask.shape[1] * squeeze
                width = max(own_width, figure_width * squeeze) if even and character.isdigit() else own_width
                y = lettering.STRIP_HEIGHT / 2 + (drop if band else gauss(0, wobble))
                plate.fit(cv2.convertScaleAbs(mask, alpha=pressure), x + width / 2, y, own_width, plate.height)
                x += width + (gap if band else wheel_gap * uniform(0.6, 1.4))
            x += wheel_gap if band else 0
    left, _, width, _ = cv2.boundingRect(plate.mask)
    return plate.mask[:, left : left + width]


def date_line(style: DateStyle, day: datetime.date | None = None) -> DateLine:
    text = _wording(day or any_day(), style)
    wheels = 8 if style == "schengen" else 1.3
    font = lettering.font(weighted({"wheel": wheels, "sans": 1.2, "serif": 0.35, "mono": 0.15}))
    # A dash in place of the tens is labelled as a zero, to tell it from a digit that did not print.
    label = " ".join(re.findall(r"[A-Z]+|\d+", re.sub(r"(?<!\w)- ?(?=\d(?!\d))", "0", text.upper())))
    return DateLine(_set(text, font, banded=chance(0.7)), label)

"""The day that a date line's text names."""

import contextlib
import datetime
import re
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from ..lexicon import DateOrder
from .months import MONTH_NUMBERS

DateStyle: TypeAlias = DateOrder | Literal["coded"]
"""Coded is the Schengen area's: day, month, year and a security code, two digits each."""

_EARLIEST_YEAR = 1950
_FIRST_CODED_YEAR = 1995
_MONTHS = {name.replace("O", "0"): number for name, number in MONTH_NUMBERS.items()}
_PARTS = {"d": r"(?P<d>\d\d?)", "m": f"(?P<m>{'|'.join(_MONTHS)})", "y": r"(?P<y>\d{4})"}
_LABEL = r"(?:[A-Z#0]*?[A-Z#])??"  # in which an O has become a zero
# Readers often miss or invent the spaces between wheels, and a month's name leaves no doubt without them.
_NAMED = [
    re.compile(pattern.format(label=_LABEL, **_PARTS))
    for pattern in ("{label}{d}{m}{y}[A-Z#]*", "{m}{d}{y}", "{y}{m}{d}", r"{d}{m}(?P<y>\d\d)")
]
_NUMERIC = re.compile(r"(\d\d?|\d{4}) (\d\d?) (\d\d?|\d{4})")
_RUN_TOGETHER = re.compile(r"(\d\d) ?(\d\d) ?(\d\d)")
_CODED = re.compile(r"(\d\d \d\d \d\d) (\d{1,3})")
_EIGHT_DIGITS = re.compile(r"(\d{6})(\d\d)")


class PrintedDate(NamedTuple):
    date: datetime.date
    code: str | None
    """The security code after it."""
    short: bool
    """It has fewer digits than usual, so some may have been missed."""


def _parts(text: str, order: DateOrder) -> dict[str, str] | None:
    if numbers := _NUMERIC.fullmatch(text) or _RUN_TOGETHER.fullmatch(text):
        if len(numbers[1]) == 4:
            order = "ymd"
        elif len(numbers[3]) == 4 and order == "ymd":
            order = "dmy"
        return dict(zip(order, numbers.groups(), strict=True))
    matches = (pattern.fullmatch(text.replace(" ", "")) for pattern in _NAMED)
    return next((match.groupdict() for match in matches if match), None)


@lru_cache(1000)
def parse_date(text: str, today: datetime.date, style: DateStyle = "dmy") -> PrintedDate | None:
    """Read `20 05 06 23` (with a security code), `18 JUN 2007`, `MAR 14 2019` or `2019 03 14`.

    `style` settles a date that is all numbers. Gives None for any other text, and for a day still to come.
    """
    text = " ".join(text.replace("O", "0").split())
    coded = (style == "coded" and _EIGHT_DIGITS.fullmatch(text.replace(" ", ""))) or _CODED.fullmatch(text)
    parts = _parts(coded[1] if coded else text, "dmy" if style == "coded" else style)
    if not parts or len(parts["y"]) == 1:
        return None
    with contextlib.suppress(ValueError):
        year = int(parts["y"]) if len(parts["y"]) == 4 else today.year - (today.year - int(parts["y"])) % 100
        date = datetime.date(year, _MONTHS.get(parts["m"]) or int(parts["m"]), int(parts["d"]))
        if date.year >= (_FIRST_CODED_YEAR if style == "coded" else _EARLIEST_YEAR) and date <= today:
            return PrintedDate(date, coded and coded[2], len(parts["d"]) == 1 or (style == "coded" and not coded))
    return None

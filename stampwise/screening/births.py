"""Dates of birth as lists write them. Which part is the day may show only in the rest of the column."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal, get_args

from ..lexicon import fold
from ..stamps.months import MONTH_NUMBERS

Order = Literal["day-first", "month-first", "year-first"]
ORDERS: frozenset[Order] = frozenset(get_args(Order))

_FIRST_YEAR = 1850
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_TRIMMINGS = re.compile(r"[T ] ?\d\d?:\d\d.*|^(circa|approx\.?|ca?\.) *|(?<=\d)(st|nd|rd|th)\b|\b(of|de)\b", re.I)
_PARTS = re.compile(r"[0-9]+|[^\W\d_]+|\?+")
_UNKNOWN = re.compile(r"[xX?]+")
_POSITIONS: dict[Order, tuple[int, int, int]] = {
    "day-first": (2, 1, 0),
    "month-first": (2, 0, 1),
    "year-first": (0, 1, 2),
}


class AmbiguousDateError(ValueError):
    pass


def birth_date(text: str, orders: Collection[Order] = ORDERS) -> str:
    """As `1987-03-14`, `1987-03` or `1987`, if these orders leave one meaning. Raises ValueError.

    >>> birth_date("3/14/87"), birth_date("14. März 1987"), birth_date("00/00/1987")
    ('1987-03-14', '1987-03-14', '1987')
    """
    meanings = _meanings(text)
    dates = sorted({meaning for order, meaning in meanings.items() if order in orders})
    if len(dates) > 1:
        raise AmbiguousDateError(f"could be {' or '.join(dates)}")
    if not dates:
        raise ValueError(f"is not written {' or '.join(orders)}" if meanings else "is no date of birth")
    return dates[0]


def orders_of(column: Iterable[str]) -> frozenset[Order]:
    """Those in which every date of a column can be read. A column that mixes them rules none out."""
    orders = ORDERS
    for text in column:
        orders = orders.intersection(_meanings(text) or ORDERS)
    return orders or ORDERS


def _meanings(text: str) -> dict[Order, str]:
    """A date that needs no order has the same meaning in all."""
    text = _TRIMMINGS.sub("", text).strip().removesuffix(".0")
    parts = ["0" if _UNKNOWN.fullmatch(part) else part for part in _PARTS.findall(text)]
    if len(parts) == 1 and parts[0].isdecimal():
        parts = _split_digits(parts[0])
    if not 0 < len(parts) <= 3 or max(map(len, parts)) > len("septiembre"):
        return {}
    if len(parts) < 3 or len(parts[0]) == 4 or not all(part.isdecimal() for part in parts):
        return dict.fromkeys(ORDERS, meaning) if (meaning := _without_order(parts)) else {}
    meanings = {
        order: meaning for order, at in _POSITIONS.items() if (meaning := _date(*(parts[index] for index in at)))
    }
    if "/" in text and len(meanings) > 1:  # With slashes, a short year comes last if it can.
        meanings.pop("year-first", None)
    if "." in text and "day-first" in meanings:  # Those who write dots put the day first.
        return dict.fromkeys(ORDERS, meanings["day-first"])
    return meanings


def _split_digits(digits: str) -> list[str]:
    match len(digits):
        case 5:  # a date in a cell that has lost its format
            return str(_SPREADSHEET_EPOCH + timedelta(int(digits))).split("-")
        case 6:
            return [digits[:2], digits[2:4], digits[4:]]
        case 8 if _date(digits[:4], digits[4:6], digits[6:]):
            return [digits[:4], digits[4:6], digits[6:]]
        case 8:
            return [digits[:2], digits[2:4], digits[4:]]
    return [digits]


def _without_order(parts: list[str]) -> str | None:
    """A date that names its month, begins with its whole year, or has no day."""
    numbers = [part for part in parts if part.isdecimal()]
    months = [_month(part) for part in parts if not part.isdecimal()]
    if not numbers or None in months or len(months) > 1:
        return None
    year = numbers.pop(0 if len(numbers[0]) == 4 else -1)
    return _date(year, *map(str, months), *numbers) if months or len(year) == 4 else None


def _month(word: str) -> int | None:
    name = fold(word)
    return MONTH_NUMBERS.get(name[:4]) or MONTH_NUMBERS.get(name[:3])


def _date(year: str, month: str = "0", day: str = "0") -> str | None:
    """Zero stands for an unknown part, and a short year for the latest that has begun."""
    this_year = date.today().year
    number = this_year - (this_year - int(year)) % 100 if len(year) == 2 else int(year)
    if _FIRST_YEAR <= number <= this_year and max(len(month), len(day)) <= 2 and (int(month) or not int(day)):
        with suppress(ValueError):
            whole = str(date(number, int(month) or 1, int(day) or 1))
            return whole if int(day) else whole[:7] if int(month) else whole[:4]
    return None

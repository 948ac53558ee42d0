"""Lets the sure dates on a page settle the doubtful ones: its stamps are seldom many years apart."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from ..readings import Stamp
from .date_votes import DateReading

_SURE = 0.9
_BEYOND_DOUBT = 0.95
"""Such a date stands whatever its neighbours say, and has a say in theirs."""
_YEARS_APART = 1.5
"""The usual distance between two dates on one page."""
_YEARS_IN_ALL = 25
_STRANGERS = 0.2
"""How often a stamp has nothing to do with its neighbours."""


def _lift(day: datetime.date, company: Sequence[datetime.date]) -> float:
    """How many times likelier the company makes a date."""
    nearness = fmean(math.exp(-abs((day - other).days) / 365 / _YEARS_APART) for other in company)
    return _STRANGERS + (1 - _STRANGERS) * nearness * _YEARS_IN_ALL / (2 * _YEARS_APART)


def _in_company(reading: DateReading, company: Sequence[datetime.date]) -> DateReading:
    if not company:
        return reading
    odds = {day: share * _lift(day, company) for day, share in reading.shares.items()}
    total = sum(odds.values()) + 1 - sum(reading.shares.values())
    return DateReading({day: share / total for day, share in odds.items()})


def dated(stamps: Sequence[tuple[Stamp, DateReading | None]]) -> list[Stamp]:
    """A page's stamps, each with the date of its reading if that is sure."""
    sure = [
        reading.date if reading and reading.confidence >= _BEYOND_DOUBT else stamp.date for stamp, reading in stamps
    ]
    found = []
    for (stamp, reading), day in zip(stamps, sure, strict=True):
        if reading and not day:
            settled = _in_company(reading, [other for other in sure if other])
            day = settled.date if settled.confidence >= _SURE else None
        found.append(replace(stamp, date=day))
    return found

"""Weighs the texts that the readers saw on a date line."""

import datetime
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from ..geometry import Frame
from .datetext import DateStyle, PrintedDate, parse_date

_Reader = Literal["date", "word", "general"]
_Seen = list[tuple[_Reader, list[tuple[PrintedDate, float]]]]
"""Each vote's reader, and its dates with their probabilities."""

_TRUST: dict[_Reader, tuple[float, float]] = {"date": (1.15, 0.019), "word": (0.35, 0.019), "general": (0.8, 0.012)}
"""Each reader's weight, and how likely a date still is that it did not see."""
_FOR_NO_DATE = {False: -3.3, True: -6.1}
"""The log odds that the line says none of the dates seen, without and with the general reader."""
_SHORT = -1.3
"""The log odds of a date with fewer digits than usual. These three were fitted to synthetic and real stamps."""
_SURE_CODE = 0.9


@dataclass(frozen=True)
class DateReading:
    shares: dict[datetime.date, float]
    """Each date's probability. What they lack of 1 is the chance that the line says none of them."""
    code: str | None = None

    @property
    def date(self) -> datetime.date:
        return max(self.shares, key=self.shares.__getitem__)

    @property
    def confidence(self) -> float:
        return self.shares[self.date]


@dataclass(frozen=True)
class Vote:
    """What one reader made of one cut."""

    reader: _Reader
    frame: Frame
    texts: dict[str, float]

    def dates(self, style: DateStyle) -> list[tuple[PrintedDate, float]]:
        today = datetime.date.today()
        return [(found, share) for text, share in self.texts.items() if (found := parse_date(text, today, style))]


def _log_odds(date: datetime.date, seen: _Seen) -> float:
    """A reader believes a date as much as its two best cuts do."""
    shares = defaultdict(list)
    for reader, dates in seen:
        shares[reader].append(sum(share for printed, share in dates if printed.date == date))
    beliefs = ((fmean(sorted(cuts)[-2:]), *_TRUST[reader]) for reader, cuts in shares.items())
    own = [(printed.short, share) for _, dates in seen for printed, share in dates if printed.date == date]
    short = fmean(*zip(*own, strict=True))
    return _SHORT * short + sum(weight * math.log(belief + unseen) for belief, weight, unseen in beliefs)


def _code(date: datetime.date, seen: _Seen) -> str | None:
    codes: defaultdict[str | None, float] = defaultdict(float)
    for printed, share in (each for _, dates in seen for each in dates):
        if printed.date == date and len(printed.code or "") == 2:
            codes[printed.code] += share
    return next((code for code, share in codes.items() if share >= max(1, _SURE_CODE * sum(codes.values()))), None)


def weigh(votes: Sequence[Vote], style: DateStyle) -> DateReading | None:
    """None if no reader saw any date."""
    seen = [(vote.reader, vote.dates(style)) for vote in votes]
    candidates = {printed.date for _, dates in seen for printed, _ in dates}
    odds = {date: math.exp(_log_odds(date, seen)) for date in sorted(candidates)}
    if not odds:
        return None
    total = sum(odds.values()) + math.exp(_FOR_NO_DATE[any(reader == "general" for reader, _ in seen)])
    code = _code(max(odds, key=odds.__getitem__), seen)
    return DateReading({date: share / total for date, share in odds.items()}, code)

"""The dates of birth and expiry as they are printed."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from ..mrz.dates import ZoneDate, birth_date, expiry_date
from .fields import LIKELY, Line, Rival, share
from .months import months_in

_NAME = r"(?:\d\d? ?# ?)?(?P<name>0?[^\d ](?:\D|0(?=\D))*?)"  # East Asian passports put `8月/` before the name
_DAY, _YEAR, _LONG_YEAR = r"(?P<day>\d\d?)", r"(?P<year>\d{4}|\d\d)", r"(?P<year>(?:19|20)\d\d)"
_NAMED = re.compile(rf"(?<!\d){_DAY} ?{_NAME} ?{_YEAR}(?!\d)")
_NUMERIC = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (rf"(?P<day>\d\d) ?(?P<month>\d\d) ?{_LONG_YEAR}", rf"{_LONG_YEAR} ?(?P<month>\d\d) ?(?P<day>\d\d)")
]
_YEARS_AHEAD = {
    "AFG": (-622, -621), "IRN": (-622, -621), "ETH": (-8, -7), "NPL": (56, 57), "KHM": (543, 544), "LAO": (543,),
    "THA": (543,), "PRK": (-1911,), "TWN": (-1911,),
}  # fmt: skip
"""Of the issuers' own calendars. A Hijri year, being lunar, has no fixed lead, but is never taken for one of ours."""
_LONGEST_VALIDITY = 11


@dataclass(frozen=True)
class PrintedDate:
    year: str
    """Two digits or four."""
    days: frozenset[tuple[int, int]]
    """Each month and day that it may mean."""
    text: str = field(compare=False)

    @property
    def birth_year(self) -> int:
        return int(self.year if len(self.year) == 4 else str(birth_date(self.year + "<<<<", None)))

    @property
    def expiry_year(self) -> int:
        return int(self.year if len(self.year) == 4 else str(expiry_date(self.year + "<<<<")))

    def may_mean(self, date: datetime.date) -> bool:
        """A zone has no century. Two digits may be all that was seen of four, and one all that was seen of two."""
        days = (date.day, date.day % 10) if self.text[1] == " " else (date.day,)
        same_year = int(self.year) % 100 == date.year % 100 or int(self.year) == date.year // 100
        return same_year and any((date.month, day) in self.days for day in days)


def _named(text: str) -> Iterator[PrintedDate]:
    for found in _NAMED.finditer(text.replace("O", "0")):
        day, name, year = found["day"], found["name"].replace("0", "O").strip(), found["year"]
        if 1 <= int(day) <= 31 and (len(year) == 2 or year[:2] in ("19", "20")) and (months := months_in(name)):
            yield PrintedDate(year, frozenset((month, int(day)) for month in months), f"{day} {name} {year}")


def _numeric(text: str) -> Iterator[PrintedDate]:
    for found in (found for pattern in _NUMERIC for found in pattern.finditer(text.replace("O", "0"))):
        both = int(found["month"]), int(found["day"])
        if days := frozenset((month, day) for month, day in (both, both[::-1]) if 1 <= month <= 12 and 1 <= day <= 31):
            yield PrintedDate(found["year"], days, " ".join(found.groups()))


@lru_cache(1000)
def printed_dates(text: str) -> tuple[PrintedDate, ...]:
    """Such as `09 JUN 1984`, `26 MAI MAY 09`, `12 08 1964` and `1960 02 08`. Readers often miss the spaces."""
    return (*_named(text), *_numeric(text))


@dataclass(frozen=True)
class Date:
    role: Literal["birth", "expiry"]
    date: datetime.date
    other: ZoneDate
    """The zone's other date."""
    issuer: str | None

    def agrees(self, text: str) -> bool:
        if any(printed.may_mean(self.date) for printed in printed_dates(text)):
            return True
        # Rarer forms, such as `JUN 9 1984` and `09 06 84`, are known only by what they should say.
        numbers = [int(number) % 100 for number in re.findall(r"\d+", text)]
        day, month, year = self.date.day, self.date.month, self.date.year % 100
        triples = zip(numbers, numbers[1:], numbers[2:], strict=False)
        if {(day, month, year), (month, day, year), (year, month, day)} & set(triples):
            return True
        return bool({(day, year), (year, day)} & set(pairwise(numbers))) and month in months_in(text)

    def values(self, text: str) -> tuple[PrintedDate, ...]:
        return printed_dates(text)

    def resembles(self, text: str) -> bool:
        return f"{self.date:%y}" in text or text.startswith(f"{self.date:%d}")

    def rival(self, lines: Sequence[Line]) -> Rival[PrintedDate] | None:
        """Captions go unread. The birth comes first on every page, and the later of the other two is the expiry."""
        found = [
            Rival(line, date, date.text)
            for line in lines
            for date in printed_dates(line.text)
            if self._counts(date, line)
        ]
        if self.other is None and len(found) == 1:  # the French card has no other date on its front
            return found[0]
        if len(found) < 3:
            return None
        first, *later = found
        *_, issue, last = sorted(later, key=lambda rival: rival.value.expiry_year)
        born, issued, expires = first.value.birth_year, issue.value.expiry_year, last.value.expiry_year
        in_order = born <= issued and 0 < expires - issued <= _LONGEST_VALIDITY
        rival, beyond = (first, born < self.date.year) if self.role == "birth" else (last, expires > self.date.year)
        is_other = isinstance(self.other, datetime.date) and rival.value.may_mean(self.other)
        return rival if (in_order or beyond) and not is_other else None

    def _counts(self, date: PrintedDate, line: Line) -> bool:
        """It is likely read right, and is none of the zone's dates in the issuer's own calendar."""
        years = [each.year for each in (self.date, self.other) if isinstance(each, datetime.date)]
        leads = _YEARS_AHEAD.get(self.issuer or "", ())
        native = any(str(year + lead).endswith(date.year) for year in years for lead in leads)
        return not native and share(line.texts, lambda text: date in printed_dates(text)) > LIKELY

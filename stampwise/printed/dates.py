"""The dates of birth and expiry as they are printed."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from ..mrz.dates import ZoneDate, birth_date, expiry_date
from ..stamps.months import MONTH_NAMES
from .fields import LIKELY, Line, Rival, share
from .months import months_in

_NAME = r"(?:\d\d? ?# ?)?(?P<name>0?[^\d ](?:\D|0(?=\D))*?)"  # East Asian passports put `8月/` before the name
_DAY, _YEAR, _LONG_YEAR = r"(?P<day>\d\d?)", r"(?P<year>\d{4}|\d\d)", r"(?P<year>(?:19|20)\d\d)"
_NAMED = re.compile(rf"(?<!\d){_DAY} ?{_NAME} ?{_YEAR}(?!\d)")
_NUMERIC = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (rf"(?P<day>\d\d) ?(?P<month>\d\d) ?{_LONG_YEAR}", rf"{_LONG_YEAR} ?(?P<month>\d\d) ?(?P<day>\d\d)")
]
_STUTTER = re.compile(r"(?:(?<=\b\d(\d))\1|(?<=\b\d{3}(\d))\2) *$")
"""The quick reader often sees a line's last digit twice."""
_DATE_LIKE = re.compile(r"\w\d ?(\D{3,10} ?\d{1,4}|\w\w \w{2,5})")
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
    parts: Mapping[str, str] = field(compare=False)
    """The day, year, and month or its name, in the order of print."""

    @property
    def text(self) -> str:
        return " ".join(self.parts.values())

    def written(self, date: datetime.date) -> str:
        """Another date in this one's form."""
        name = self.parts.get("name", "")
        parts = {
            "day": f"{date:%d}",
            "month": f"{date:%m}",
            "name": name if date.month in months_in(name) else MONTH_NAMES["English"][date.month - 1],
            "year": f"{date:%Y}"[-len(self.year) :],
        }
        return " ".join(parts[part] for part in self.parts)

    @property
    def birth_year(self) -> int:
        return int(self.year if len(self.year) == 4 else str(birth_date(self.year + "<<<<", None)))

    @property
    def expiry_year(self) -> int:
        return int(self.year if len(self.year) == 4 else str(expiry_date(self.year + "<<<<")))

    def may_mean(self, date: datetime.date) -> bool:
        """A zone has no century. Two digits may be all that was seen of four, and one all that was seen of two."""
        days = (date.day, date.day % 10) if len(self.parts["day"]) == 1 else (date.day,)
        same_year = int(self.year) % 100 == date.year % 100 or int(self.year) == date.year // 100
        return same_year and any((date.month, day) in self.days for day in days)


def _named(text: str) -> Iterator[PrintedDate]:
    for found in _NAMED.finditer(text):
        day, name, year = found["day"], found["name"].replace("0", "O").strip(), found["year"]
        if 1 <= int(day) <= 31 and (len(year) == 2 or year[:2] in ("19", "20")) and (months := months_in(name)):
            yield PrintedDate(
                year, frozenset((month, int(day)) for month in months), found.groupdict() | {"name": name}
            )


def _numeric(text: str) -> Iterator[PrintedDate]:
    for found in (found for pattern in _NUMERIC for found in pattern.finditer(text)):
        both = int(found["month"]), int(found["day"])
        if days := frozenset((month, day) for month, day in (both, both[::-1]) if 1 <= month <= 12 and 1 <= day <= 31):
            yield PrintedDate(found["year"], days, found.groupdict())


@lru_cache(1000)
def printed_dates(text: str) -> tuple[PrintedDate, ...]:
    """Such as `09 JUN 1984`, `26 MAI MAY 09`, `12 08 1964` and `1960 02 08`. Readers often miss the spaces."""
    text = _STUTTER.sub("", text.replace("O", "0"))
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
        """Any date does, since it takes all three to tell which is which."""
        return bool(printed_dates(text) or _DATE_LIKE.fullmatch(text))

    def rival(self, lines: Sequence[Line]) -> Rival[PrintedDate] | None:
        """Captions go unread. The birth comes first on every page, and the later of the other two is the expiry."""
        found = [
            Rival(line, date, date.text, date.written(self.date))
            for line in lines
            for date in printed_dates(line.text)
            if self._counts(date, line)
        ]
        if (self.issuer, self.role, self.other, len(found)) == ("FRA", "birth", None, 1):
            # The French card has no other date on its front.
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

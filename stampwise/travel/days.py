"""Counting days against the limit of 90 in any 180."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from .schengen import ROLLING_WINDOW_BEGAN

LIMIT = 90
WINDOW = 180
# The earlier rule spoke of three months in six. These are the lengths that favour the traveller.
OLD_LIMIT = 92
_OLD_PERIOD = 181


@dataclass(frozen=True)
class Breach:
    """A run of days on each of which the holder was over the limit."""

    first: date
    last: date
    most_days: int
    """The highest count on any of them."""

    def counts_any(self, days: Iterable[date]) -> bool:
        counted_from = self.first - timedelta(WINDOW - 1)
        return any(counted_from <= day <= self.last for day in days)


def days_used(trips: Iterable[tuple[date, date | None]], on: date) -> int:
    """The days present in the 180 that end on `on`, given `(entry, exit)` pairs in any order.

    The days of entry and exit both count, and a day that two trips share counts once. An exit of None means that
    the stay goes on. Raises ValueError for an exit before its entry.

    >>> days_used([(date(2024, 1, 1), date(2024, 1, 10))], on=date(2024, 6, 30))
    8
    """
    last = on.toordinal()
    present: set[int] = set()
    for entered, left in trips:
        if left is not None and left.toordinal() < entered.toordinal():
            raise ValueError(f"A trip's exit on {left} comes before its entry on {entered}.")
        present.update(range(max(entered.toordinal(), last - WINDOW + 1), min((left or on).toordinal(), last) + 1))
    return len(present)


def days_between(first: date, last: date) -> set[date]:
    """Both ends included."""
    return set(map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1)))


def breaches(present: Iterable[date]) -> list[Breach]:
    """Test every day of presence by the rule that was in force on it."""
    found: list[Breach] = []
    for day, count in _days_over(sorted(set(present))):
        if found and (day - found[-1].last).days == 1:
            found[-1] = Breach(found[-1].first, day, max(count, found[-1].most_days))
        else:
            found.append(Breach(day, day, count))
    return found


def _days_over(days: list[date]) -> Iterator[tuple[date, int]]:
    first_entry = 0
    for index, day in enumerate(days):
        if day >= ROLLING_WINDOW_BEGAN:
            oldest, limit = bisect_left(days, day - timedelta(WINDOW - 1)), LIMIT
        else:
            if (day - days[first_entry]).days >= _OLD_PERIOD and (day - days[index - 1]).days > 1:
                first_entry = index
            oldest, limit = first_entry, OLD_LIMIT
        if (count := index - oldest + 1) > limit:
            yield day, count

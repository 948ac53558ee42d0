"""Pairing crossings into trips."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from ..readings import Direction
from ..report import Region
from .crossings import Crossing

# Two borders may date one journey differently, by midnight or by their time zones.
_JOURNEY = timedelta(days=1)


@dataclass(frozen=True)
class Trip:
    """One stay in an area. An end that no stamp shows is None, and so then is `days`."""

    area: str
    entered: date | None
    left: date | None
    days: int | None
    """The days of entry and exit both count."""
    entry_country: str | None = None
    exit_country: str | None = None
    entered_after: date | None = None
    """For an unknown entry: the last earlier day on which a stamp puts the holder outside."""
    left_by: date | None = None
    """For an unknown exit: the first later day on which a stamp puts the holder outside."""
    seen_elsewhere: tuple[date, ...] = ()
    """The dates of other areas' stamps between its ends, or between its known end and the area's next stamp."""
    evidence: tuple[Region, ...] = ()


def trips_of(crossings: Iterable[Crossing]) -> list[Trip]:
    """The trips to every area, by date. Crossings may come in any order, repeated, or partly read."""
    dated = [(crossing.date, crossing) for crossing in crossings if crossing.date]
    trips: list[Trip] = []
    for area in {crossing.area for _, crossing in dated if crossing.area}:
        days = defaultdict(list)
        for day, crossing in dated:
            if crossing.area == area and crossing.is_read:
                days[day].append(crossing)
        elsewhere = sorted({day for day, crossing in dated if _is_outside(crossing, area)})
        trips += _pair(area, _in_order([days[day] for day in sorted(days)]), elsewhere)
    return sorted(trips, key=lambda trip: (trip.entered or trip.left, trip.left or date.max, trip.area))


def _is_outside(crossing: Crossing, area: str) -> bool:
    # A foreign stamp of an unknown country is outside the home area; for other areas this only loosens a bound.
    return crossing.area != area if crossing.area else crossing.abroad


def _in_order(days: Sequence[Sequence[Crossing]]) -> Iterator[Crossing]:
    """Stamps have no time of day, so each day's are put in the order that fits the days around it.

    A stamp that the order does not need is taken for the same one on a page scanned twice.
    """
    inside = False
    for index, day in enumerate(days):
        entries, exits = _going(day, "entry"), _going(day, "exit")
        if entries and exits:
            first, second = (exits, entries) if inside else (entries, exits)
            order = [first[0], second[0]]
            if len(first) > 1 and _is_inside_before(days[index + 1 :]) != inside:
                order.append(first[1])
        else:
            order = [day[0]]
        inside = order[-1].direction == "entry"
        yield from order


def _going(day: Sequence[Crossing], direction: Direction) -> list[Crossing]:
    return [crossing for crossing in day if crossing.direction == direction]


def _is_inside_before(days: Sequence[Sequence[Crossing]]) -> bool:
    """Whether the next day with stamps of one direction only is a day of leaving."""
    one_way = (day for day in days if len({crossing.direction for crossing in day}) == 1)
    return next((day[0].direction == "exit" for day in one_way), False)


def _pair(area: str, ordered: Iterable[Crossing], elsewhere: Sequence[date]) -> Iterator[Trip]:
    for before, after in pairwise([None, *ordered, None]):
        entry = before if before and before.direction == "entry" else None
        exit_ = after if after and after.direction == "exit" else None
        if not (entry or exit_):
            continue
        start, end = before.date if before else None, after.date if after else None
        entered, left = start if entry else None, end if exit_ else None
        seen = tuple(
            day for day in elsewhere if (not start or day - start > _JOURNEY) and (not end or end - day > _JOURNEY)
        )
        yield Trip(
            area,
            entered,
            left,
            days=(left - entered).days + 1 if entered and left else None,
            entry_country=entry.country if entry else None,
            exit_country=exit_.country if exit_ else None,
            entered_after=None if entry else max(seen, default=start),
            left_by=None if exit_ else min(seen, default=end),
            seen_elsewhere=seen,
            evidence=tuple(crossing.region for crossing in (entry, exit_) if crossing),
        )

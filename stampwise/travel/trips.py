"""Putting crossings in order, and pairing them into trips."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from ..readings import Direction
from ..report import Region
from .crossings import Crossing

JOURNEY = timedelta(days=1)
"""Two borders may date one journey differently, by midnight or by their time zones."""

Sighting = tuple[date, Direction | None]
"""Another area's stamp."""


@dataclass(frozen=True)
class Trip:
    """One stay in an area. An end that no stamp dates is None, and so then is `days`."""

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
    deduced: tuple[Region, ...] = ()
    """The part of the evidence that was only partly read: it fits nowhere but here, though nothing proves it."""

    @property
    def lacks(self) -> Direction | None:
        return "entry" if self.entered is None else "exit" if self.left is None else None

    @property
    def has_undated_stamp(self) -> bool:
        """The end that it lacks has a stamp, whose date was not read."""
        return self.lacks is not None and len(self.evidence) == 2

    @property
    def widest_span(self) -> tuple[date, date]:
        return self.entered or self.entered_after or date.min, self.left or self.left_by or date.max


def pair(crossings: Sequence[Crossing]) -> list[Trip]:
    """The trips that the fully read crossings make, by date. The others only bound unknown ends."""
    dated = [(crossing.date, crossing) for crossing in crossings if crossing.date]
    trips: list[Trip] = []
    for area in {crossing.area for _, crossing in dated if crossing.area}:
        days = defaultdict(list)
        for day, crossing in dated:
            if crossing.area == area and crossing.is_read:
                days[day].append(crossing)
        elsewhere = [(day, crossing.direction) for day, crossing in dated if _is_outside(crossing, area)]
        trips += _pair(area, _in_order(days, elsewhere), elsewhere)
    overnight = [trip for trip in trips if trip.days and trip.days > 1]
    return sorted((_in_transit(trip, overnight) for trip in trips), key=_place_in_time)


def _is_outside(crossing: Crossing, area: str) -> bool:
    # A foreign stamp of an unknown country is outside the home area; for other areas this only loosens a bound.
    return crossing.area != area if crossing.area else crossing.abroad


def _in_order(days: Mapping[date, Sequence[Crossing]], elsewhere: Sequence[Sighting]) -> Iterator[Crossing]:
    """Stamps have no time of day, so each day's are put in the order that fits the days around it.

    A stamp that the order does not need is taken for the same one on a page scanned twice.
    """
    dates = sorted(days)
    inside_since: date | None = None
    for index, day in enumerate(dates):
        entries, exits = _going(days[day], "entry"), _going(days[day], "exit")
        if entries and exits:
            inside = inside_since is not None and not any(
                _is_after_entry(seen, inside_since) and _is_before_exit(seen, day) for seen in elsewhere
            )
            first, second = (exits, entries) if inside else (entries, exits)
            order = [first[0], second[0]]
            if len(first) > 1 and _is_inside_before([days[later] for later in dates[index + 1 :]]) != inside:
                order.append(first[1])
        else:
            order = [min(days[day], key=lambda crossing: crossing.deduced)]
        inside_since = day if order[-1].direction == "entry" else None
        yield from order


def _going(day: Sequence[Crossing], direction: Direction) -> list[Crossing]:
    return [crossing for crossing in day if crossing.direction == direction]


def _is_inside_before(days: Sequence[Sequence[Crossing]]) -> bool:
    """Whether the next day with stamps of one direction only is a day of leaving."""
    one_way = (day for day in days if len({crossing.direction for crossing in day}) == 1)
    return next((day[0].direction == "exit" for day in one_way), False)


def _is_after_entry(seen: Sighting, entered: date) -> bool:
    """Any stamp but an entry may be from the start of the journey that led here."""
    day, direction = seen
    return day > entered if direction == "entry" else day - entered > JOURNEY


def _is_before_exit(seen: Sighting, left: date) -> bool:
    day, direction = seen
    return day < left if direction == "exit" else left - day > JOURNEY


def _pair(area: str, ordered: Iterator[Crossing], elsewhere: Sequence[Sighting]) -> Iterator[Trip]:
    for before, after in pairwise([None, *ordered, None]):
        entry = before if before and before.direction == "entry" else None
        exit_ = after if after and after.direction == "exit" else None
        if not (entry or exit_):
            continue
        start, end = before.date if before else None, after.date if after else None
        entered, left = start if entry else None, end if exit_ else None
        away = {
            seen[0]
            for seen in elsewhere
            if (_is_after_entry(seen, entered) if entered else seen[0] >= (start or date.min))
            and (_is_before_exit(seen, left) if left else seen[0] <= (end or date.max))
        }
        ends = [crossing for crossing in (entry, exit_) if crossing]
        yield Trip(
            area,
            entered,
            left,
            days=(left - entered).days + 1 if entered and left else None,
            entry_country=entry.country if entry else None,
            exit_country=exit_.country if exit_ else None,
            entered_after=None if entry else max(away, default=start),
            left_by=None if exit_ else min(away, default=end),
            seen_elsewhere=tuple(sorted(away)),
            evidence=tuple(crossing.region for crossing in ends),
            deduced=tuple(crossing.region for crossing in ends if crossing.deduced),
        )


def _in_transit(trip: Trip, overnight: Sequence[Trip]) -> Trip:
    """Whoever spent the next night in another area had left on the day of entry, and likewise the night before."""
    others = [other for other in overnight if other.area != trip.area] if trip.lacks else []
    if trip.entered and any(other.entered == trip.entered for other in others):
        return replace(trip, left_by=trip.entered, seen_elsewhere=(trip.entered, *trip.seen_elsewhere))
    if trip.left and any(other.left == trip.left for other in others):
        return replace(trip, entered_after=trip.left, seen_elsewhere=(*trip.seen_elsewhere, trip.left))
    return trip


def _place_in_time(trip: Trip) -> tuple[date | None, date, date, str]:
    first, last = trip.widest_span
    return trip.entered or trip.left, last, first, trip.area

"""The partly read stamps that an auditor has to read: those on which a verdict could turn."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import groupby

from ..readings import Direction
from ..travel import Crossing, Trip, breaches, completed, trips_of
from .case import Case
from .finding import Finding
from .presence import has_open_end, possible_days


def unread_stamp(case: Case) -> Iterator[Finding]:
    for page, group in groupby(_decisive(case), key=lambda crossing: crossing.region.page):
        crossings = list(group)
        values = " or ".join(name for name in ("country", "direction", "date") if _lacks(crossings, name))
        stamps = "a stamp" if len(crossings) == 1 else f"{len(crossings)} stamps"
        message = f"The {values} of {stamps} on this page could not be read, which could change the count of days."
        yield Finding.of("needs-reading", message, [each.region for each in crossings], about=f"stamps {page}")


def _decisive(case: Case) -> Iterator[Crossing]:
    """Foreign stamps decide nothing, and neither do those from a time when the holder's days did not count."""
    unread = [
        crossing
        for crossing, known in zip(case.crossings, completed(case.crossings), strict=True)
        if not (known.abroad or (known.is_read and not known.deduced) or _is_exempt(case, crossing))
    ]
    unsettled = _unsettled_trips(case) if unread else []
    for crossing in unread:
        if crossing.date:
            if any(crossing.date in trip.widest_span for trip in unsettled):  # It ends or bounds one.
                yield crossing
        elif crossing in case.unplaced_crossings or any(crossing.region in trip.deduced for trip in unsettled):
            yield crossing


def _unsettled_trips(case: Case) -> list[Trip]:
    """Those that would have a finding if the unread values turned out for the worst."""
    trips = {*case.home_trips, *_home_trips_assuming(case, "entry"), *_home_trips_assuming(case, "exit")}
    days = {trip: possible_days(case, trip) for trip in trips}
    over = [] if case.home else breaches(set().union(*days.values()))
    return [trip for trip in trips if has_open_end(case, trip) or any(each.counts_any(days[trip]) for each in over)]


def _home_trips_assuming(case: Case, direction: Direction) -> list[Trip]:
    """As if each dated stamp that fits nowhere were the home area's, and went in `direction` unless it says not."""
    unplaced = {crossing for crossing in case.unplaced_crossings if crossing.date}
    if not unplaced:
        return []
    assumed = [
        replace(crossing, area=case.home_area, direction=crossing.direction or direction)
        if crossing in unplaced
        else crossing
        for crossing in completed(case.crossings)
    ]
    return [trip for trip in trips_of(assumed) if trip.area == case.home_area]


def _is_exempt(case: Case, crossing: Crossing) -> bool:
    if crossing.date:
        return case.exemptions.cover(crossing.date)
    booklet = next(booklet for booklet in case.booklets if crossing.region.page in booklet.pages)
    return case.exemptions.cover(*booklet.validity or (date.min, date.max))


def _lacks(crossings: list[Crossing], value: str) -> bool:
    return any(getattr(crossing, "area" if value == "country" else value) is None for crossing in crossings)

"""Placing partly read stamps.

Entries and exits alternate, so a trip that lacks an end says what stamp to look for. A stamp is given to such a trip
only if it fits no other, and no other stamp fits that trip.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ..lexicon import stamps_entries_only
from . import schengen
from .crossings import Crossing
from .trips import JOURNEY, Trip, pair


def trips_of(crossings: Iterable[Crossing]) -> list[Trip]:
    """The trips to every area, by date. Crossings may come in any order, repeated, or partly read."""
    known = completed(crossings)
    trips = pair(known)
    if accessions := list(_accessions(trips, known)):
        trips = pair([*known, *accessions])
    undated = [crossing for crossing in known if crossing.date is None]
    ends = _only_fits(trips, undated, _may_be_undated_end)
    return [_with_undated_end(trip, ends[trip]) if trip in ends else trip for trip in trips]


def completed(crossings: Iterable[Crossing]) -> list[Crossing]:
    """The crossings, with the area or direction of dated ones filled in where the others leave no choice."""
    crossings = [
        replace(crossing, direction="entry", deduced=True)
        if crossing.direction is None and stamps_entries_only(crossing.area)
        else crossing
        for crossing in crossings
    ]
    partly_read = [crossing for crossing in crossings if crossing.date and not crossing.is_read]
    if not partly_read:
        return crossings
    foreign_areas = {crossing.area for crossing in crossings if crossing.abroad}

    def fits(trip: Trip, crossing: Crossing) -> bool:
        may_be_its_area = crossing.area == trip.area or (
            crossing.area is None and crossing.direction and (trip.area in foreign_areas or not crossing.abroad)
        )
        first, last = trip.widest_span
        return bool(may_be_its_area and crossing.date and first <= crossing.date <= last)

    filled = {}
    for trip, crossing in _only_fits(pair(crossings), partly_read, fits).items():
        end = replace(crossing, area=trip.area, abroad=trip.area in foreign_areas, direction=trip.lacks)
        is_proved = _is_enclosed(crossing, crossings) or any(_is_same_journey(end, other) for other in crossings)
        filled[crossing] = replace(end, deduced=not is_proved)
    return [filled.get(crossing, crossing) for crossing in crossings]


def unplaced(crossings: Sequence[Crossing]) -> list[Crossing]:
    """Those that are, or may be, of the home area and that no trip can use."""
    unread = [crossing for crossing in completed(crossings) if not (crossing.abroad or crossing.is_read)]
    placed = {region for trip in trips_of(crossings) for region in trip.deduced} if unread else set()
    return [crossing for crossing in unread if crossing.region not in placed]


def _only_fits(
    trips: Sequence[Trip], crossings: Sequence[Crossing], fits: Callable[[Trip, Crossing], bool]
) -> dict[Trip, Crossing]:
    matches = [
        (trip, crossing)
        for trip in trips
        if trip.lacks and not (trip.lacks == "exit" and stamps_entries_only(trip.area))
        for crossing in crossings
        if crossing.direction in (trip.lacks, None) and fits(trip, crossing)
    ]
    uses = Counter(each for match in matches for each in match)
    return {trip: crossing for trip, crossing in matches if uses[trip] == uses[crossing] == 1}


def _is_enclosed(crossing: Crossing, crossings: Sequence[Crossing]) -> bool:
    """Between two stamps of its area, the other direction would take two missing stamps, as for any stay."""
    days = [other.date for other in crossings if other.area == crossing.area and other.date and other.is_read]
    return bool(days and crossing.date and min(days) < crossing.date < max(days))


def _is_same_journey(crossing: Crossing, other: Crossing) -> bool:
    """Whether `other` is the far side of the same border, which proves what was deduced."""
    if not (crossing.date and other.date and other.is_read):
        return False
    return (
        other.area != crossing.area
        and other.direction != crossing.direction
        and abs(other.date - crossing.date) <= JOURNEY
    )


def _may_be_undated_end(trip: Trip, crossing: Crossing) -> bool:
    return crossing.area == trip.area


def _with_undated_end(trip: Trip, end: Crossing) -> Trip:
    deduced = (*trip.deduced, end.region)
    if trip.lacks == "entry":
        return replace(trip, entry_country=end.country, evidence=(end.region, *trip.evidence), deduced=deduced)
    return replace(trip, exit_country=end.country, evidence=(*trip.evidence, end.region), deduced=deduced)


def _accessions(trips: Sequence[Trip], crossings: Sequence[Crossing]) -> Iterator[Crossing]:
    """Whoever was in a country when it joined the Schengen area entered the area on that day, with no stamp."""
    unentered = [trip for trip in trips if trip.area == schengen.AREA and trip.lacks == "entry"]
    for visit in trips:
        joined = schengen.MEMBER_SINCE.get(visit.area)
        if not (joined and visit.lacks == "exit"):
            continue
        for trip in unentered:
            if trip.entered_after == visit.entered and trip.left and trip.left >= joined:
                entry = next(each for each in crossings if (each.area, each.date) == (visit.area, visit.entered))
                yield replace(entry, area=schengen.AREA, abroad=False, direction="entry", date=joined)

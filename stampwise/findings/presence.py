"""The days on which the holder surely was in the home area, and those on which they may have been."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from ..lexicon import stamps_entries_only
from ..travel import Crossing, Trip
from ..travel.days import LIMIT, OLD_LIMIT, days_between
from ..travel.permits import nationality_of
from ..travel.schengen import STAMPING_ENDED, rolling_window_surely_from
from .case import Case
from .intake import ownership_doubt


@dataclass(frozen=True)
class Stay:
    """A trip's days that count against the limit. `doubt` says why not all the possible ones are sure."""

    trip: Trip
    sure: set[date]
    possible: set[date]
    doubt: str | None


def stays(case: Case) -> list[Stay]:
    case_doubt = ownership_doubt(case) or _holder_doubt(case)
    found = []
    for trip in case.home_trips:
        possible = possible_days(case, trip)
        # A doubt holds from a day on, and the earliest decides.
        doubts = [(date.min, case_doubt)] if case_doubt else list(_trip_doubts(case, trip))
        doubt_from, doubt = min(doubts, key=lambda each: each[0], default=(date.max, None))
        found.append(Stay(trip, {day for day in possible if day < doubt_from}, possible, doubt))
    return found


def possible_days(case: Case, trip: Trip) -> set[date]:
    return {day for day in _days_of(trip) if not case.exemptions.cover(day)}


def has_open_end(case: Case, trip: Trip) -> bool:
    """Whether the trip lacks an end that should have been stamped, and that no other stamp makes up for."""
    known = trip.entered or trip.left
    if not (trip.lacks and known) or case.exemptions.cover(known):
        return False
    first, last = trip.widest_span
    bounded = date.min < first and last < date.max
    if case.home:
        # A national's stamps begin with an exit and end with an entry.
        lives_there = case.home in case.nationalities and not bounded
        return not (trip.seen_elsewhere or trip.has_undated_stamp or lives_there or stamps_entries_only(case.home))
    last_lawful_day = min(last, known + timedelta(LIMIT - 1))
    if _may_be_electronic(trip) or case.exemptions.cover(last_lawful_day):
        return False
    if trip.has_undated_stamp:
        return not bounded
    return not (trip.seen_elsewhere and (last - first).days < LIMIT)


def _may_be_electronic(trip: Trip) -> bool:
    """Whether the missing end of a trip may lawfully be in the Entry/Exit System, where no stamp shows it."""
    if trip.entered and not trip.left:
        return min(trip.entered + timedelta(LIMIT - 1), trip.left_by or date.max) >= STAMPING_ENDED
    return trip.entered is None and trip.left is not None and trip.left >= STAMPING_ENDED


def _days_of(trip: Trip) -> set[date]:
    """With nothing to bound a missing end, only the stamped day is counted."""
    entered, left, away = trip.entered, trip.left, trip.seen_elsewhere
    if entered and left and away:
        return days_between(entered, away[0]) | days_between(away[-1], left)
    first, last = entered or trip.entered_after, left or trip.left_by
    if first and last and not _may_be_electronic(trip):
        return days_between(first, last)
    return {day for day in (entered, left) if day}


def _holder_doubt(case: Case) -> str | None:
    zones = [booklet.zone for booklet in case.booklets if booklet.zone]
    # No check digit guards the nationality, but the issuer repeats it.
    if not any(nationality_of(zone) and (zone.certain or zone.nationality == zone.issuer) for zone in zones):
        return "the holder's nationality was not read with certainty"
    if any(zone.document_code == "PD" for zone in zones):
        return "the holder is a diplomat, and may have been posted there"
    return None


def _trip_doubts(case: Case, trip: Trip) -> Iterator[tuple[date, str]]:
    entered, left = trip.entered, trip.left
    if trip.deduced:
        yield date.min, "a stamp was only partly read"
        return
    if not (entered and left):
        yield date.min, f"an {trip.lacks} stamp is missing"
        return
    if trip.seen_elsewhere:
        yield entered, f"a foreign stamp of {trip.seen_elsewhere[0]} shows that the holder had left in between"
    if any(_may_interrupt(case, crossing, entered, left) for crossing in case.unplaced_crossings):
        yield entered, "a stamp that could not be read may lie in between"
    if any(other.entered == left and other.left is None for other in case.home_trips):
        yield entered, f"the stamps of {left} may be a day trip, with an earlier exit missing"
    if any({entered, left} & case.outside_validity(booklet).keys() for booklet in case.booklets):
        yield entered, "a stamp's date lies outside the passport's validity, and may be misread"
    if left < max(map(rolling_window_surely_from, case.nationalities)) and (left - entered).days < OLD_LIMIT:
        yield entered, "the rule of the time counted from a first entry, which may be in an earlier passport"
    if (permit_from := case.exemptions.maybe_from) and permit_from <= left:
        yield permit_from, "the holder may have had a long-stay visa or a residence permit"
    if left >= STAMPING_ENDED:
        yield STAMPING_ENDED, "the Entry/Exit System may hold crossings that were not stamped"


def _may_interrupt(case: Case, crossing: Crossing, entered: date, left: date) -> bool:
    if crossing.date:
        return entered <= crossing.date <= left
    if crossing.area is None or crossing.direction is None:
        return True
    # Undated stamps are accounted for as long as there are trips enough that lack them.
    rivals = [each for each in case.unplaced_crossings if each.direction in (crossing.direction, None)]
    return len(rivals) > sum(trip.lacks == crossing.direction for trip in case.home_trips)

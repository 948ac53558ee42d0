"""One holder's stays in an area and absences from it, with the days counted as citizenship and tax forms ask.

Where a stamp is lacking, a stay is counted at its longest and an absence at its shortest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal

from ..lexicon import stamps_entries_only
from ..readings import Direction
from .crossings import Crossing
from .days import days_between
from .deduction import completed, trips_of
from .trips import JOURNEY, Trip

Kind = Literal["stay", "absence"]

_NO_DEPARTURE = "No stamp shows when the absence began."
_NO_RETURN = "No stamp shows a return."


@dataclass(frozen=True)
class Passage:
    """An arrival or a departure."""

    stamped: date | None = None
    bound: date | None = None
    """With no stamp: the earliest day of an arrival, or the latest of a departure, by another country's stamp."""
    note: str | None = None

    @property
    def day(self) -> date | None:
        return self.stamped or self.bound


@dataclass(frozen=True)
class Spell:
    kind: Kind
    start: Passage
    end: Passage
    days: frozenset[date] | None
    """Those within the period, travel days included. None where nothing bounds an end."""
    exact: bool
    countries: tuple[str, ...]
    """Whose stamps it has."""
    notes: tuple[str, ...]

    @property
    def full_days(self) -> frozenset[date] | None:
        """Without the travel days."""
        return self.days and self.days - {self.start.day, self.end.day}


@dataclass(frozen=True)
class Total:
    days: int
    full_days: int


@dataclass(frozen=True)
class History:
    first: date
    last: date
    spells: tuple[Spell, ...]

    def total(self, kind: Kind) -> Total:
        """A day that two spells share counts once."""
        spells = [spell for spell in self.spells if spell.kind == kind]
        return Total(
            days=len({day for spell in spells for day in spell.days or ()}),
            full_days=len({day for spell in spells for day in spell.full_days or ()}),
        )

    @property
    def is_exact(self) -> bool:
        """Whether stamps give every day of the period."""
        exact_days = {day for spell in self.spells if spell.exact for day in spell.days or ()}
        return len(exact_days) == (self.last - self.first).days + 1

    @property
    def unknown_days(self) -> int:
        """The days of the period that no spell counts."""
        return (self.last - self.first).days + 1 - len({day for spell in self.spells for day in spell.days or ()})


def history_of(
    crossings: Sequence[Crossing], area: str, first: date | None = None, last: date | None = None
) -> History | None:
    """The period defaults to that of the stamps. None if no stamp has a date."""
    dates = [crossing.date for crossing in crossings if crossing.date]
    if not dates:
        return None
    first = first or min(*dates, last or date.max)
    last = last or max(*dates, first)
    abroad = [crossing for crossing in completed(crossings) if crossing.abroad and crossing.date]
    trips = [trip for trip in trips_of(crossings) if trip.area == area]
    # Of one day's stamps, an entry is the nearest to a departure from here, and an exit the nearest to an arrival.
    abroad.sort(key=lambda crossing: (crossing.date, crossing.direction != "entry", crossing.country or ""))
    return History(first, last, tuple(_Ledger(area, trips, abroad, first, last).spells()))


@dataclass(frozen=True)
class _Ledger:
    area: str
    trips: Sequence[Trip]
    abroad: Sequence[Crossing]
    first: date
    last: date

    def spells(self) -> Iterator[Spell]:
        for before, after in zip([None, *self.trips], [*self.trips, None], strict=True):
            if absence := self._absence(before, after):
                yield absence
            if after and (stay := self._stay(after)):
                yield stay

    def _stay(self, trip: Trip) -> Spell | None:
        arrival, departure = self._arrival(trip), self._departure(trip)
        earliest, latest = trip.widest_span
        notes = []
        if earliest == date.min or latest == date.max:
            notes.append(f"It is counted to the {'start' if earliest == date.min else 'end'} of the period.")
        if interrupted := not trip.lacks and trip.seen_elsewhere:
            notes.append(f"A foreign stamp of {trip.seen_elsewhere[0]} shows an unstamped absence in between.")
        if trip.deduced and not trip.lacks:
            notes.append("A stamp was only partly read, and is placed by the stamps around it.")
        is_counted = (arrival.day or earliest == date.min) and (departure.day or latest == date.max)
        return self._spell(
            "stay",
            arrival,
            departure,
            within=(earliest, latest),
            counted=(earliest, latest) if is_counted else None,
            exact=not (trip.lacks or interrupted),
            countries=[trip.entry_country, trip.exit_country],
            notes=notes,
        )

    def _absence(self, before: Trip | None, after: Trip | None) -> Spell | None:
        if (before and before.widest_span[1] == date.max) or (after and after.widest_span[0] == date.min):
            return None
        earliest = (before.left or before.entered if before else None) or date.min
        latest = (after.entered or after.left if after else None) or date.max
        start = self._departure(before) if before else self._edge("entry", latest)
        end = self._arrival(after) if after else self._edge("exit", earliest)
        stamps = [crossing for crossing in self.abroad if _lies_within(crossing, start, end, earliest, latest)]
        exact = bool(start.stamped and end.stamped)
        return self._spell(
            "absence",
            start,
            end,
            within=(earliest, latest),
            counted=(start.day, end.day) if start.day and end.day else None,
            exact=exact,
            countries=[crossing.country for crossing in stamps],
            notes=[] if exact else list(_unaccounted(stamps, end.day)),
        )

    def _spell(
        self,
        kind: Kind,
        start: Passage,
        end: Passage,
        *,
        within: tuple[date, date],
        counted: tuple[date, date] | None,
        exact: bool,
        countries: Sequence[str | None],
        notes: Sequence[str],
    ) -> Spell | None:
        """None if it surely lies outside the period."""
        if within[1] < self.first or within[0] > self.last:
            return None
        days = counted and frozenset(days_between(max(counted[0], self.first), min(counted[1], self.last)))
        is_cut = counted and any(day and not self.first <= day <= self.last for day in (start.day, end.day))
        all_notes = [start.note, end.note, *notes, "Only its days within the period count." if is_cut else None]
        named = tuple(dict.fromkeys(filter(None, countries)))
        return Spell(kind, start, end, days, exact, named, tuple(filter(None, all_notes)))

    def _arrival(self, trip: Trip) -> Passage:
        if trip.entered:
            return Passage(trip.entered)
        cause = "The entry stamp's date was not read" if trip.has_undated_stamp else "No entry stamp was found"
        if not trip.seen_elsewhere:
            return Passage(note=f"{cause}.")
        day = trip.seen_elsewhere[-1]
        return Passage(bound=day, note=f"{cause}: the {self._stamp_on(day, -1)} bounds the arrival.")

    def _departure(self, trip: Trip) -> Passage:
        if trip.left:
            return Passage(trip.left)
        cause = "The exit stamp's date was not read" if trip.has_undated_stamp else "No exit stamp was found"
        if stamps_entries_only(self.area):
            cause = f"{self.area} stamps no exits"
        if not trip.seen_elsewhere:
            return Passage(note=f"{cause}, and no foreign stamp bounds the departure.")
        day = trip.seen_elsewhere[0]
        return Passage(bound=day, note=f"{cause}: the {self._stamp_on(day, 0)} bounds the departure.")

    def _edge(self, direction: Direction, limit: date) -> Passage:
        """The open end of the absence before the first stay, or after the last: the farthest foreign stamp."""
        days = [crossing.date for crossing in self.abroad if crossing.date]
        if direction == "entry":
            return Passage(bound=min((day for day in days if day <= limit), default=None), note=_NO_DEPARTURE)
        return Passage(bound=max((day for day in days if day >= limit), default=None), note=_NO_RETURN)

    def _stamp_on(self, day: date, which: int) -> str:
        stamp = [crossing for crossing in self.abroad if crossing.date == day][which]
        return f"{stamp.country or 'foreign'} {stamp.direction or 'stamp'} of {day}"


def _lies_within(crossing: Crossing, start: Passage, end: Passage, earliest: date, latest: date) -> bool:
    """A foreign exit on the day of departure belongs to an earlier absence, and an entry on return to a later."""
    first, last = start.day or earliest, end.day or latest
    if not (crossing.date and first <= crossing.date <= last):
        return False
    return first == last or (crossing.date, crossing.direction) not in ((start.stamped, "exit"), (end.stamped, "entry"))


def _unaccounted(stamps: Sequence[Crossing], until: date | None) -> Iterator[str]:
    """Gates let residents in without a stamp, so what looks like one absence may be several."""
    days = sorted({day for day in (*(stamp.date for stamp in stamps), until) if day})
    for day, following in pairwise(days):
        if following - day > JOURNEY and all(stamp.direction == "exit" for stamp in stamps if stamp.date == day):
            yield f"No stamp places the holder from {day} to {following}, so an unstamped return may lie between."

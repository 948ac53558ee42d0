"""A case's trips along time, and the days of the last 180 against the limit. Places are percentages of the drawing."""

import datetime
from dataclasses import dataclass

import numpy as np

from stampwise.findings.case import Case
from stampwise.findings.presence import stays
from stampwise.store.cases import StoredCase
from stampwise.store.history import crossings_in
from stampwise.travel import Trip
from stampwise.travel.days import LIMIT, WINDOW

MARGIN_DAYS = 30
MOST_TICKS = 9
_MONTHS_BETWEEN_TICKS = (1, 3, 6, 12, 24, 60, 120, 600)


@dataclass(frozen=True)
class Span:
    left: float
    width: float


@dataclass(frozen=True)
class Count:
    """The days of the last 180, on each day."""

    points: str
    peak: int
    peak_on: datetime.date


@dataclass(frozen=True)
class Timeline:
    area: str
    trips: list[tuple[Trip, Span]]
    exemptions: list[Span]
    ticks: list[tuple[str, float]]
    sure: Count | None
    possible: Count | None
    """With the days that are in doubt, if there are any. Outside the Schengen area nothing is counted."""
    limit: float


@dataclass(frozen=True)
class _Axis:
    first: int
    last: int
    """As ordinals."""

    def place(self, day: datetime.date) -> float:
        return round(min(max((day.toordinal() - self.first) / (self.last - self.first), 0), 1) * 100, 2)

    def span(self, first: datetime.date, last: datetime.date) -> Span:
        return Span(self.place(first), round(self.place(last) - self.place(first), 2))

    def ticks(self) -> list[tuple[str, float]]:
        start, end = (datetime.date.fromordinal(day) for day in (self.first, self.last))
        months = range(start.year * 12 + start.month, end.year * 12 + end.month)
        step = next((step for step in _MONTHS_BETWEEN_TICKS if len(months) <= step * MOST_TICKS), len(months))
        days = [datetime.date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
        return [(f"{day:%Y}" if step >= 12 else f"{day:%b %Y}", self.place(day)) for day in days]

    def counts(self, present: set[datetime.date]) -> list[int]:
        days = np.zeros(self.last - self.first + 1, int)
        days[[day.toordinal() - self.first for day in present]] = 1
        return list(np.convolve(days, np.ones(WINDOW, int))[: len(days)].tolist())


def timeline_of(stored: StoredCase) -> Timeline | None:
    if not stored.trips:
        return None
    booklets = [booklet.for_rules() for booklet in stored.booklets]
    case = Case(
        booklets, stored.home, stored.exemptions, proved_crossings=crossings_in(stored.corrections, stored.home)
    )
    counted = [] if stored.home else stays(case)
    sure, possible = ({day for stay in counted for day in getattr(stay, which)} for which in ("sure", "possible"))
    ends = [[day for day in (trip.entered, trip.left) if day] for trip in stored.trips]
    days = [*possible, *(day for known in ends for day in known)]
    axis = _Axis(min(days).toordinal() - MARGIN_DAYS, max(days).toordinal() + MARGIN_DAYS)
    counts = axis.counts(sure), axis.counts(possible)
    top = max(LIMIT * 1.25, max(counts[1]) * 1.05)
    return Timeline(
        area=case.home_area,
        trips=[(trip, axis.span(known[0], known[-1])) for trip, known in zip(stored.trips, ends, strict=True)],
        exemptions=[span for period in case.exemptions.periods if (span := axis.span(*period)).width],
        ticks=axis.ticks(),
        sure=_count(counts[0], axis, top) if sure else None,
        possible=_count(counts[1], axis, top) if possible != sure else None,
        limit=round(100 - LIMIT / top * 100, 1),
    )


def _count(counts: list[int], axis: _Axis, top: float) -> Count:
    """The count runs straight between the days on which its slope changes, so only those are drawn."""
    last = len(counts) - 1
    bends = [0, *(np.flatnonzero(np.diff(counts, 2)) + 1).tolist(), last]
    points = " ".join(f"{day / last * 100:.2f},{100 - counts[day] / top * 100:.1f}" for day in bends)
    peak = max(counts)
    return Count(f"0,100 {points} 100,100", peak, datetime.date.fromordinal(axis.first + counts.index(peak)))

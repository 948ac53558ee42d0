"""Rules about journeys to the home area."""

from collections.abc import Iterator

from ..readings import Direction
from ..report import Region
from ..travel import Breach, Trip, breaches, crossing_of
from ..travel.days import LIMIT, WINDOW
from ..travel.schengen import ROLLING_WINDOW_BEGAN
from .case import Case
from .finding import Finding
from .intake import ownership_doubt
from .presence import Stay, has_open_end, stays


def overstay(case: Case) -> Iterator[Finding]:
    """A breach by the sure days is an overstay. One that needs the doubtful days too is only possible."""
    if case.home:  # The limit is the Schengen area's.
        return
    all_stays = stays(case)
    sure = breaches(day for stay in all_stays for day in stay.sure)
    for breach in sure:
        message = f"The holder was over the limit {_period(breach)}, with {_count(breach)}."
        evidence = _evidence([stay for stay in _counted(all_stays, breach) if stay.sure])
        yield Finding.of("overstay", message, evidence, about=breach.last)
    for breach in breaches(day for stay in all_stays for day in stay.possible):
        if not any(other.first <= breach.last and breach.first <= other.last for other in sure):
            counted = _counted(all_stays, breach)
            doubts = "; ".join(dict.fromkeys(stay.doubt for stay in counted if stay.doubt))
            message = f"The holder may have been over the limit {_period(breach)}, with up to {_count(breach)}"
            message += f", but {doubts}." if doubts else "."
            yield Finding.of("possible-overstay", message, _evidence(counted), about=breach.last)


def entry_refused(case: Case) -> Iterator[Finding]:
    if ownership_doubt(case):
        return
    for page, report in case.pages.items():
        refusals = [crossing_of(stamp, page, case.home) for stamp in report.stamps if stamp.kind == "refused"]
        if refusals := [refusal for refusal in refusals if refusal.area == case.home_area]:
            days = " and ".join(str(refusal.date) for refusal in refusals if refusal.date)
            message = f"A crossed-out stamp shows that entry was refused{f' on {days}' if days else ''}."
            yield Finding.of("entry-refused", message, [refusal.region for refusal in refusals], about=page)


def missing_entry(case: Case) -> Iterator[Finding]:
    for trip in _lacking(case, "entry"):
        message = f"No entry stamp was found for the exit on {trip.left}."
        if trip.entered_after:
            message += f" An earlier stamp shows that the holder was outside on {trip.entered_after}."
        yield Finding.of("missing-entry", message, trip.evidence, about=trip.left)


def missing_exit(case: Case) -> Iterator[Finding]:
    for trip in _lacking(case, "exit"):
        message = f"No exit stamp was found for the entry on {trip.entered}."
        if trip.left_by:
            message += f" A later stamp shows that the holder had left by {trip.left_by}."
        yield Finding.of("missing-exit", message, trip.evidence, about=trip.entered)


def _lacking(case: Case, end: Direction) -> list[Trip]:
    return [
        trip
        for trip in case.home_trips
        if trip.lacks == end and not trip.has_undated_stamp and has_open_end(case, trip)
    ]


def _counted(all_stays: list[Stay], breach: Breach) -> list[Stay]:
    return [stay for stay in all_stays if breach.counts_any(stay.possible)]


def _evidence(counted: list[Stay]) -> list[Region]:
    return [region for stay in counted for region in stay.trip.evidence]


def _period(breach: Breach) -> str:
    return f"on {breach.first}" if breach.first == breach.last else f"from {breach.first} to {breach.last}"


def _count(breach: Breach) -> str:
    if breach.last < ROLLING_WINDOW_BEGAN:
        return f"{breach.most_days} days in the Schengen area where three months were allowed"
    return f"{breach.most_days} days in the Schengen area within {WINDOW}, where {LIMIT} are allowed"

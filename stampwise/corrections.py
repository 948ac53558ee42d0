"""What an auditor can correct, and how that is laid over a page's readings.

A correction names a page and a box, not a reading. Other models draw a slightly different box, and it still applies.
"""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias, TypedDict, TypeVar

from msgspec import Struct

from .geometry import Box
from .mrz import Zone, parse_mrz
from .mrz.countries import COUNTRIES
from .printed.expected import with_print
from .readings import CONFIRMED, Category, Direction, Kind, Mode, Stamp
from .report import NO_PAGE, PageReport
from .travel import Crossing, Exemption, crossing_of
from .travel.schengen import MEMBER_SINCE, is_member
from .typed import check_year

SAME_PLACE = 0.5
"""The least overlap, as intersection over union, of two boxes around one thing."""
LONGEST_TEXT = 200

T = TypeVar("T")
Boxed = TypeVar("Boxed", Stamp, Zone)


class StampValues(TypedDict, total=False):
    """A value that is left out stays as it was. A null says that the stamp does not show it."""

    kind: Kind
    country: str | None
    direction: Direction | None
    date: datetime.date | None
    mode: Mode | None
    place: str | None
    code: str | None
    authenticity: Literal["ink", "copy"]


class _Correction(Struct, frozen=True, forbid_unknown_fields=True, tag_field="type"):
    """Making or decoding one with a value that cannot be right raises ValueError."""


class EditedStamp(_Correction, frozen=True, tag="stamp"):
    """Values for a stamp that was found."""

    page: int
    box: Box
    values: StampValues

    def __post_init__(self) -> None:
        _check_values(self.values)


class DrawnStamp(_Correction, frozen=True, tag="drawn-stamp"):
    """A stamp that was missed."""

    page: int
    box: Box
    values: StampValues

    def __post_init__(self) -> None:
        _check_values(self.values)


class TypedZone(_Correction, frozen=True, tag="mrz"):
    """The lines of an MRZ as they are printed, wrong check digits included."""

    page: int
    box: Box
    lines: tuple[str, ...]

    def __post_init__(self) -> None:
        parse_mrz("\n".join(self.lines))


class Dismissal(_Correction, frozen=True, tag="dismissal"):
    """What was found there is no such thing."""

    page: int
    box: Box
    what: Literal["stamp", "mrz", "portrait"] = "stamp"


class ProvedCrossing(_Correction, frozen=True, tag="crossing"):
    """A crossing without a stamp, which a ticket or another record proves."""

    date: datetime.date
    direction: Direction
    country: str
    proof: str

    def __post_init__(self) -> None:
        _check_values({"date": self.date, "country": self.country})
        _check_text(self.proof)

    def as_crossing(self, home: str | None) -> Crossing:
        stamp = Stamp(Box(0, 0, 0, 0), country=self.country, direction=self.direction, date=self.date)
        return replace(crossing_of(stamp, NO_PAGE.page, home), region=NO_PAGE)


class ExemptPeriod(_Correction, frozen=True, tag="exemption"):
    """Days that do not count, both ends included. With no last day, it goes on."""

    first: datetime.date
    last: datetime.date | None
    reason: str

    def __post_init__(self) -> None:
        _check_day(self.first)
        _check_day(self.last)
        _check_text(self.reason)
        if self.last and self.last < self.first:
            raise ValueError("The last day is before the first day.")

    def as_exemption(self) -> Exemption:
        return Exemption(self.first, self.last, self.reason)


PageCorrection: TypeAlias = EditedStamp | DrawnStamp | TypedZone | Dismissal
Correction: TypeAlias = PageCorrection | ProvedCrossing | ExemptPeriod


def corrected(report: PageReport, corrections: Iterable[PageCorrection]) -> tuple[PageReport, dict[Box, StampValues]]:
    """The page after its corrections, oldest first, and the values that auditors gave each of its stamps."""
    given: dict[Box, StampValues] = {}
    for correction in corrections:
        match correction:
            case EditedStamp() | DrawnStamp():
                stamp = _meant_stamp(report, correction)
                given[stamp.box] = given.get(stamp.box, {}) | correction.values
                report = replace(report, stamps=_swapped(report.stamps, stamp, with_values(stamp, correction.values)))
            case TypedZone(box=box, lines=lines):
                report = _with_zone(report, box, lines)
            case Dismissal(what="mrz", box=box):
                report = _with_zone(report, box, None)
            case Dismissal(what="portrait", box=box):
                if report.portrait and report.portrait.box.overlap(box) >= SAME_PLACE:
                    report = replace(report, portrait=None)
            case Dismissal(box=box):
                if false := found_at(box, report.stamps):
                    given.pop(false.box, None)
                    report = replace(report, stamps=_swapped(report.stamps, false, None))
    return report, given


def with_values(stamp: Stamp, values: StampValues) -> Stamp:
    edited = replace(stamp, **values)
    if "authenticity" in values:
        edited = replace(edited, authenticity_reason=CONFIRMED, sticker=False)
    return replace(edited, category=_category(edited, stamp))


def found_at(box: Box, things: Iterable[Boxed]) -> Boxed | None:
    nearest = max(things, key=lambda thing: thing.box.overlap(box), default=None)
    return nearest if nearest and nearest.box.overlap(box) >= SAME_PLACE else None


def check_place(report: PageReport, correction: PageCorrection) -> None:
    """Raises ValueError unless the page, as it stands, has what the correction is about."""
    box = correction.box
    if not (0 <= box.left < box.right <= (report.width or 0) and 0 <= box.top < box.bottom <= (report.height or 0)):
        raise ValueError("The box is empty, or does not lie on the page.")
    if isinstance(correction, EditedStamp | Dismissal):
        what = correction.what if isinstance(correction, Dismissal) else "stamp"
        boxes = {
            "stamp": [stamp.box for stamp in report.stamps],
            "mrz": [zone.box for zone in report.zones],
            "portrait": [report.portrait.box] if report.portrait else [],
        }
        if box not in boxes[what]:
            raise ValueError(f"The page has no {what.replace('mrz', 'MRZ')} with this box.")


def _meant_stamp(report: PageReport, correction: EditedStamp | DrawnStamp) -> Stamp:
    """A later model may lose the stamp that was edited, or find the one that was drawn."""
    stamps = report.stamps
    if isinstance(correction, DrawnStamp):  # Stamps overlap, so the place alone does not show that it was found.
        stamps = tuple(each for each in stamps if each.box == correction.box or _agrees(each, correction.values))
    return found_at(correction.box, stamps) or Stamp(correction.box)


def _agrees(stamp: Stamp, values: Mapping[str, object]) -> bool:
    return all(getattr(stamp, name) in (None, values.get(name)) for name in ("country", "direction", "date"))


def _category(stamp: Stamp, before: Stamp) -> Category | None:
    """As the readers give it: for the Schengen area."""
    if (stamp.country, stamp.direction, stamp.date) == (before.country, before.direction, before.date):
        return before.category
    if stamp.country and stamp.date:
        return stamp.direction if is_member(stamp.country, stamp.date) else "foreign"
    if stamp.country and stamp.country != before.country:
        return stamp.direction if stamp.country in MEMBER_SINCE else "foreign"
    return stamp.direction if before.category in ("entry", "exit") else before.category


def _with_zone(report: PageReport, box: Box, lines: Sequence[str] | None) -> PageReport:
    """With no lines, the zone goes. The main zone is one that can be read, and a data page's before a visa's."""
    old = found_at(box, report.zones)
    new = Zone.from_lines(lines, box=old.box if old else box, certain=True) if lines else None
    if new and old:
        new = with_print(replace(new, frame=old.frame), old.printed)
    zones = sorted(_swapped(report.zones, old, new), key=lambda zone: (not zone.lines, zone.is_visa))
    return replace(report, mrz=next(iter(zones), None), other_zones=tuple(zones[1:]))


def _swapped(things: Sequence[T], old: T | None, new: T | None) -> tuple[T, ...]:
    """`new` takes the place of `old`, or comes last if that is not there."""
    at = things.index(old) if old in things else len(things)
    return (*things[:at], *([new] if new else []), *things[at + 1 :])


def _check_values(values: StampValues) -> None:
    if not values:
        raise ValueError("Give at least one value.")
    if (country := values.get("country")) is not None and country not in COUNTRIES:
        raise ValueError("A country is a three-letter code, such as FRA.")
    _check_day(values.get("date"))
    for text in (values.get("place"), values.get("code")):
        if text is not None:
            _check_text(text)


def _check_day(day: datetime.date | None) -> None:
    if day:
        check_year(day.year)


def _check_text(text: str) -> None:
    if not (text.strip() and text.isprintable() and len(text) <= LONGEST_TEXT):
        raise ValueError(f"A text has 1 to {LONGEST_TEXT} visible characters, on one line.")

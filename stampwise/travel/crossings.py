"""What a stamp says about a border: whose it is, which way it was crossed, and when."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..readings import Direction, Stamp
from ..report import PageReport, Region
from . import schengen


@dataclass(frozen=True)
class Crossing:
    """A value that was not read is None. `area` is `Schengen` or a country's code."""

    area: str | None
    abroad: bool
    """It is known not to be the home area's border, even if its country is not known."""
    direction: Direction | None
    date: datetime.date | None
    country: str | None
    region: Region
    deduced: bool = False
    """Its area or direction was not read, and is likely but not proved."""

    @property
    def is_read(self) -> bool:
        return None not in (self.area, self.direction, self.date)


def home_area(home: str | None) -> str:
    return home or schengen.AREA


def crossings_on(pages: Mapping[int, PageReport], home: str | None) -> list[Crossing]:
    """Refused and annulled stamps are no crossings, and neither are visas."""
    return [
        crossing_of(stamp, page, home)
        for page, report in pages.items()
        for stamp in report.stamps
        if stamp.kind == "crossing"
    ]


def crossing_of(stamp: Stamp, page: int, home: str | None = None) -> Crossing:
    """`home` is a country's code, or None for the Schengen area."""
    area = stamp.country if home else _area_around_schengen(stamp)
    abroad = area != home_area(home) if area else _is_surely_foreign(stamp, home)
    return Crossing(area, abroad, _direction(stamp), stamp.date, stamp.country, Region(page, stamp.box))


def seen_from(stamp: Stamp, home: str | None) -> Stamp:
    """The readers give categories for the Schengen area. This gives them for another home."""
    if home is None:
        return stamp
    if stamp.country == home:
        return replace(stamp, category=_direction(stamp))
    return replace(stamp, category="foreign" if stamp.country or _is_surely_foreign(stamp, home) else None)


def _direction(stamp: Stamp) -> Direction | None:
    return stamp.direction or (stamp.category if stamp.category != "foreign" else None)


def _area_around_schengen(stamp: Stamp) -> str | None:
    if stamp.country and stamp.date:
        # The design proves nothing: several countries used it for years before they joined.
        return schengen.AREA if schengen.is_member(stamp.country, stamp.date) else stamp.country
    if stamp.category in ("entry", "exit"):
        return schengen.AREA
    return stamp.country if stamp.category == "foreign" or stamp.country not in schengen.MEMBER_SINCE else None


def _is_surely_foreign(stamp: Stamp, home: str | None) -> bool:
    """Without its country, a stamp's category still says on which side of the Schengen border it was made."""
    if stamp.category in ("entry", "exit"):
        return home is not None and home not in schengen.MEMBER_SINCE
    return stamp.category == "foreign" and (home is None or schengen.is_member(home, stamp.date or datetime.date.min))

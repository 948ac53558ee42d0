"""What a stamp says about a border: whose it is, which way it was crossed, and when."""

import datetime
from dataclasses import dataclass, replace

from ..readings import Direction, Stamp
from ..report import Region
from . import schengen

# These stamp nobody out, so an entry without an exit is normal.
ENTRY_ONLY = frozenset({"CAN", "GBR", "IRL", "MEX", "NZL", "SLV", "USA"})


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

    @property
    def is_read(self) -> bool:
        return None not in (self.area, self.direction, self.date)


def home_area(home: str | None) -> str:
    return home or schengen.AREA


def crossing_of(stamp: Stamp, page: int, home: str | None = None) -> Crossing:
    """`home` is a country's code, or None for the Schengen area."""
    area = stamp.country if home else _area_around_schengen(stamp)
    abroad = area != home_area(home) if area else home is None and stamp.category == "foreign"
    direction = stamp.direction or (stamp.category if stamp.category != "foreign" else None)
    return Crossing(area, abroad, direction, stamp.date, stamp.country, Region(page, stamp.box))


def seen_from(stamp: Stamp, home: str | None) -> Stamp:
    """The readers give categories for the Schengen area. This gives them for another home."""
    if home is None:
        return stamp
    if stamp.country is None:
        return replace(stamp, category=None)
    return replace(stamp, category=stamp.direction if stamp.country == home else "foreign")


def _area_around_schengen(stamp: Stamp) -> str | None:
    if stamp.country and stamp.date:
        # The design proves nothing: several countries used it for years before they joined.
        return schengen.AREA if schengen.is_member(stamp.country, stamp.date) else stamp.country
    if stamp.category in ("entry", "exit"):
        return schengen.AREA
    return stamp.country if stamp.category == "foreign" or stamp.country not in schengen.MEMBER_SINCE else None

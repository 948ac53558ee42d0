"""All that is known about one page."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec

from .geometry import Box, Frame
from .mrz import Zone
from .readings import Portrait, Stamp


@dataclass(frozen=True)
class PageReport:
    """A file or page that cannot be read has an `error` and no readings. Pages count from 1."""

    file: str
    page: int | None = None
    width: int | None = None
    height: int | None = None
    error: str | None = None
    mrz: Zone | None = None
    portrait: Portrait | None = None
    stamps: tuple[Stamp, ...] = ()
    other_zones: tuple[Zone, ...] = ()
    """Beside `mrz`, such as the second visa of a spread."""

    @property
    def zones(self) -> tuple[Zone, ...]:
        return (self.mrz, *self.other_zones) if self.mrz else ()

    def as_dict(self) -> dict[str, Any]:
        """The report in JSON's types, as `inspect --json` and `export` print it."""
        stamps = tuple(replace(stamp, frame=stamp.frame and _rounded(stamp.frame)) for stamp in self.stamps)
        report: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(replace(self, stamps=stamps)))
        for stamp in report["stamps"]:
            del stamp["signature"], stamp["fingerprint"]
        for zone in filter(None, [report["mrz"], *report["other_zones"]]):
            del zone["frame"]
        return report


@dataclass(frozen=True)
class Region:
    """A place in a case: a box on the page with this id, or the whole page."""

    page: int
    box: Box | None = None


NO_PAGE = Region(0)
"""Stands for evidence that is on no page, such as a ticket."""


def _rounded(frame: Frame) -> Frame:
    """To a tenth of a pixel and a thousandth of a radian."""
    return Frame._make(round(value, digits) for value, digits in zip(frame, (1, 1, 1, 1, 3), strict=True))

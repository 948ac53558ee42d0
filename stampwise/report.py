"""All that is known about one page."""

from dataclasses import dataclass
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

    def as_dict(self) -> dict[str, Any]:
        """The report in JSON's types, as `inspect --json` and `export` print it."""
        report: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        for stamp, printed in zip(self.stamps, report["stamps"], strict=True):
            del printed["signature"]
            printed["frame"] = stamp.frame and _rounded(stamp.frame)
        return report


@dataclass(frozen=True)
class Region:
    """A place in a case: a box on the page with this id, or the whole page."""

    page: int
    box: Box | None = None


def _rounded(frame: Frame) -> list[float]:
    """To a tenth of a pixel and a thousandth of a radian."""
    *lengths, angle = frame
    return [*(round(length, 1) for length in lengths), round(angle, 3)]

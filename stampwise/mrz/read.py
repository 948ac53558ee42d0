"""Reads the machine readable zones of a page, looking again until each is certain or proves not to be."""

import math
from dataclasses import replace
from itertools import count

import numpy as np

from ..geometry import Box, Frame, Image
from ..readings import ZoneRegion
from .grid import Row, find_rows
from .parse import Zone
from .strip import WIDEST, Line, Strip, leaves_the_page, read_rows

_MOST_REGIONS = 4
_MOST_LOOKS = 3
"""And one more, if the last is the first to show a failing check."""
_SURELY_A_ZONE = 0.8
_SMALLEST_PITCH = 6


def _better_region(region: ZoneRegion, strip: Strip, rows: list[Row]) -> ZoneRegion:
    """Aim at the longest row, whose pitch and angle are exact. With none, the pitch was probably too small."""
    if not rows:
        return replace(region, pitch=region.pitch * 1.4)
    row = max(rows, key=lambda row: row.length)
    start, end = np.array(strip.on_page(row.at(np.array([0, row.length - 1]))))
    pitch = math.dist(start, end) / (row.length - 1)
    x, y = (start + end) / 2
    return replace(
        region, frame=Frame(x, y, (WIDEST + 6) * pitch, 7 * pitch, math.atan2(*(end - start)[::-1])), pitch=pitch
    )


def _why_unreadable(image: Image, region: ZoneRegion) -> str:
    rows = find_rows((strip := Strip.of(image, region)).pixels)
    if region.pitch < _SMALLEST_PITCH:
        return "Its characters are too small. Scan it at a higher resolution."
    if any(leaves_the_page(image, strip, Line(row, range(row.length))) for row in rows):
        return "It runs off the edge of the image."
    if len(rows) == 1:
        return "Only one line shows. The rest is covered, or it is a one-line zone, which is not supported."
    return "It is blurred, or hidden by glare or by something printed over it."


def agreed_zone(readings: list[tuple[float, Zone]]) -> Zone:
    """The most legible of several looks. A failing check is an accusation, so it takes two, and all must agree."""
    zone = max(readings, key=lambda reading: reading[0] + 0.02 * reading[1].valid)[1]
    agreed = len(readings) > 1 and all(other.lines == zone.lines for _, other in readings)
    return zone if agreed else replace(zone, certain=False)


def _read_region(image: Image, region: ZoneRegion) -> Zone | None:
    readings, aim = [], region
    for look in count(1):
        strip = Strip.of(image, aim)
        rows = find_rows(strip.pixels)
        if reading := read_rows(image, strip, rows):
            readings.append(reading)
            if reading[1].certain and reading[1].valid:
                return reading[1]
        to_confirm = reading and reading[1].certain
        if len(readings) > 1 or (look >= _MOST_LOOKS and not to_confirm):
            break
        aim = _better_region(aim, strip, rows)
    if readings:
        return agreed_zone(readings)
    if region.score > _SURELY_A_ZONE and region.frame.width > 24 * region.pitch:
        return Zone(box=Box.around(region.frame.corners, image), reason=_why_unreadable(image, region))
    return None


def read_zones(image: Image, regions: tuple[ZoneRegion, ...]) -> tuple[Zone, ...]:
    """The main one first: a legible one before an illegible one, and the document's own before a visa's."""
    found = [zone for region in regions[:_MOST_REGIONS] if (zone := _read_region(image, region))]
    kept: list[Zone] = []
    for zone in sorted(found, key=lambda zone: (not zone.lines, zone.is_visa, not zone.certain)):
        # Glare can part one zone into two regions, and both are then read as the whole.
        if all(2 * zone.box.shared_area(other.box) < min(zone.box.area, other.box.area) for other in kept):
            kept.append(zone)
    return tuple(kept)

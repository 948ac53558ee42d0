"""When a file's stated resolution is exact enough to measure a stamp by."""

import math

from ..mrz import Zone

_PITCHES_AN_INCH = 10  # ICAO 9303
_FRAME_MARGIN = 0.4  # in pitches, beyond the cells of a line's characters
_PITCH_TOLERANCE = 0.015
_GLASS_INCHES = ((8.27, 11.69), (8.5, 11), (8.5, 11.69))
_SCANNERS_DPI = (100, 150, 200, 240, 300, 400, 600, 1200)
_SAME = 0.005


def zone_confirms(dpi: float, zone: Zone, zone_dpi: float | None) -> bool:
    """Whether the booklet's data page states the same resolution, and its characters are spaced as that demands.

    They are not on a photograph, a resized scan or a reduced photocopy.
    """
    if not (zone.frame and zone.lines and zone_dpi and math.isclose(dpi, zone_dpi, rel_tol=_SAME)):
        return False
    pitch = zone.frame.width / (len(zone.lines[0]) + _FRAME_MARGIN)
    return math.isclose(pitch * _PITCHES_AN_INCH, dpi, rel_tol=_PITCH_TOLERANCE)


def fills_a_flatbed(dpi: float, width: int, height: int) -> bool:
    """Whether it is a scanner's resolution, and the image an A4 or Letter sheet at it."""
    short, long = sorted((width / dpi, height / dpi))
    return any(math.isclose(dpi, usual, rel_tol=_SAME) for usual in _SCANNERS_DPI) and any(
        math.isclose(short, across, rel_tol=_SAME) and math.isclose(long, down, rel_tol=_SAME)
        for across, down in _GLASS_INCHES
    )

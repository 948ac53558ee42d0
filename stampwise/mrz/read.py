"""Reads the machine readable zone of a page."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from .. import networks
from ..crops import cut
from ..geometry import Box, Frame, Image
from ..networks import Floats
from ..networks.vocabulary import GLYPH_PITCH
from ..readings import ZoneRegion
from .decode import decode
from .grid import Row, find_rows
from .layouts import LAYOUTS
from .parse import Zone

_SHAPES = sorted({(layout.height, layout.width) for layout in LAYOUTS.values()})
_WIDEST = max(width for _, width in _SHAPES)
_MOST_REGIONS = 3
_LEAST_PROBABILITY = 1e-7
_LEAST_LEGIBLE = 0.6
"""Below this mean probability of its characters, a zone counts as unreadable."""
_SURELY_A_ZONE = 0.8


@dataclass(frozen=True)
class _Line:
    """The columns of a row that one line of the zone takes, in reading order."""

    row: Row
    columns: range


def _likelihoods(images: list[Image]) -> Floats:
    """Logarithms, by image, column and glyph."""
    logits = networks.run("glyph", images)[0][:, :, 0].transpose(0, 2, 1)
    return np.log(networks.softmax(logits) + _LEAST_PROBABILITY)


def _strip(image: Image, region: ZoneRegion, pitch: float) -> tuple[Frame, Image]:
    """The region and plenty around it, since its ends are only roughly known."""
    columns = min(max(round(region.frame.width / pitch), _WIDEST - 6), 2 * _WIDEST) + 16
    rows = min(round(region.frame.height / pitch), 14) + 5
    frame = region.frame._replace(width=columns * pitch, height=rows * pitch)
    strip = cut(image, frame, (columns * GLYPH_PITCH, rows * GLYPH_PITCH))
    return frame, np.asarray(cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY))


def _arrangements(strip: Image, rows: list[Row], way: int) -> Iterator[tuple[float, list[_Line], Floats]]:
    """The merit, lines and likelihoods of each layout that fits the rows, read forwards (1) or upside down (-1)."""
    longest = max(row.length for row in rows)
    widest = min((width for _, width in _SHAPES if width >= longest), default=_WIDEST)
    readings = []
    for row in rows[::way]:
        margin = min(max(widest - row.length, 0), 16) + 2
        columns = range(-margin, row.length + margin)[::way]
        readings.append((row, columns, _likelihoods([row.straightened(strip, columns)])[0]))
    for height, width in _SHAPES:
        for first in range(len(rows) - height + 1):
            chosen = readings[first : first + height]
            if any(len(columns) < width for _, columns, _ in chosen):
                continue
            merit, lines, likelihoods = 0.0, [], []
            for row, columns, likelihood in chosen:
                gain = (likelihood[:, :-1].max(1) - likelihood[:, -1]).clip(-5, 3)  # of a character over none
                totals = np.convolve(gain, np.ones(width), "valid")
                window = slice(start := int(totals.argmax()), start + width)
                merit += float(totals.max())
                lines.append(_Line(row, columns[window]))
                likelihoods.append(likelihood[window])
            yield merit, lines, np.stack(likelihoods)


def _legibility(likelihoods: Floats) -> float:
    return float(np.exp(likelihoods[..., :-1].max(-1)).mean())


def _looked_at_again(strip: Image, lines: list[_Line]) -> Floats:
    """Read with the slant that the lines' starts show, at several heights, trusting the clearest views most."""
    first, last = (line.row.at(np.array([line.columns[0], line.columns[-1]])) for line in (lines[0], lines[-1]))
    along, down = first[1] - first[0], (last - first).mean(0)
    slant = float(np.clip(down @ along / (down @ (-along[1], along[0]) + 1e-6), -0.4, 0.4))
    shapes = [(0, 1), *((slant, stretch) for stretch in (0.85, 1, 1.17))]
    views = np.stack(
        [_likelihoods([line.row.straightened(strip, line.columns, *shape) for line in lines]) for shape in shapes]
    )
    trust = networks.softmax(np.array([_legibility(view) for view in views]) * 60)
    return np.log(np.tensordot(trust, np.exp(views), 1))


def _box(image: Image, frame: Frame, strip: Image, lines: list[_Line]) -> Box:
    ends = np.vstack([line.row.at(np.array([line.columns[0], line.columns[-1]])) for line in lines])
    corners = ends[:, None] + 0.7 * GLYPH_PITCH * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    return Box.around((frame.point(*corner) for corner in corners.reshape(-1, 2) / strip.shape[::-1] - 0.5), image)


def _read_at_pitch(image: Image, region: ZoneRegion, pitch: float) -> tuple[float, Zone] | None:
    frame, strip = _strip(image, region, pitch)
    rows = find_rows(strip)
    for way in (1, -1) if len(rows) > 1 else ():
        best = max(_arrangements(strip, rows, way), key=lambda arrangement: arrangement[0], default=None)
        if best is None or _legibility(best[2]) < _LEAST_LEGIBLE:
            continue
        _, lines, likelihoods = best
        reading = decode(likelihoods)
        if not reading.certain:
            reading = decode(likelihoods := _looked_at_again(strip, lines))
        zone = Zone.from_lines(reading.lines, box=_box(image, frame, strip, lines), certain=reading.certain)
        return _legibility(likelihoods), zone
    return None


def _read_region(image: Image, region: ZoneRegion) -> Zone | None:
    attempts = []
    for share in (1, math.sqrt(0.6), 1 / math.sqrt(0.6)):
        if attempt := _read_at_pitch(image, region, region.pitch * share):
            attempts.append(attempt)
            if attempt[1].certain:
                return attempt[1]
    if attempts:
        return max(attempts, key=lambda attempt: attempt[0] + 0.02 * attempt[1].valid)[1]
    if region.score > _SURELY_A_ZONE and region.frame.width > 24 * region.pitch:
        return Zone(box=Box.around(region.frame.corners, image))
    return None


def read_zone(image: Image, regions: tuple[ZoneRegion, ...]) -> Zone | None:
    """The page's main zone: a legible one before an illegible one, and the document's own before a visa's."""
    zones = [zone for region in regions[:_MOST_REGIONS] if (zone := _read_region(image, region))]
    return max(zones, key=lambda zone: (bool(zone.lines), not zone.is_visa, zone.certain), default=None)

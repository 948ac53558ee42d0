"""Reads the machine readable zones of a page."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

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
_MOST_REGIONS = 4
_MOST_LOOKS = 3
_LEAST_PROBABILITY = 1e-7
_LEAST_LEGIBLE = 0.6
"""Below this mean probability of its characters, a zone counts as unreadable."""
_SURELY_A_ZONE = 0.8
_SMALLEST_PITCH = 6


@dataclass(frozen=True)
class _Line:
    """The columns of a row that one line of the zone takes, in reading order."""

    row: Row
    columns: range

    def ends(self, beyond: float = 0) -> Floats:
        """The first and last characters' centres, or places that many columns further out."""
        reach = beyond * self.columns.step
        return self.row.at(np.array([self.columns[0] - reach, self.columns[-1] + reach]))


def _likelihoods(images: list[Image]) -> Floats:
    """Logarithms, by image, column and glyph."""
    logits = networks.run("glyph", images)[0][:, :, 0].transpose(0, 2, 1)
    return np.asarray(np.log(networks.softmax(logits) + _LEAST_PROBABILITY))


@dataclass(frozen=True)
class _Strip:
    """A region and plenty around it, since its ends are only roughly known: grey, upright, and at GLYPH_PITCH."""

    pixels: Image
    frame: Frame

    @classmethod
    def of(cls, image: Image, region: ZoneRegion) -> Self:
        columns = min(max(round(region.frame.width / region.pitch), _WIDEST - 6), 2 * _WIDEST) + 16
        rows = min(round(region.frame.height / region.pitch), 14) + 5
        frame = region.frame._replace(width=columns * region.pitch, height=rows * region.pitch)
        box = Box.around(frame.corners, image)
        grey = np.asarray(cv2.cvtColor(image[box.window], cv2.COLOR_RGB2GRAY), np.uint8)
        within = frame._replace(x=frame.x - box.left, y=frame.y - box.top)
        return cls(cut(grey, within, (columns * GLYPH_PITCH, rows * GLYPH_PITCH)), frame)

    def on_page(self, points: Floats) -> list[tuple[float, float]]:
        return [self.frame.point(*point) for point in points.reshape(-1, 2) / self.pixels.shape[::-1] - 0.5]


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
    first, last = lines[0].ends(), lines[-1].ends()
    along, down = first[1] - first[0], (last - first).mean(0)
    slant = float(np.clip(down @ along / (down @ (-along[1], along[0]) + 1e-6), -0.4, 0.4))
    shapes = [(0, 1), *((slant, stretch) for stretch in (0.85, 1, 1.17))]
    views = np.stack(
        [_likelihoods([line.row.straightened(strip, line.columns, *shape) for line in lines]) for shape in shapes]
    )
    trust = networks.softmax(np.array([_legibility(view) for view in views]) * 60)
    return np.log(np.tensordot(trust, np.exp(views), 1))


def _leaves_the_page(image: Image, strip: _Strip, line: _Line) -> bool:
    """Whether one more character at either end would lie outside the image."""
    return not all(0 <= x < image.shape[1] and 0 <= y < image.shape[0] for x, y in strip.on_page(line.ends(1)))


def _may_be_cut_short(image: Image, strip: _Strip, lines: list[_Line]) -> bool:
    """Part of a long zone looks like a short one whose checks fail, and must not be held against the holder."""
    if len(lines[0].columns) == _WIDEST:
        return False
    return any(_leaves_the_page(image, strip, line) or line.row.length > len(line.columns) + 1 for line in lines)


def _read_rows(image: Image, strip: _Strip, rows: list[Row]) -> tuple[float, Zone] | None:
    """The zone that the rows spell, and its legibility."""
    for way in (1, -1) if len(rows) > 1 else ():
        best = max(_arrangements(strip.pixels, rows, way), key=lambda arrangement: arrangement[0], default=None)
        if best is None or _legibility(best[2]) < _LEAST_LEGIBLE:
            continue
        _, lines, likelihoods = best
        reading = decode(likelihoods)
        if not reading.certain:
            reading = decode(likelihoods := _looked_at_again(strip.pixels, lines))
        half_height = np.array([0, 0.7 * GLYPH_PITCH])
        corners = np.vstack([line.ends(0.7) + side * half_height for line in lines for side in (-1, 1)])
        on_page, confidences = np.array(strip.on_page(corners)), reading.confidences.tolist()
        box = Box.around(on_page, image)
        zone = Zone.from_lines(reading.lines, box=box, certain=reading.certain, confidences=confidences)
        zone = replace(zone, frame=Frame.around(on_page, math.atan2(*(on_page[1] - on_page[0])[::-1])))
        if not zone.valid and _may_be_cut_short(image, strip, lines):
            zone = replace(zone, certain=False)
        return _legibility(likelihoods), zone
    return None


def _better_region(region: ZoneRegion, strip: _Strip, rows: list[Row]) -> ZoneRegion:
    """Aim at the longest row, whose pitch and angle are exact. With none, the pitch was probably too small."""
    if not rows:
        return replace(region, pitch=region.pitch * 1.4)
    row = max(rows, key=lambda row: row.length)
    start, end = np.array(strip.on_page(row.at(np.array([0, row.length - 1]))))
    pitch = math.dist(start, end) / (row.length - 1)
    x, y = (start + end) / 2
    return replace(
        region, frame=Frame(x, y, (_WIDEST + 6) * pitch, 7 * pitch, math.atan2(*(end - start)[::-1])), pitch=pitch
    )


def _why_unreadable(image: Image, region: ZoneRegion) -> str:
    rows = find_rows((strip := _Strip.of(image, region)).pixels)
    if region.pitch < _SMALLEST_PITCH:
        return "Its characters are too small. Scan it at a higher resolution."
    if any(_leaves_the_page(image, strip, _Line(row, range(row.length))) for row in rows):
        return "It runs off the edge of the image."
    if len(rows) == 1:
        return "Only one line shows. The rest is covered, or it is a one-line zone, which is not supported."
    return "It is blurred, or hidden by glare or by something printed over it."


def _read_region(image: Image, region: ZoneRegion) -> Zone | None:
    readings, aim = [], region
    for _ in range(_MOST_LOOKS):
        strip = _Strip.of(image, aim)
        rows = find_rows(strip.pixels)
        if reading := _read_rows(image, strip, rows):
            readings.append(reading)
            if reading[1].certain and reading[1].valid:
                return reading[1]
        if len(readings) > 1:
            break
        aim = _better_region(aim, strip, rows)
    if readings:
        zone = max(readings, key=lambda reading: reading[0] + 0.02 * reading[1].valid)[1]
        # A failing check is an accusation, so every look must agree on it.
        return zone if all(other.lines == zone.lines for _, other in readings) else replace(zone, certain=False)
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

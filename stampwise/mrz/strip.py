"""One look at a zone: a strip is cut from the page, and its rows are read as the layout that fits them best."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from .. import networks
from ..crops import cut, source_box
from ..geometry import Box, Frame, Image
from ..networks import Floats
from ..networks.vocabulary import GLYPH_PITCH
from ..readings import ZoneRegion
from .decode import Reading, decode
from .grid import Row
from .heights import weighed_by_height
from .layouts import LAYOUTS
from .parse import Zone

_SHAPES = sorted({(layout.height, layout.width) for layout in LAYOUTS.values()})
WIDEST = max(width for _, width in _SHAPES)
_LEAST_PROBABILITY = 1e-7
_LEAST_LEGIBLE = 0.6
"""Below this mean probability of its characters, a zone counts as unreadable."""


@dataclass(frozen=True)
class Line:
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
class Strip:
    """A region and plenty around it, since its ends are only roughly known: grey, upright, and at GLYPH_PITCH."""

    pixels: Image
    frame: Frame

    @classmethod
    def of(cls, image: Image, region: ZoneRegion) -> Self:
        columns = min(max(round(region.frame.width / region.pitch), WIDEST - 6), 2 * WIDEST) + 16
        rows = min(round(region.frame.height / region.pitch), 14) + 5
        frame = region.frame._replace(width=columns * region.pitch, height=rows * region.pitch)
        box = source_box(frame.corners, image)
        grey = np.asarray(cv2.cvtColor(image[box.window], cv2.COLOR_RGB2GRAY), np.uint8)
        return cls(cut(grey, frame.within(box), (columns * GLYPH_PITCH, rows * GLYPH_PITCH)), frame)

    def on_page(self, points: Floats) -> list[tuple[float, float]]:
        return [self.frame.point(*point) for point in points.reshape(-1, 2) / self.pixels.shape[::-1] - 0.5]


def _arrangements(strip: Image, rows: list[Row], way: int) -> Iterator[tuple[float, list[Line], Floats]]:
    """The merit, lines and likelihoods of each layout that fits the rows, read forwards (1) or upside down (-1)."""
    longest = max(row.length for row in rows)
    widest = min((width for _, width in _SHAPES if width >= longest), default=WIDEST)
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
                lines.append(Line(row, columns[window]))
                likelihoods.append(likelihood[window])
            yield merit, lines, np.stack(likelihoods)


def _legibility(likelihoods: Floats) -> float:
    return float(np.exp(likelihoods[..., :-1].max(-1)).mean())


def _looked_at_again(strip: Image, lines: list[Line]) -> Floats:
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


def _decoded(strip: Image, lines: list[Line], likelihoods: Floats) -> Reading:
    pictures = (line.row.straightened(strip, line.columns) for line in lines)
    return decode(np.stack(list(map(weighed_by_height, likelihoods, pictures))))


def leaves_the_page(image: Image, strip: Strip, line: Line) -> bool:
    """Whether one more character at either end would lie outside the image."""
    return not all(0 <= x < image.shape[1] and 0 <= y < image.shape[0] for x, y in strip.on_page(line.ends(1)))


def _may_be_cut_short(image: Image, strip: Strip, lines: list[Line]) -> bool:
    """Part of a long zone looks like a short one whose checks fail, and must not be held against the holder."""
    if len(lines[0].columns) == WIDEST:
        return False
    return any(leaves_the_page(image, strip, line) or line.row.length > len(line.columns) + 1 for line in lines)


def read_rows(image: Image, strip: Strip, rows: list[Row]) -> tuple[float, Zone] | None:
    """The zone that the rows spell, and its legibility."""
    for way in (1, -1) if len(rows) > 1 else ():
        best = max(_arrangements(strip.pixels, rows, way), key=lambda arrangement: arrangement[0], default=None)
        if best is None or _legibility(best[2]) < _LEAST_LEGIBLE:
            continue
        _, lines, likelihoods = best
        reading = _decoded(strip.pixels, lines, likelihoods)
        if not reading.certain:
            reading = _decoded(strip.pixels, lines, likelihoods := _looked_at_again(strip.pixels, lines))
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

"""Finds and reads the lines of text above a zone. Distances are in the zone's pitches, which are 2.54 mm."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..crops import cut
from ..geometry import Frame, Image
from ..networks import Floats
from ..networks.text import GENERAL_HEIGHT, find_lines, read_line, read_line_generally
from ..networks.vocabulary import LINE_BAND, LINE_HEIGHT, LINE_STRETCH
from ..stamps.ctc import likely_texts
from .fields import Line

_LEAST_HEAT, _LEAST_PEAK = 0.3, 0.6
_SHORTEST = 1.2
_HEIGHTS = (0.35, 1.5)
_STEEPEST = 0.25  # radians; an overprint runs across the page more steeply than perspective turns a line
_MOST_LINES = 80
_PROFILE_ROWS, _PROFILE_HEIGHT = 32, 2
_LEAST_STROKES = 0.35


@dataclass(frozen=True)
class Look:
    """A part of the page, and the size at which the detector sees it. It hardly minds lines that are squeezed."""

    start: float
    """After the zone's first character."""
    overhang: float
    """After its last."""
    height: float
    size: tuple[int, int]


GLANCE = Look(start=9, overhang=2, height=28, size=(192, 288))
"""Where ICAO 9303 puts the fields: beside the portrait and under the heading."""
SEARCH = Look(start=-2, overhang=4, height=32, size=(448, 384))


class Page:
    def __init__(self, image: Image, zone: Frame, columns: int) -> None:
        self._image, self._zone = image, zone
        self.pitch = zone.width / columns

    def lines(self, look: Look) -> Iterator[Line]:
        """Short and tall ones first, since captions are long and low. Each is read only when it is asked for."""
        zone, pitch = self._zone, self.pitch
        x, y = zone.point(
            (look.start + look.overhang) * pitch / zone.width / 2, -0.5 - look.height * pitch / zone.height / 2
        )
        view = Frame(x, y, zone.width + (look.overhang - look.start) * pitch, look.height * pitch, zone.angle)
        heat = find_lines(cut(self._image, view, look.size))
        for frame in sorted(self._frames(view, heat), key=lambda core: core.width / core.height**2)[:_MOST_LINES]:
            fitted = self._fitted(frame)
            if _HEIGHTS[0] < fitted.height / pitch < _HEIGHTS[1]:
                steps = read_line(self._crop(fitted, LINE_HEIGHT, LINE_STRETCH))
                texts = likely_texts(steps)
                # Its doubts about spaces alone can leave the best few texts with little of the whole.
                shares = {text: probability / sum(texts.values()) for text, probability in texts.items()}
                yield Line(fitted, *self._place(*fitted.point(-0.5, 0)), shares, steps)

    def read_again(self, line: Line) -> Line:
        texts = likely_texts(read_line_generally(self._crop(line.frame, GENERAL_HEIGHT, 1)))
        return replace(line, texts=texts, read_twice=True)

    def _crop(self, frame: Frame, rows: int, stretch: float) -> Image:
        band = frame._replace(width=frame.width + 1.5 * frame.height, height=frame.height * LINE_BAND)
        return cut(self._image, band, (max(rows, round(band.width / band.height * rows * stretch)), rows))

    def _place(self, x: float, y: float) -> tuple[float, float]:
        """Pitches to the right of the zone's top left corner, and above it."""
        left, top = self._zone.point(-0.5, -0.5)
        cos, sin = math.cos(self._zone.angle), math.sin(self._zone.angle)
        return ((x - left) * cos + (y - top) * sin) / self.pitch, ((x - left) * sin - (y - top) * cos) / self.pitch

    def _frames(self, view: Frame, heat: Floats) -> Iterator[Frame]:
        """The detector marks only the core of a line, so these are too low."""
        count, labels, boxes, _ = cv2.connectedComponentsWithStats((heat > _LEAST_HEAT).astype(np.uint8))
        for label in range(1, count):
            left, top, width, height, _ = boxes[label].tolist()
            window = slice(top, top + height), slice(left, left + width)
            core = labels[window] == label
            if width / heat.shape[1] * view.width < _SHORTEST * self.pitch or heat[window][core].max() < _LEAST_PEAK:
                continue
            rows, columns = np.nonzero(core)
            spread = columns - columns.mean()
            slope = spread @ rows / (spread @ spread + width * height**2)  # the core of a short word has no slope
            xs = np.array([-0.5, width - 0.5])
            ends = np.column_stack([xs + left, rows.mean() + slope * (xs - columns.mean()) + top])
            start, end = view.points((ends + 0.5) / heat.shape[::-1] - 0.5)
            angle, thickness = math.atan2(*(end - start)[::-1]), len(rows) / width / len(heat) * view.height
            if abs(math.remainder(angle - view.angle, math.tau)) < _STEEPEST:
                x, y = ((start + end) / 2).tolist()
                yield Frame(x, y, math.dist(start, end) + self.pitch, thickness, angle)

    def _fitted(self, core: Frame) -> Frame:
        """As high as the rows round the core that upright strokes cross."""
        band = core._replace(height=_PROFILE_HEIGHT * self.pitch)
        pixels = cut(self._image, band, (round(band.width / band.height * _PROFILE_ROWS), _PROFILE_ROWS))
        strokes = np.abs(np.diff(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32))).mean(1)
        strokes -= strokes.min()
        middle = _PROFILE_ROWS // 2
        lettered = strokes > _LEAST_STROKES * strokes[middle - 3 : middle + 3].mean()
        above, below = (int(np.cumprod(half).sum()) for half in (lettered[:middle][::-1], lettered[middle:]))
        x, y = band.point(0, (below - above) / 2 / _PROFILE_ROWS)
        return core._replace(x=x, y=y, height=(above + below) / _PROFILE_ROWS * band.height)

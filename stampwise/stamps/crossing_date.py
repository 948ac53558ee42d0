"""Chooses the day of the crossing among a stamp's dates."""

import math
from itertools import islice

import numpy as np

from ..geometry import Frame, Image
from .date_votes import DateReading
from .dates import CLEAR, HOPELESS, DateLine
from .datetext import DateStyle
from .meaning import weight
from .words import Words

_PLAUSIBLE = 0.35
_SAME_ROW = 0.75
_MOST_OTHER_LINES = 2
_LONGEST_STAY = 400
_UNTIL = frozenset({"UNTIL", "VALID UNTIL", "VALID TILL", "HASTA", "SEHINGGA", "DEPART BY", "UP TO"})


def _offset(line: Frame, x: float, y: float) -> tuple[float, float]:
    """Along and below a line, in its heights."""
    x, y, cos, sin = x - line.x, y - line.y, math.cos(line.angle), math.sin(line.angle)
    return (x * cos + y * sin) / line.height, (y * cos - x * sin) / line.height


class Dates:
    """A stamp's date lines: the one that the stamp network points to, and any others that look like dates."""

    def __init__(self, image: Image, main: DateLine, words: Words) -> None:
        frames = sorted(words.numbers(), key=lambda frame: abs(_offset(main.frame, frame.x, frame.y)[1]))
        if frames and abs(_offset(main.frame, frames[0].x, frames[0].y)[1]) < _SAME_ROW:
            traced = frames.pop(0)
            # Between two date lines the stamp network may point at neither, and its cuts then show parts of both.
            if frames and abs(_offset(traced, main.frame.x, main.frame.y)[1]) > _SAME_ROW / 3:
                main = DateLine(image, traced, main.style)
            elif main.confidence < CLEAR:
                main.read(traced)
        apart = (frame for frame in frames if abs(_offset(main.frame, frame.x, frame.y)[1]) > _SAME_ROW)
        lines = [DateLine(image, frame) for frame in islice(apart, _MOST_OTHER_LINES)]
        self._others = [line for line in lines if line.confidence > HOPELESS]
        self._main = self._others.pop(0) if self._others and not main.has_digits else main
        self._words = words

    def _follows_until(self, line: DateLine) -> bool:
        labels = (seen for seen in self._words.sightings if seen.term.text in _UNTIL and weight(seen) > 1)
        offsets = (_offset(line.frame, *np.mean(self._words.lines[label.line].path, 0)) for label in labels)
        return any(along < 0 and abs(below) < 0.5 for along, below in offsets)

    def crossing(self, style: DateStyle) -> tuple[DateReading | None, bool]:
        """The crossing's date, and whether an "until" date goes with it."""
        for line in (self._main, *self._others):
            line.restyle(style)
        main = self._main.settle()
        main = main if main and main.confidence > _PLAUSIBLE else None
        # Of two dates on one stamp, the later and lower says how long the holder may stay.
        for line in self._others:
            other, is_above = line.reading, _offset(self._main.frame, line.frame.x, line.frame.y)[1] < 0
            if other and is_above and not (main and other.date >= main.date):
                return line.settle(), bool(main)
            if (
                other
                and main
                and line.confidence > _PLAUSIBLE
                and 0 < abs((other.date - main.date).days) < _LONGEST_STAY
            ):
                return (main, True) if other.date > main.date and not is_above else (None, False)
        return (None, True) if self._follows_until(self._main) else (main, False)

"""Reads a stamp's lines: all of them with the quick reader, and a few with the general one if need be."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..crops import path_length
from ..geometry import Frame, Image
from ..networks import Floats
from ..networks.text import GENERAL_HEIGHT, read_line, read_line_generally
from ..networks.vocabulary import LINE_HEIGHT, LINE_STRETCH, WORD_ALPHABET
from .lines import Line
from .meaning import strongest
from .spotting import Sighting, spot

_SURELY_UPRIGHT = 0.85
_LETTERS = [index for index, symbol in enumerate(WORD_ALPHABET) if symbol.isalpha()]
_DIGITS = [index for index, symbol in enumerate(WORD_ALPHABET) if symbol.isdigit()]
_GENERAL_BUDGET = 16
"""How much text the general reader gets of one stamp, in heights of its capitals."""
_SURE_BUT_WRONG = 0.3
"""How much a clear letter counts as doubtful when it is part of no term."""
_LEAST_DOUBT = 0.15
_SMALLEST_TEXT = 3.5
_FEWEST_DATE_DIGITS = 5
_LONGEST_MONTH = 5


def _clarity(steps: Floats) -> float:
    """About how many symbols were clearly seen."""
    return float((steps[:, 3:] ** 2).sum())


def _quick_reading(image: Image, line: Line) -> Floats:
    return read_line(line.crop(image, LINE_HEIGHT, LINE_STRETCH))


class Words:
    """`sightings` holds the terms that were seen; each gives its place in `lines`."""

    def __init__(self, image: Image, lines: list[Line]) -> None:
        self._image = image
        read = [self._either_way_up(line) for line in lines]
        self.lines, self._steps = [line for line, _ in read], [steps for _, steps in read]
        self.sightings: list[Sighting] = strongest(spot(self._steps))

    def read_better_reversed(self) -> bool:
        longest = sorted(zip(self.lines, self._steps, strict=True), key=lambda pair: -len(pair[1]))[:4]
        return (
            sum(_clarity(_quick_reading(self._image, line.reversed())) - _clarity(seen) for line, seen in longest) > 1
        )

    def _either_way_up(self, line: Line) -> tuple[Line, Floats]:
        ways = [line] if line.upright > _SURELY_UPRIGHT else [line, line.reversed()]
        readings = [(way, _quick_reading(self._image, way)) for way in ways]
        return max(readings, key=lambda reading: (_clarity(reading[1]) + 0.5) * (0.5 + reading[0].upright))

    def numbers(self) -> Iterator[Frame]:
        """The stretches of straight lines that have enough digits for a date."""
        for line, steps in zip(self.lines, self._steps, strict=True):
            digits = np.flatnonzero(steps[:, _DIGITS].sum(1) > 0.5)
            if len(digits) < _FEWEST_DATE_DIGITS:
                continue
            signs = np.flatnonzero(steps[:, _DIGITS + _LETTERS].sum(1) > 0.5)
            # A few letters before the digits are a month; many are a label.
            first = signs[0] if (signs < digits[0]).sum() <= _LONGEST_MONTH else digits[0]
            if frame := line.stretch((first - 1) / len(steps), (digits[-1] + 2) / len(steps)):
                yield frame

    def _doubt(self, index: int) -> float:
        """How many letters of a line are neither clear nor part of a term, for the effort of reading it again."""
        steps, line = self._steps[index], self.lines[index]
        letters = steps[:, _LETTERS].sum(1)
        unclear = float((letters * (1 - steps[:, _LETTERS].max(1))).sum())
        explained = max((len(seen.term.text) for seen in self.sightings if seen.line == index), default=0)
        if line.height < _SMALLEST_TEXT or steps[:, _DIGITS].sum() > letters.sum():
            return 0
        return (unclear + _SURE_BUT_WRONG * max(0, float(letters.sum()) - 1.3 * explained)) / math.sqrt(len(steps))

    def read_again(self) -> None:
        budget, chosen = float(_GENERAL_BUDGET), []
        for index in sorted(range(len(self.lines)), key=lambda index: -self._doubt(index)):
            length = path_length(self.lines[index].path) / self.lines[index].height
            if self._doubt(index) > _LEAST_DOUBT and length <= budget:
                budget -= length
                chosen.append(index)
        chosen.sort()
        steps = [read_line_generally(self.lines[index].crop(self._image, GENERAL_HEIGHT)) for index in chosen]
        self.sightings = strongest([*self.sightings, *(replace(seen, line=chosen[seen.line]) for seen in spot(steps))])

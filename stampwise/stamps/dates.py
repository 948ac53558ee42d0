"""Reads a stamp's date line from several cuts, and lets them vote."""

import datetime
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from .. import networks
from ..crops import cut
from ..geometry import Frame, Image
from ..networks import Floats
from ..networks.vocabulary import DATE_ALPHABET, DATE_SIZE
from .datetext import parse_date

# Each cut is a shift along and across the line, then a width and a height, all in the line's own size.
_CLOSE_CUTS = ((0, 0, 1.2, 1.55), (0, 0, 1.4, 1.85))
_WIDE_CUTS = ((0.1, 0, 1.45, 1.7), (-0.1, 0, 1.45, 1.7), (0, 0.25, 1.3, 1.7), (0, -0.25, 1.3, 1.7), (0, 0, 1.65, 2))
_SETTLED = 0.95
_BEAMS = 12
_NEGLIGIBLE = 0.01

_Vote = defaultdict[datetime.date, float]
"""The probability that one cut gives each date."""


@dataclass(frozen=True)
class DateReading:
    date: datetime.date
    confidence: float
    upside_down: bool


def likely_texts(steps: Floats) -> dict[str, float]:
    """CTC prefix beam search over probabilities by step and DATE_ALPHABET."""
    beams = {("", "_"): 1.0}  # by text, and the symbol of the last step
    for step in steps:
        options = [(DATE_ALPHABET[index], float(step[index])) for index in np.flatnonzero(step > _NEGLIGIBLE)]
        extended: defaultdict[tuple[str, str], float] = defaultdict(float)
        for (text, last), probability in beams.items():
            for symbol, share in options:
                extended[text if symbol in ("_", last) else text + symbol, symbol] += probability * share
        beams = dict(sorted(extended.items(), key=lambda beam: -beam[1])[:_BEAMS])
    texts: defaultdict[str, float] = defaultdict(float)
    for (text, _), probability in beams.items():
        texts[text] += probability
    return texts


def _votes(image: Image, line: Frame, cuts: tuple[tuple[float, float, float, float], ...]) -> list[_Vote]:
    frames = [
        Frame(*line.point(along, across), line.width * width, line.height * height, line.angle)
        for along, across, width, height in cuts
    ]
    logits = networks.run("date", [cut(image, frame, DATE_SIZE) for frame in frames])[0][:, :, 0]
    today, votes = datetime.date.today(), []
    for steps in networks.softmax(logits.transpose(0, 2, 1)):
        vote: _Vote = defaultdict(float)
        for text, probability in likely_texts(steps).items():
            if date := parse_date(text, today):
                vote[date] += probability
        votes.append(vote)
    return votes


def _elect(votes: list[_Vote], *, upside_down: bool) -> DateReading | None:
    """A date is as sure as its two best cuts, less whatever other dates were surely seen."""
    support = {date: sum(vote[date] ** 2 for vote in votes) for date in set().union(*votes)}
    if not support:
        return None
    date = max(support, key=lambda date: (support[date], date))
    best_two = sorted(vote[date] for vote in votes)[-2:]
    return DateReading(date, sum(best_two) / 2 * support[date] / sum(support.values()), upside_down)


def read_date(image: Image, line: Frame) -> DateReading | None:
    """The likeliest date, looking harder and the other way up only while it is unsure."""
    readings = []
    for upside_down, frame in ((False, line), (True, line.flipped())):
        votes = _votes(image, frame, _CLOSE_CUTS)
        reading = _elect(votes, upside_down=upside_down)
        if reading.confidence < _SETTLED if reading else not upside_down:
            reading = _elect(votes + _votes(image, frame, _WIDE_CUTS), upside_down=upside_down)
        if reading and reading.confidence > 0.6:
            return reading
        readings += [reading] if reading else []
    return max(readings, key=lambda reading: reading.confidence, default=None)

"""Reads one date line. Three readers, which err in different ways, look at several cuts of it."""

from collections.abc import Iterable

import numpy as np

from .. import networks
from ..crops import cut
from ..geometry import Frame, Image
from ..networks.text import GENERAL_HEIGHT, read_line_generally
from ..networks.vocabulary import DATE_SIZE
from .ctc import likely_texts
from .date_votes import DateReading, Vote, weigh
from .datetext import DateStyle

_Cut = tuple[float, float, float, float]
"""A shift along and across the line, then a width and a height, all in the line's own size."""

_CLOSE_CUTS = ((0, 0, 1.2, 1.55), (0, 0, 1.45, 1.85))
_WIDE_CUTS = ((0.1, 0, 1.45, 1.7), (-0.1, 0, 1.45, 1.7), (0, 0.25, 1.3, 1.7), (0, -0.25, 1.3, 1.7))

HOPELESS = 0.05
CLEAR = 0.9


def _without_black(crop: Image) -> Image:
    """A Schengen date is mostly red, and what crosses it black, green or blue."""
    redness = crop[..., 0].astype(np.float32) - crop[..., 1]
    strength = ((redness - np.median(redness)) / (np.ptp(np.percentile(redness, (50, 98))) + 4)).clip(0, 1.2)
    return np.asarray(235 - strength[..., None] * (30, 150, 140), np.uint8)


class DateLine:
    def __init__(self, image: Image, frame: Frame, style: DateStyle = "dmy") -> None:
        self.frame, self._image, self._votes = frame, image, list[Vote]()
        self.style: DateStyle = style
        self.reading: DateReading | None = None
        self.read(frame)

    def restyle(self, style: DateStyle) -> None:
        self.style, self.reading = style, weigh(self._votes, style)

    def read(self, line: Frame, cuts: Iterable[_Cut] = _CLOSE_CUTS, *, by_colour: bool = False) -> None:
        """`line` may be another idea of where it lies."""
        frames = [
            Frame(*line.point(x, y), line.width * wide, line.height * high, line.angle) for x, y, wide, high in cuts
        ]
        crops = [cut(self._image, frame, DATE_SIZE) for frame in frames]
        crops = [_without_black(crop) for crop in crops] if by_colour else crops
        votes = []
        for reader in ("date", "word"):
            steps = networks.softmax(networks.run(reader, crops)[0][:, :, 0].transpose(0, 2, 1))
            votes += [Vote(reader, *vote) for vote in zip(frames, map(likely_texts, steps), strict=True)]
        self._count(votes)

    def settle(self) -> DateReading | None:
        """Read more cuts, and then ask the general reader, while the date is in doubt."""
        if self.has_digits and self.confidence < CLEAR:
            self.read(self.frame, _WIDE_CUTS)
        if self.style == "coded" and self.confidence < CLEAR:
            self.read(self.frame, (*_CLOSE_CUTS, *_WIDE_CUTS[:2]), by_colour=True)
        # The world's daters vary more than those of training, and our own readers can be sure and wrong about them.
        if HOPELESS < self.confidence < (CLEAR if self.style == "coded" else 1):
            best = max(self._votes, key=lambda vote: (sum(p for _, p in vote.dates(self.style)), vote.frame.width))
            frame = best.frame._replace(width=best.frame.width * 1.05)
            width = round(min(max(frame.width / frame.height, 4), 5.5) * GENERAL_HEIGHT)
            steps = read_line_generally(cut(self._image, frame, (width, GENERAL_HEIGHT)))
            self._count([Vote("general", frame, likely_texts(steps))])
        return self.reading

    @property
    def has_digits(self) -> bool:
        counts = (
            sum(share * sum(map(str.isdigit, text)) for text, share in vote.texts.items()) for vote in self._votes
        )
        return max(counts) > 2.5

    @property
    def confidence(self) -> float:
        return self.reading.confidence if self.reading else 0

    def _count(self, votes: Iterable[Vote]) -> None:
        self._votes += votes
        self.reading = weigh(self._votes, self.style)

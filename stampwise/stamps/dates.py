"""Reads one date line. Three readers, which err in different ways, look at several cuts of it."""

import datetime
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np

from .. import networks
from ..crops import cut
from ..geometry import Frame, Image
from ..networks.text import GENERAL_HEIGHT, read_line_generally
from ..networks.vocabulary import DATE_SIZE
from .ctc import likely_texts
from .datetext import DateStyle, PrintedDate, parse_date

_Reader = Literal["date", "word", "general"]
_Cut = tuple[float, float, float, float]
"""A shift along and across the line, then a width and a height, all in the line's own size."""

_CLOSE_CUTS = ((0, 0, 1.2, 1.55), (0, 0, 1.45, 1.85))
_WIDE_CUTS = ((0.1, 0, 1.45, 1.7), (-0.1, 0, 1.45, 1.7), (0, 0.25, 1.3, 1.7), (0, -0.25, 1.3, 1.7))

_TRUST: dict[_Reader, tuple[float, float]] = {"date": (1.15, 0.019), "word": (0.35, 0.019), "general": (0.8, 0.012)}
"""Each reader's weight, and how likely a date still is that it did not see."""
_FOR_NO_DATE = {False: -3.3, True: -6.1}
"""The log odds that the line says none of the dates seen, without and with the general reader."""
_SHORT = -1.3
"""The log odds of a date with fewer digits than usual. These three were fitted to synthetic and real stamps."""
HOPELESS = 0.05
CLEAR = 0.9
_SURE_CODE = 0.9


@dataclass(frozen=True)
class DateReading:
    shares: dict[datetime.date, float]
    """Each date's probability. What they lack of 1 is the chance that the line says none of them."""
    code: str | None = None

    @property
    def date(self) -> datetime.date:
        return max(self.shares, key=self.shares.__getitem__)

    @property
    def confidence(self) -> float:
        return self.shares[self.date]


@dataclass(frozen=True)
class _Vote:
    reader: _Reader
    frame: Frame
    texts: dict[str, float]


def _without_black(crop: Image) -> Image:
    """A Schengen date is mostly red, and what crosses it black, green or blue."""
    redness = crop[..., 0].astype(np.float32) - crop[..., 1]
    strength = ((redness - np.median(redness)) / (np.ptp(np.percentile(redness, (50, 98))) + 4)).clip(0, 1.2)
    return np.asarray(235 - strength[..., None] * (30, 150, 140), np.uint8)


class DateLine:
    def __init__(self, image: Image, frame: Frame, style: DateStyle = "dmy") -> None:
        self.frame, self._image, self._votes = frame, image, list[_Vote]()
        self.style: DateStyle = style
        self.read(frame)

    def read(self, line: Frame, cuts: Iterable[_Cut] = _CLOSE_CUTS, *, by_colour: bool = False) -> None:
        """`line` may be another idea of where it lies."""
        frames = [
            Frame(*line.point(x, y), line.width * wide, line.height * high, line.angle) for x, y, wide, high in cuts
        ]
        crops = [cut(self._image, frame, DATE_SIZE) for frame in frames]
        crops = [_without_black(crop) for crop in crops] if by_colour else crops
        for reader in ("date", "word"):
            steps = networks.softmax(networks.run(reader, crops)[0][:, :, 0].transpose(0, 2, 1))
            self._votes += [_Vote(reader, *vote) for vote in zip(frames, map(likely_texts, steps), strict=True)]

    def settle(self) -> DateReading | None:
        """Read more cuts, and then ask the general reader, while the date is in doubt."""
        if self.has_digits and self.confidence < CLEAR:
            self.read(self.frame, _WIDE_CUTS)
        if self.style == "coded" and self.confidence < CLEAR:
            self.read(self.frame, (*_CLOSE_CUTS, *_WIDE_CUTS[:2]), by_colour=True)
        # The world's daters vary more than those of training, and our own readers can be sure and wrong about them.
        if HOPELESS < self.confidence < (CLEAR if self.style == "coded" else 1):
            frame = max(self._votes, key=lambda vote: (sum(p for _, p in self._dates(vote)), vote.frame.width)).frame
            frame = frame._replace(width=frame.width * 1.05)
            width = round(min(max(frame.width / frame.height, 4), 5.5) * GENERAL_HEIGHT)
            steps = read_line_generally(cut(self._image, frame, (width, GENERAL_HEIGHT)))
            self._votes.append(_Vote("general", frame, likely_texts(steps)))
        return self.reading

    @property
    def has_digits(self) -> bool:
        counts = (
            sum(share * sum(map(str.isdigit, text)) for text, share in vote.texts.items()) for vote in self._votes
        )
        return max(counts) > 2.5

    def _dates(self, vote: _Vote) -> list[tuple[PrintedDate, float]]:
        today = datetime.date.today()
        return [(found, share) for text, share in vote.texts.items() if (found := parse_date(text, today, self.style))]

    def _log_odds(self, date: datetime.date, seen: list[tuple[_Reader, list[tuple[PrintedDate, float]]]]) -> float:
        """A reader believes a date as much as its two best cuts do."""
        shares = defaultdict(list)
        for reader, dates in seen:
            shares[reader].append(sum(share for printed, share in dates if printed.date == date))
        beliefs = ((fmean(sorted(cuts)[-2:]), *_TRUST[reader]) for reader, cuts in shares.items())
        own = [(printed.short, share) for _, dates in seen for printed, share in dates if printed.date == date]
        short = fmean(*zip(*own, strict=True))
        return _SHORT * short + sum(weight * math.log(belief + unseen) for belief, weight, unseen in beliefs)

    @property
    def reading(self) -> DateReading | None:
        seen = [(vote.reader, self._dates(vote)) for vote in self._votes]
        candidates = {printed.date for _, dates in seen for printed, _ in dates}
        odds = {date: math.exp(self._log_odds(date, seen)) for date in sorted(candidates)}
        if not odds:
            return None
        total = sum(odds.values()) + math.exp(_FOR_NO_DATE[any(reader == "general" for reader, _ in seen)])
        code = self._code(max(odds, key=odds.__getitem__))
        return DateReading({date: share / total for date, share in odds.items()}, code)

    @property
    def confidence(self) -> float:
        return reading.confidence if (reading := self.reading) else 0

    def _code(self, date: datetime.date) -> str | None:
        codes: defaultdict[str | None, float] = defaultdict(float)
        for printed, share in (seen for vote in self._votes for seen in self._dates(vote)):
            if printed.date == date and len(printed.code or "") == 2:
                codes[printed.code] += share
        return next((code for code, share in codes.items() if share >= max(1, _SURE_CODE * sum(codes.values()))), None)

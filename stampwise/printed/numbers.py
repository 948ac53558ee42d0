"""The document number as it is printed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ..mrz import Mrz
from .dates import printed_dates
from .fields import Line, Rival, is_within

_LOOK_ALIKES = str.maketrans("OQDILZSGB", "000112568", " <")
_NUMBER = re.compile(r"[A-Z0-9]*\d[A-Z0-9]*")
_RUN = re.compile(r"(.)\1{2,}")
"""Readers lose count in a run of one digit."""
_SHORTEST = 6
_MOST_CHANGED = 2
_CORNER_LEFT, _CORNER_ABOVE = 24, 18
"""The top right of a passport's page, where ICAO 9303 puts the number."""
_RESEMBLANCE = 0.55


def _shape(text: str) -> str:
    """Typefaces hardly tell some letters from digits, so those never make a difference."""
    return text.translate(_LOOK_ALIKES)


class Number:
    def __init__(self, zone: Mrz) -> None:
        self._spelling = zone.document_number or ""
        self._number, self._zone = _shape(self._spelling), _shape("".join(zone.lines))

    def agrees(self, text: str) -> bool:
        """Print may add to the number: a caption, `No` after the series, or what the zone has no room for."""
        shape = _shape(text)
        return is_within(self._number, shape) or _RUN.sub(r"\1", self._number) in _RUN.sub(r"\1", shape)

    def values(self, text: str) -> list[str]:
        return [_shape(number) for number in self._numbers(text)]

    def resembles(self, text: str) -> bool:
        return bool(self._numbers(text)) or SequenceMatcher(None, _shape(text), self._number).ratio() > _RESEMBLANCE

    def rival(self, lines: Sequence[Line]) -> Rival[str] | None:
        """A number that is nearly the zone's, or the only one at the top right."""
        rivals = [
            Rival(line, _shape(number), number, self._spelling)
            for line in lines
            for number in self._numbers(line.text)
            if self._changes(number) and not printed_dates(line.text)
            if _shape(number) not in self._zone  # as a personal number may be
        ]
        corner = [
            line
            for line in lines
            if line.left > _CORNER_LEFT and line.above > _CORNER_ABOVE and sum(map(str.isdigit, line.text)) > 1
        ]
        return next(
            (each for each in rivals if self._changes(each.text) <= _MOST_CHANGED or corner == [each.line]), None
        )

    def _numbers(self, text: str) -> list[str]:
        """Only those as long as the zone's: one of another length is another field, or was read in part."""
        words = text.split()
        endings = ("".join(words[start:]) for start in range(len(words)))
        return [end for end in endings if _NUMBER.fullmatch(end) and _SHORTEST <= len(end) == len(self._number)]

    def _changes(self, number: str) -> int:
        """None, if they all swap letters and digits: a forger keeps the issuer's pattern, and a misreading does not."""
        pairs = [pair for pair in zip(self._spelling, number, strict=True) if _shape(pair[0]) != _shape(pair[1])]
        return len(pairs) if any(ours.isdigit() == theirs.isdigit() for ours, theirs in pairs) else 0

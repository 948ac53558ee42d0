"""The document number as it is printed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ..mrz import Mrz
from .dates import printed_dates
from .fields import Line, Rival

_LOOK_ALIKES = str.maketrans("OQDILZSGB", "000112568", " <")
_NUMBER = re.compile(r"[A-Z0-9]*\d[A-Z0-9]*")
_RUN = re.compile(r"(.)\1{2,}")
"""Readers lose count in a run of one digit."""
_SHORTEST = 6
_MOST_CHANGED = 2
_CORNER_LEFT, _CORNER_ABOVE = 24, 18
"""The top right of a passport's page, where ICAO 9303 puts the number."""
_RESEMBLANCE = 0.4


def _shape(text: str) -> str:
    """Typefaces hardly tell some letters from digits, so those never make a difference."""
    return text.translate(_LOOK_ALIKES)


class Number:
    def __init__(self, zone: Mrz) -> None:
        self._number, self._zone = _shape(zone.document_number or ""), _shape("".join(zone.lines))

    def agrees(self, text: str) -> bool:
        """Print may add to the number: a caption, `No` after the series, or what the zone has no room for."""
        printed = iter(shape := _shape(text))
        if all(character in printed for character in self._number):
            return True
        return _RUN.sub(r"\1", self._number) in _RUN.sub(r"\1", shape)

    def values(self, text: str) -> list[str]:
        """Only numbers as long as the zone's: one of another length is another field, or was read in part."""
        words = text.split()
        endings = ("".join(words[start:]) for start in range(len(words)))
        return [end for end in endings if _NUMBER.fullmatch(end) and _SHORTEST <= len(end) == len(self._number)]

    def resembles(self, text: str) -> bool:
        return SequenceMatcher(None, _shape(text), self._number).ratio() >= _RESEMBLANCE

    def rival(self, lines: Sequence[Line]) -> Rival[str] | None:
        # A personal number, which the zone may hold too, is no rival.
        numbers = [
            Rival(line, number, number)
            for line in lines
            for number in self.values(line.text)
            if _shape(number) not in self._zone and not printed_dates(line.text)
        ]
        rivals = [rival for rival in numbers if self._is_near(rival.value)]
        corner = [
            line
            for line in lines
            if line.left > _CORNER_LEFT and line.above > _CORNER_ABOVE and sum(map(str.isdigit, line.text)) > 1
        ]
        rivals = rivals or [rival for rival in numbers if corner == [rival.line]]
        return rivals[0] if rivals else None

    def _is_near(self, number: str) -> bool:
        return sum(ours != theirs for ours, theirs in zip(self._number, _shape(number), strict=True)) <= _MOST_CHANGED

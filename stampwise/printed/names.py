"""The surname as it is printed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from ..mrz import Zone
from ..networks.vocabulary import UNKNOWN_WORD
from ..screening.holders import name_may_be_cut
from .fields import Line, Rival

_SPELLINGS = {
    "AE": "AE", "OE": "O", "UE": "U", "AA": "A", "UXX": "U", "NXX": "N", "SS": "SB", "TH": "PD", "IJ": "Y", "DJ": "D",
    "DH": "D", "CH": "C", "SH": "S", "ZH": "JZ", "GH": "G", "KH": "X", "A": "E", "G": "Q", "J": "C", "Y": "J",
    "O": "0Q", "I": "1L", "L": "IT",
}  # fmt: skip
"""A zone's spellings of one printed letter, and the plain letters that a reader may take that letter for."""
_UNIT = re.compile("|".join(sorted(_SPELLINGS, key=len, reverse=True)) + "|.")
_NAME = re.compile("[A-Z]{3,}")
_NOT_LATIN = re.compile("[ABCEHIJKMNOPTXYZ]+")
"""Cyrillic and Greek capitals that look like these are read as these."""
_SURNAME_CAPTION = re.compile(r"SURNAME|APELLIDO|(FAMILY|LAST) ?NAME|\bNOM\b")
_CAPTION = re.compile(r"NAME|N[O0]M|APELLIDO|GIVEN|TYPE|CODE|PASS")
_SHORTEST_WORD = 4
_ALIGNED = 1.2
_FIELD_HEIGHT = 5
"""In pitches: room for a caption and two lines."""
_CAPTION_HEIGHT = 0.8
"""At most, beside its value."""
_RESEMBLANCE = 0.4


def _pattern(name: str) -> str:
    """Matches the printed spellings of a zone's name."""
    units = _UNIT.findall(name.replace(" ", ""))
    return "".join(f"(?:{unit}|[{_SPELLINGS.get(unit, '')}{UNKNOWN_WORD}])" for unit in units)


def _shows(text: str, pattern: str) -> bool:
    """As whole words, though a reader may miss or add spaces inside a name."""
    words = text.split()
    runs = (run for start in range(len(words)) for run in accumulate(words[start:]))
    return any(re.fullmatch(pattern, run) and UNKNOWN_WORD * 2 not in run for run in runs)


class Surname:
    def __init__(self, zone: Zone) -> None:
        self._surname, given_names = zone.surname or "", zone.given_names or ""
        words = self._surname.split()
        # Part of a name may stand on another line, or be left out. A name that fills its field may have been cut.
        parts = [self._surname, *(word for word in words if len(word) >= _SHORTEST_WORD)]
        self._pattern = f"(?:{'|'.join(map(_pattern, parts))})" + (".*" if name_may_be_cut(zone) else "")
        self._given = _pattern(given_names.partition(" ")[0])
        self._codes = {zone.issuer, zone.nationality}

    def agrees(self, text: str) -> bool:
        return _shows(text, self._pattern)

    def values(self, text: str) -> list[str]:
        letters = text.replace(" ", "")
        return [letters] if _NAME.fullmatch(letters) and not _NOT_LATIN.fullmatch(letters) else []

    def resembles(self, text: str) -> bool:
        return SequenceMatcher(None, text, self._surname).ratio() >= _RESEMBLANCE

    def rival(self, lines: Sequence[Line]) -> Rival[str] | None:
        match [line for line in self._field(lines) if not _CAPTION.search(line.text) and line.text not in self._codes]:
            case [line] if line.is_clear and (values := self.values(line.text)) and not self._shows_given(line):
                return Rival(line, values[0], line.text)
        return None

    def _shows_given(self, line: Line) -> bool:
        return bool(self._given) and _shows(line.text, self._given)

    def _field(self, lines: Sequence[Line]) -> list[Line]:
        """The lines above the given names or, if those differ too, between the surname's caption and the next."""
        if given := next(filter(self._shows_given, lines), None):
            return [
                line
                for line in _aligned(lines, given)
                if 0 < line.above - given.above < _FIELD_HEIGHT and line.height > _CAPTION_HEIGHT * given.height
            ]
        if caption := next((line for line in lines if _SURNAME_CAPTION.search(line.text)), None):
            below = [line for line in _aligned(lines, caption) if 0 < caption.above - line.above < _FIELD_HEIGHT]
            return below[: next((index for index, line in enumerate(below) if _CAPTION.search(line.text)), 0)]
        return []


def _aligned(lines: Sequence[Line], other: Line) -> list[Line]:
    return [line for line in lines if abs(line.left - other.left) < _ALIGNED]

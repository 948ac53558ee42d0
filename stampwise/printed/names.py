"""The surname as it is printed."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from ..mrz import Zone
from ..networks.vocabulary import UNKNOWN_WORD
from ..screening.holders import name_may_be_cut
from .fields import Line, Rival, is_within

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
_SURNAME_CAPTION = re.compile(r"\bS[UO]\w{1,2}AME|APELLIDO|(FAMILY|LAST) ?NAME|\bNOM\b")
"""In small type, `rn` is read in many ways."""
_CAPTION = re.compile(r"AME\b|AMES|\bNOM|APELLIDO|GIVEN|FAMIL")
_SHORTEST_WORD = 4
_ALIGNED, _UNDER = 1.2, 1.9
"""How far from its caption's start a value begins, in pitches."""
_RESEMBLANCE, _NEAR = 0.6, 0.74


def _pattern(names: Iterable[str]) -> str:
    """Matches the printed spellings of a zone's names."""
    spelled = (
        "".join(f"(?:{unit}|[{_SPELLINGS.get(unit, '')}{UNKNOWN_WORD}])" for unit in _UNIT.findall(name))
        for name in names
    )
    return f"(?:{'|'.join(spelled)})"


def _runs(text: str) -> list[str]:
    """Its words, alone and joined to the next ones: a reader may miss or add spaces inside a name."""
    words = text.split()
    return [run for start in range(len(words)) for run in accumulate(words[start:])]


class Surname:
    def __init__(self, zone: Zone) -> None:
        words = (zone.surname or "").split()
        self._surname, self._given_names = "".join(words), (zone.given_names or "").split()
        # Part of a name may stand on another line, or be left out. A name that fills its field may have been cut.
        parts = {self._surname, *(word for word in words if len(word) >= _SHORTEST_WORD)}
        if name_may_be_cut(zone) and not self._given_names:  # perhaps within one letter's spelling, such as TH
            parts.add(self._surname[:-1])
        self._pattern = re.compile(_pattern(parts) + (".*" if name_may_be_cut(zone) else ""))

    def agrees(self, text: str) -> bool:
        return any(self._pattern.fullmatch(run) and UNKNOWN_WORD * 2 not in run for run in _runs(text))

    def values(self, text: str) -> list[str]:
        return [run for run in _runs(text) if _NAME.fullmatch(run) and not _NOT_LATIN.fullmatch(run)]

    def resembles(self, text: str) -> bool:
        return any(self._likeness(run) > _RESEMBLANCE for run in _runs(text))

    def rival(self, lines: Sequence[Line]) -> Rival[str] | None:
        """A name that is nearly the zone's, or any name straight under the surname's caption."""
        near = [(line, name) for line in lines for name in self.values(line.text) if self._likeness(name) > _NEAR]
        line, name = max(near, key=lambda pair: self._likeness(pair[1]), default=None) or self._captioned(lines)
        # Glare takes letters away, and marks beside a name add some.
        if not line or is_within(name, self._surname) or is_within(self._surname, name) or self._is_given(name):
            return None
        return Rival(line, name, name if near else line.text, self._surname)

    def _likeness(self, name: str) -> float:
        comparable = abs(len(name) - len(self._surname)) <= len(self._surname) // 3
        return SequenceMatcher(None, name, self._surname).ratio() if comparable else 0

    def _is_given(self, name: str) -> bool:
        return bool(self._given_names and re.search(_pattern(self._given_names[:1]), name))

    def _captioned(self, lines: Sequence[Line]) -> tuple[Line | None, str]:
        caption = next((line for line in lines if _SURNAME_CAPTION.search(line.text)), None)
        for line in lines:
            if caption and 0 < caption.above - line.above < _UNDER and abs(line.left - caption.left) < _ALIGNED:
                name = line.text.replace(" ", "")
                if name in self.values(line.text) and not _CAPTION.search(line.text):
                    return line, name
                break
        return None, ""

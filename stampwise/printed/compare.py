"""Compares a zone's number, surname and dates with the page above it."""

from collections.abc import Hashable, Iterable, Mapping

from ..geometry import Box, Image
from ..mrz import Zone
from ..readings import PrintedField, PrintedValue
from .expected import fields_of
from .fields import LIKELY, Field, Line, Rival, share
from .lines import GLANCE, SEARCH, Page

_FORMATS = ("TD3", "TD2", "FRA-ID")
"""A TD1 card has its print on the other side, and a visa is no data page."""
_POSSIBLE = 0.03
"""A reader that gives the zone's value this much on any line has found it."""
_SURE = 0.9
_SMALLEST_PRINT = 7
"""In pixels. Below this height, readers are sometimes sure and wrong."""
_MOST_REREADINGS = 6


class _Comparison:
    def __init__(self, image: Image, page: Page, fields: dict[PrintedField, Field]) -> None:
        self._image, self._page, self.open = image, page, dict(fields)
        self.settled: dict[PrintedField, PrintedValue] = {}
        self._general: dict[Line, Mapping[str, float]] = {}

    def seek(self, lines: Iterable[Line]) -> list[Line]:
        """Take lines until every field is settled, and return those taken, from the top down."""
        taken = []
        for line in lines:
            taken.append(line)
            self._confirm(line, line.texts)
            if not self.open:
                break
        return sorted(taken, key=lambda line: -line.above)

    def rivals(self, lines: list[Line]) -> dict[PrintedField, Rival[Hashable]]:
        found = {name: rival for name, field in self.open.items() if (rival := field.rival(lines))}
        return {
            name: rival
            for name, rival in found.items()
            if rival.line.frame.height >= _SMALLEST_PRINT and self._share(name, rival, rival.line.texts) > LIKELY
        }

    def try_rival(self, name: PrintedField, rival: Rival[Hashable], lines: list[Line]) -> None:
        """The general reader must be sure of the rival, and find the zone's value on no line that resembles it."""
        field = self.open[name]
        if self._share(name, rival, self._read_generally(rival.line)) < _SURE:
            return
        unclear = [line for line in lines if not line.is_clear and field.resembles(line.text)]
        for line in unclear[:_MOST_REREADINGS]:
            self._read_generally(line)
        if name in self.open and len(unclear) <= _MOST_REREADINGS:
            self._settle(name, rival.line, rival.text)

    def _share(self, name: PrintedField, rival: Rival[Hashable], texts: Mapping[str, float]) -> float:
        return share(texts, lambda text: name in self.open and rival.value in self.open[name].values(text))

    def _read_generally(self, line: Line) -> Mapping[str, float]:
        if line not in self._general:
            self._general[line] = self._page.read_generally(line)
            self._confirm(line, self._general[line])
        return self._general[line]

    def _confirm(self, line: Line, texts: Mapping[str, float]) -> None:
        for name, field in list(self.open.items()):
            if share(texts, field.agrees) > _POSSIBLE:
                self._settle(name, line, None)

    def _settle(self, name: PrintedField, line: Line, differing: str | None) -> None:
        del self.open[name]
        outline = line.frame._replace(height=1.5 * line.frame.height).corners
        self.settled[name] = PrintedValue(name, Box.around(outline, self._image), differing)


def compare(image: Image, zone: Zone) -> tuple[PrintedValue, ...]:
    """The fields that were found in print, agreeing or not. Any doubt leaves a field out."""
    if not (zone.frame and zone.certain and zone.format in _FORMATS):
        return ()
    fields, page = fields_of(zone), Page(image, zone.frame, len(zone.lines[0]))
    comparison = _Comparison(image, page, fields)
    if glimpsed := comparison.rivals(comparison.seek(page.lines(GLANCE))):
        lines = comparison.seek(page.lines(SEARCH))
        for name, rival in comparison.rivals(lines).items():
            if name in comparison.open and name in glimpsed and glimpsed[name].value == rival.value:
                comparison.try_rival(name, rival, lines)
    return tuple(comparison.settled[name] for name in fields if name in comparison.settled)

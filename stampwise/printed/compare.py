"""Compares a zone's number, surname and dates with the page above it."""

from collections.abc import Hashable, Iterable

from ..geometry import Box, Image
from ..mrz import Zone
from ..readings import PrintedField, PrintedValue
from ..stamps.ctc import Spelling, match
from .expected import fields_of
from .fields import LIKELY, Field, Line, Rival, share
from .lines import GLANCE, SEARCH, Look, Page

_FORMATS = ("TD3", "TD2", "FRA-ID")
"""A TD1 card has its print on the other side, and a visa is no data page."""
_POSSIBLE = 0.03
"""A reader that gives the zone's value this much on any line has found it."""
_SURE = 0.9
_LEAST_ODDS = 30
"""At which the quick reader must prefer the printed value to the zone's."""
_SMALLEST_PRINT = 10
"""In pixels. Below this height, readers are sometimes sure and wrong."""
_FEWEST_LINES = 5
_REREADINGS = {GLANCE: 3, SEARCH: 8}


class _Comparison:
    def __init__(self, image: Image, page: Page, fields: dict[PrintedField, Field]) -> None:
        self._image, self._page, self.open = image, page, dict(fields)
        self.settled: dict[PrintedField, PrintedValue] = {}

    def look(self, look: Look) -> list[Line]:
        """Read lines until every field is confirmed. If some stay open, the lines come back, from the top down."""
        lines = []
        for line in self._page.lines(look):
            lines.append(self._confirming(line))
            if not self.open:
                return []
        for _ in range(_REREADINGS[look]):
            waiting = (line for line in lines if _is_large(line) and _is_doubtful(line, self.open.values()))
            if doubtful := next(waiting, None):
                lines[lines.index(doubtful)] = self._confirming(self._page.read_again(doubtful))
        return sorted(lines, key=lambda line: -line.above)

    def needs_search(self, lines: list[Line]) -> bool:
        """Something else stands in a field's place, or nothing like it shows, on a page that is legible."""
        if sum(map(_is_large, lines)) < _FEWEST_LINES:
            return False
        return any(
            field.rival(lines) or not any(field.resembles(line.text) for line in lines) for field in self.open.values()
        )

    def judge(self, name: PrintedField, glimpsed: list[Line], lines: list[Line]) -> None:
        """A rival must show in both looks, be the choice of both readers, and leave no like line in doubt."""
        field = self.open.get(name)
        if not (field and (rival := field.rival(lines))) or not _is_large(rival.line):
            return
        if any(_is_doubtful(line, [field]) for line in lines):
            return

        def support(line: Line) -> float:
            return share(line.texts, lambda text: rival.value in field.values(text))

        if max(map(support, glimpsed), default=0) < LIKELY or _odds(rival) < _LEAST_ODDS:
            return
        line = rival.line if rival.line.read_twice else self._confirming(self._page.read_again(rival.line))
        final = field.rival([line if each is rival.line else each for each in lines])
        if name in self.open and final and final.value == rival.value and support(line) > _SURE:
            self._settle(name, line, final.text)

    def _confirming(self, line: Line) -> Line:
        for name, field in list(self.open.items()):
            if share(line.texts, field.agrees) > _POSSIBLE:
                self._settle(name, line, None)
        return line

    def _settle(self, name: PrintedField, line: Line, differing: str | None) -> None:
        del self.open[name]
        outline = line.frame._replace(height=1.5 * line.frame.height).corners
        self.settled[name] = PrintedValue(name, Box.around(outline, self._image), differing)


def _is_large(line: Line) -> bool:
    return line.frame.height >= _SMALLEST_PRINT


def _is_doubtful(line: Line, fields: Iterable[Field]) -> bool:
    return not line.read_twice and any(
        not (line.is_clear and field.values(line.text)) and field.resembles(line.text) for field in fields
    )


def _odds(rival: Rival[Hashable]) -> float:
    spellings = [Spelling.of(rival.text), Spelling.of(rival.expected)]
    printed, expected = match(rival.line.steps, spellings, whole_words=False).probabilities
    return float(printed / expected)


def compare(image: Image, zone: Zone) -> tuple[PrintedValue, ...]:
    """The fields that were found in print, agreeing or not. Any doubt leaves a field out."""
    if not (zone.frame and zone.certain and zone.format in _FORMATS):
        return ()
    fields = fields_of(zone)
    comparison = _Comparison(image, Page(image, zone.frame, len(zone.lines[0])), fields)
    if comparison.needs_search(glimpsed := comparison.look(GLANCE)):
        lines = comparison.look(SEARCH)
        for name in fields:
            comparison.judge(name, glimpsed, lines)
    return tuple(comparison.settled[name] for name in fields if name in comparison.settled)

"""Reads a border stamp: its layout, letters, arrow, shape and words all have a say in each value."""

import datetime
import math
from collections import Counter
from functools import cache
from typing import cast, get_args

from ..geometry import Box, Image
from ..lexicon import Shape, countries_that_stamp, date_order, direction_by_shape, stamps_entries_only, terms
from ..networks.vocabulary import SCHENGEN_LETTERS
from ..readings import Category, Direction, Kind, Mode, Stamp
from ..travel.schengen import MEMBER_SINCE, is_member
from .anatomy import LIKELIER_THAN_NOT, Anatomy
from .crossing_date import Dates
from .date_votes import DateReading
from .dates import DateLine
from .meaning import posterior, sure, weight
from .ring import read_country
from .words import Words

_SURE_COUNTRY = 0.8
_SURE_CODED_DATE = 0.88
_SURE_DIRECTION = 0.8
_SURE_DETAIL = 0.97
_PERHAPS_SCHENGEN = 0.05
_ILLEGIBLE_RING = 0.05
"""How often a stamp in the Schengen layout shows no letters."""
_MISSING_PART = 0.1
_OLD_DESIGN = 0.005
"""The area's members stamp in other layouts this much more rarely than other countries do."""
_MOST_AGAINST_LETTERS = 5
_LANGUAGE = 3.5
"""The most weight that a word has for the countries that speak its language."""
_HABIT = 4
"""The weight of a country's habit, such as a triangle for exits."""


@cache
def _countries() -> dict[str, float]:
    """Each country's share of the world's stamps, going by how many busy crossings it has."""
    busy = Counter(term.country for term in terms() if term.kind == "place" and term.rank == 0)
    sizes = {term.country: 1 + min(busy[term.country], 6) for term in terms() if term.country}
    return {country: size / sum(sizes.values()) for country, size in sizes.items()}


class _Reader:
    def __init__(self, image: Image, anatomy: Anatomy, words: Words, date_line: DateLine) -> None:
        self.anatomy, self.words = anatomy, words
        layout = anatomy.schengen_layout
        letters = read_country(image, anatomy.ring) if layout > _PERHAPS_SCHENGEN else {}
        # Clear letters, a clear arrow and a date bear the layout out, and the lack of each speaks against it.
        parts = (
            max(letters.values(), default=0),
            max(anatomy.arrow["entry"], anatomy.arrow["exit"]),
            date_line.confidence,
        )
        for_layout = layout * _MISSING_PART ** sum(part < 0.75 for part in parts)
        layout = for_layout / (for_layout + 1 - layout)
        self.in_schengen_layout = layout > LIKELIER_THAN_NOT
        lettered = sum(letters.values()) + _ILLEGIBLE_RING
        unread = {country: _ILLEGIBLE_RING / len(MEMBER_SINCE) for country in MEMBER_SINCE}
        self._priors = {
            country: layout * (letters.get(country, 0) + unread.get(country, 0)) / lettered
            + (1 - layout) * (_OLD_DESIGN if country in MEMBER_SINCE else 1) * share
            for country, share in _countries().items()
        }

    def is_coded(self, country: str | None) -> bool:
        """Neighbours that copy the layout may print a year of four digits in place of a code."""
        return self.in_schengen_layout and country in (None, *SCHENGEN_LETTERS.values())

    def countries(self) -> dict[str, float]:
        most = _MOST_AGAINST_LETTERS if self.in_schengen_layout else math.inf
        clues = [(seen.term.country, weight(seen, most)) for seen in self.words.sightings]
        for seen in self.words.sightings:
            clues += [(country, weight(seen, _LANGUAGE)) for country in countries_that_stamp(seen.term.text)]
        return posterior(self._priors, clues)

    def direction(self, country: str | None, *, until: bool = False) -> Direction | None:
        anatomy = self.anatomy
        arrow = {way: anatomy.arrow[way] + anatomy.arrow["none"] / 2 for way in get_args(Direction)}
        if self.in_schengen_layout:
            corners = {way: anatomy.family[way] / anatomy.schengen_layout for way in arrow}
            direction = sure(
                posterior(corners, ((way, math.log(arrow[way] + 0.01) / 2) for way in arrow)), _SURE_DETAIL
            )
            return direction if direction and min(corners[direction], arrow[direction]) > 0.2 else None
        clues: list[tuple[Direction | None, float]] = [
            (seen.term.direction, weight(seen)) for seen in self.words.sightings if seen.term.country in (None, country)
        ]
        clues += [(way, math.log(arrow[way] + 0.03)) for way in arrow]
        clues += [("entry", _HABIT * (until + stamps_entries_only(country) + anatomy.family["sticker"]))]
        for shape, probability in anatomy.shape.items() if country else ():
            clues += [(direction_by_shape(country or "", cast("Shape", shape)), _HABIT * probability)]
        return sure(posterior(dict.fromkeys(arrow, 0.5), clues), _SURE_DIRECTION)

    def place(self, country: str | None) -> str | None:
        places = (seen for seen in self.words.sightings if seen.term.name and seen.term.country == country)
        return next((seen.term.name for seen in places if weight(seen) > 2), None)

    def mode(self, country: str | None) -> Mode | None:
        pictured = self.anatomy.mode if self.in_schengen_layout else dict.fromkeys(get_args(Mode), 1)
        own = (seen for seen in self.words.sightings if seen.term.country in (None, country))
        return cast("Mode | None", sure(posterior(pictured, ((s.term.mode, weight(s)) for s in own)), _SURE_DETAIL))

    def kind(self) -> Kind:
        if self.in_schengen_layout:
            return cast("Kind", sure(self.anatomy.mark, _SURE_DETAIL) or "crossing")
        said = {seen.term.kind for seen in self.words.sightings if weight(seen) > 4}
        return "refused" if "refusal" in said else "other" if "visa" in said else "crossing"


def _category(countries: dict[str, float], direction: Direction | None, day: datetime.date) -> Category | None:
    """The layout proves nothing: neighbours copy it, and states used it before they joined."""
    inside = sum(probability for country, probability in countries.items() if is_member(country, day))
    return direction if inside > _SURE_COUNTRY else "foreign" if inside < 0.3 else None


def read_border_stamp(
    image: Image, box: Box, anatomy: Anatomy, words: Words, date_line: DateLine
) -> tuple[Stamp, DateReading | None]:
    """With the reading of a foreign stamp's date, which the page's other dates have yet to bear out."""
    reader = _Reader(image, anatomy, words, date_line)
    dates = Dates(image, date_line, words)
    country = sure(reader.countries(), _SURE_COUNTRY)
    if not (country and reader.direction(country)):
        words.read_again()
    countries = reader.countries()
    country = sure(countries, _SURE_COUNTRY)
    coded = reader.is_coded(country)
    reading, until = dates.crossing("coded" if coded else date_order(country))
    direction = reader.direction(country, until=until)
    dated = reading if coded and reading and reading.confidence >= _SURE_CODED_DATE else None
    kind = reader.kind()
    if anatomy.is_office and not direction:
        kind = "other"
    stamp = Stamp(
        box,
        kind,
        _category(countries, direction, reading.date if reading else datetime.date.today()),
        country,
        direction,
        dated.date if dated else None,
        reader.mode(country),
        place=reader.place(country),
        code=dated.code if dated and reader.in_schengen_layout else None,
    )
    return stamp, None if coded else reading

"""Decides what a candidate is, and keeps only the values that are sure."""

import datetime
import math
from collections.abc import Mapping
from typing import cast

from ..geometry import Image
from ..readings import Category, Direction, Kind, Mode, Stamp, StampRegion
from ..travel.schengen import is_member
from .anatomy import Anatomy, examine
from .countries import read_country
from .dates import DateReading, read_date

_LEAST_STAMP_SCORE = 0.45
_PERHAPS_A_STICKER = 0.2
_PERHAPS_SCHENGEN = 0.3
_PLAUSIBLE_DATE = 0.4
_SURE_COUNTRY = 0.75
_SURE = 0.9
_SURE_DETAIL = 0.97


def _sure(probabilities: Mapping[str, float], least: float) -> str | None:
    name = max(probabilities, key=probabilities.__getitem__)
    return name if probabilities[name] >= least else None


def _crossing_date(image: Image, anatomy: Anatomy) -> DateReading | None:
    lines = anatomy.date_lines[:1] if anatomy.schengen_layout > 0.5 else anatomy.date_lines
    readings = [reading for line in lines if (reading := read_date(image, line))]
    plausible = [reading for reading in readings if reading.confidence > _PLAUSIBLE_DATE]
    # Of two dates on one stamp, the later says how long the holder may stay.
    return min(plausible, key=lambda reading: (reading.date, -reading.confidence), default=None)


def _category(countries: Mapping[str, float], direction: Direction | None, day: datetime.date) -> Category | None:
    """The layout proves nothing: neighbours copy it, and states used it before they joined."""
    inside = sum(probability for country, probability in countries.items() if is_member(country, day))
    share = inside / (sum(countries.values()) + 1e-6)
    return direction if share > _SURE_COUNTRY else "foreign" if share < 1 - _SURE_COUNTRY else None


def classify(image: Image, region: StampRegion) -> Stamp | None:
    """None if a closer look shows that the candidate is no stamp."""
    anatomy = examine(image, region.box, region.angle)
    if region.score * math.sqrt(1 - anatomy.family["nothing"]) < _LEAST_STAMP_SCORE:
        return None
    reading = _crossing_date(image, anatomy)
    if reading and reading.upside_down:
        anatomy = examine(image, region.box, anatomy.date_lines[0].angle + math.pi)
    date = reading.date if reading and reading.confidence >= _SURE else None
    if anatomy.schengen_layout < _SURE:
        kind: Kind = "other" if anatomy.family["office"] > 0.5 else "crossing"
        category: Category | None = "foreign" if anatomy.schengen_layout < _PERHAPS_SCHENGEN else None
        return Stamp(region.box, kind, category, date=date, sticker=anatomy.family["sticker"] > _PERHAPS_A_STICKER)

    directions = {name: anatomy.family[name] / anatomy.schengen_layout for name in ("entry", "exit")}
    direction = cast("Direction | None", _sure(directions, _SURE))
    countries = read_country(image, anatomy.ring)
    return Stamp(
        region.box,
        kind=cast("Kind", _sure(anatomy.mark, _SURE_DETAIL) or "crossing"),
        category=_category(countries, direction, reading.date if reading else datetime.date.today()),
        country=_sure(countries, _SURE_COUNTRY),
        direction=direction,
        date=date,
        mode=cast("Mode | None", _sure(anatomy.mode, _SURE_DETAIL)),
    )

"""Learning a stamp's design from one example, after the ART2 network that Kim and Park use for passports.

As in ART2, a new pattern becomes a node at once, the nearest node wins, and a vigilance test keeps unlike input from
being forced into any. Unlike in ART2, a node never moves: undoing a design must leave no trace of it.
"""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..readings import Direction, Stamp
from ..travel.schengen import is_member
from .signatures import likeness

VIGILANCE = 0.55
"""The least likeness between the signatures of two impressions of one design."""
CLOSE_CALL = 0.04
"""A design that comes this near to the winner's likeness must agree with it on a value, or that value stays unknown."""


@dataclass(frozen=True)
class Design:
    signature: bytes
    """Comparable only with signatures from the same versions of the networks."""
    country: str
    direction: Direction | None
    """None for a design that serves both ways."""
    id: int


@dataclass(frozen=True)
class Lesson:
    """What a design gives one stamp. A value that it does not give is None."""

    design: int
    country: str | None
    direction: Direction | None

    @property
    def values(self) -> dict[str, str]:
        return {name: value for name, value in (("country", self.country), ("direction", self.direction)) if value}

    def applied_to(self, stamp: Stamp) -> Stamp:
        return replace(stamp, country=stamp.country or self.country, direction=stamp.direction or self.direction)


def recognise(signature: bytes, designs: Sequence[Design]) -> Design | None:
    """The nearest design, or None if it fails the vigilance test or another country's is nearly as close."""
    return next(iter(_contenders(signature, designs)), None)


def is_teachable(stamp: Stamp) -> bool:
    """Whether it can be a design's example, and so whether a design can reach it."""
    return stamp.signature is not None and stamp.kind == "crossing" and stamp.category == "foreign"


def may_be_schengen(country: str, day: datetime.date | None) -> bool:
    return is_member(country, day or datetime.date.max)


def contradicts(stamp: Stamp, country: str, direction: Direction | None) -> bool:
    pairs = (stamp.country, country), (stamp.direction, direction)
    return any(read and taught and read != taught for read, taught in pairs)


def lesson_for(stamp: Stamp, designs: Sequence[Design]) -> Lesson | None:
    """What the designs say of the values that the readers left null, if they say anything for sure."""
    contenders = _contenders(stamp.signature, designs) if stamp.signature and is_teachable(stamp) else []
    if not contenders:
        return None
    winner = contenders[0]
    direction = winner.direction if all(design.direction == winner.direction for design in contenders) else None
    if contradicts(stamp, winner.country, direction) or may_be_schengen(winner.country, stamp.date):
        return None
    lesson = Lesson(winner.id, None if stamp.country else winner.country, None if stamp.direction else direction)
    return lesson if lesson.values else None


def _contenders(signature: bytes, designs: Sequence[Design]) -> list[Design]:
    """The winner, and after it those that are nearly as close. None at all if they name several countries."""
    scored = sorted(((likeness(design.signature, signature), design) for design in designs), key=lambda pair: -pair[0])
    if not scored or scored[0][0] < VIGILANCE:
        return []
    close = [design for score, design in scored if score >= scored[0][0] - CLOSE_CALL]
    return close if len({design.country for design in close}) == 1 else []

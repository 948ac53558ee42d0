"""What comparing a stamp with another found, in numbers and in an auditor's words."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..report import Region

Verdict = Literal["matches", "differs", "unclear"]

SIZE_TOLERANCE = 0.03
SHAPE_TOLERANCE = 0.006
"""How far a stamp's parts may lie from their places on average, as a share of its length."""
LIKENESS_TO_MATCH, LIKENESS_TO_DIFFER = 0.35, 0.5
"""Below them, a stamp may be of another design, or too poor an impression. It takes more to accuse than to clear."""
_ASTRAY = 0.007
"""A worn true impression can lie a little past the tolerance, which neither clears nor accuses it."""
_FAR_ASTRAY, _MANY_PATCHES = 0.01, 80
"""Past both, the likeness that clears also accuses: no other design fits so large a reference by chance."""
_CLOSE_FIT = 0.0035
"""Only a stamp whose parts lie as near their places is aligned well enough to be accused of its size alone."""
_MOST_NOISE = 0.03
"""Busier paper excuses no more, or true impressions on it would pass for clones."""


@dataclass(frozen=True)
class Agreement:
    """Of two stamps that may be clones."""

    flaws: float
    """The correlation of the changes along their strokes."""
    difference: float
    """How much darker or paler one is from place to place. This and the next are shares of the strokes' darkness."""
    unevenness: float
    """How much the ink varies over a stamp. Two even impressions agree without being clones."""
    noise: float
    """How much the bare paper differs."""
    apart: bool = False
    """The pages around them surely differ. Otherwise they may be one stamp, scanned twice."""

    @property
    def unexplained(self) -> float:
        """None will do alone: clean impressions hardly differ, and in small print the design passes for flaws."""
        excuse = math.sqrt((self.unevenness + 1e-3) * (min(self.noise, _MOST_NOISE) + 1e-3))
        return (1.002 - self.flaws) * self.difference / excuse


@dataclass(frozen=True)
class Twin:
    """A stamp and another with the same flaws. Two in one case give a twin each."""

    region: Region
    other: Region
    case: int | None
    """The other's, if that is another."""
    agreement: Agreement


@dataclass(frozen=True)
class Comparison:
    """Of a stamp with a reference."""

    likeness: float = 0
    """How well the reference's details are found in the stamp, once it is bent to suit."""
    displacement: float = 0
    """How far they lie from their places on average, as a share of the stamp's length."""
    size: float | None = None
    """How much larger it is, along the side that differs most. None unless the scales of both pages are known."""
    size_tolerance: float = SIZE_TOLERANCE
    """It is wider for a stamp of few pixels."""
    patches: int = 0
    """How many the reference has. A line of text has about fifty."""

    @property
    def wrong_shape(self) -> bool:
        return self.displacement > SHAPE_TOLERANCE

    @property
    def wrong_size(self) -> bool:
        return abs(self.size or 0) > self.size_tolerance

    @property
    def _likeness_to_differ(self) -> float:
        if self.displacement < _ASTRAY:
            return math.inf
        plain = self.displacement > _FAR_ASTRAY and self.patches >= _MANY_PATCHES
        return LIKENESS_TO_MATCH if plain else LIKENESS_TO_DIFFER

    @property
    def verdict(self) -> Verdict:
        if self.wrong_shape:
            return "differs" if self.likeness >= self._likeness_to_differ else "unclear"
        if self.likeness < LIKENESS_TO_MATCH or (self.wrong_size and self.displacement > _CLOSE_FIT):
            return "unclear"
        return "differs" if self.wrong_size else "matches"

    @property
    def size_in_words(self) -> str:
        if self.size is None:
            return "Its size is not compared, since the scale of this scan or of the reference's is not certain."
        return (
            f"It is {abs(self.size):.1%} {'larger' if self.size > 0 else 'smaller'}, "
            f"and up to {self.size_tolerance:.0%} is allowed."
        )

    @property
    def shape_in_words(self) -> str:
        return (
            f"Its parts lie {self.displacement:.2%} of its length from their places on average, "
            f"and up to {SHAPE_TOLERANCE:.1%} is allowed."
        )

    @property
    def faults(self) -> list[str]:
        return [self.size_in_words] * self.wrong_size + [self.shape_in_words] * self.wrong_shape


@dataclass(frozen=True)
class Check:
    region: Region
    reference: int
    comparison: Comparison


def deciding(checks: Iterable[Check]) -> Check:
    """Of one stamp's checks. A design may have several true editions, so one match clears it."""
    order = "matches", "differs", "unclear"
    return min(checks, key=lambda check: (order.index(check.comparison.verdict), -check.comparison.likeness))

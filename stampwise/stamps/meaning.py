"""Weighs what was seen on a stamp: its words, and whatever else speaks for a country or a direction."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from ..lexicon import Term, TermKind
from .spotting import Sighting

T = TypeVar("T")

_USAGE: dict[TermKind, tuple[float, float, float]] = {
    "country": (-2.5, -3.5, -6),
    "authority": (-3, -4.5, -6),
    "place": (-3.5, -5.5, -8),
    "direction": (-4.5, -7.5, -9),
    "common": (-5, -7, -9),
    "visa": (-8, -9, -10),
    "refusal": (-11, -12, -13),
}
"""By kind and rank, the log of how often a word of a stamp is this term, among the stamps that may carry it."""

_MOST_WEIGHT: dict[TermKind, float] = {"country": 11, "authority": 10, "place": 8.5}
"""However clear it is, a term can belong to a neighbouring stamp, and a place can have an unlisted namesake."""


def sure(probabilities: Mapping[T, float], least: float) -> T | None:
    likeliest = max(probabilities, key=probabilities.__getitem__, default=None)
    return likeliest if likeliest is not None and probabilities[likeliest] >= least else None


def weight(sighting: Sighting, most: float = math.inf) -> float:
    """The log of the factor by which it raises the odds of what its term means."""
    kind, rank = sighting.term.kind, sighting.term.rank
    return math.log1p(math.exp(min(sighting.evidence + _USAGE[kind][rank], _MOST_WEIGHT.get(kind, 6), most)))


def strongest(sightings: Iterable[Sighting]) -> list[Sighting]:
    """One for each term, the clearest first."""
    best: dict[Term, Sighting] = {}
    for sighting in sorted(sightings, key=lambda sighting: -sighting.evidence):
        best.setdefault(sighting.term, sighting)
    return list(best.values())


def posterior(priors: Mapping[T, float], clues: Iterable[tuple[T | None, float]]) -> dict[T, float]:
    """Each clue names a value and its weight."""
    weights: defaultdict[T | None, float] = defaultdict(float)
    for value, amount in clues:
        weights[value] += amount
    odds = {value: prior * math.exp(min(weights[value], 100)) for value, prior in priors.items()}
    total = sum(odds.values())
    return {value: share / total for value, share in odds.items()}

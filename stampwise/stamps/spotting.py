"""Finds the lexicon's terms in recognised lines, even where some of their letters cannot be read."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..lexicon import Term
from ..networks import Floats, Indices
from ..networks.vocabulary import WORD_ALPHABET
from .ctc import BLANK, SPACE, match
from .shortlist import Entry, shortlist

_LEAST_EVIDENCE = 3
_WHOLE_WORD = 2
"""The evidence in a word being just as long as the term."""
_STRICTNESS = 1.25
"""Readers lean towards likely words by themselves, so a loose fit is worth less than its probability says."""
_STRICTNESS_OF_ONE_SIGN = 4


@dataclass(frozen=True)
class Sighting:
    term: Term
    evidence: float
    """The log of how much better the term explains the ink than chance letters do."""
    line: int


def _joined(lines: Sequence[Floats]) -> tuple[Floats, Indices]:
    """One line after another, since a phrase may run over two, and each step's line. Runs of blanks are cut short."""
    gap = np.eye(len(WORD_ALPHABET), dtype=np.float32)[[SPACE]]
    steps = np.vstack([part for line in lines for part in (line, gap)])
    owners = np.repeat(np.arange(len(lines)), [len(line) + 1 for line in lines])
    blank = steps[:, BLANK] > 0.985
    kept = ~(blank & np.roll(blank, 1))
    return steps[kept], owners[kept]


@dataclass(frozen=True)
class _Claim:
    """An entry, and the steps that it would account for."""

    entry: Entry
    evidence: float
    first: float
    last: int

    @property
    def strength(self) -> float:
        """Of two terms on the same letters, the commoner wins a near tie."""
        return self.evidence + max(
            3 * (term.kind in ("common", "direction")) - 1.5 * term.rank for term in self.entry.terms
        )

    def clashes(self, other: "_Claim") -> bool:
        shared = min(self.last, other.last) - max(self.first, other.first) + 1
        shorter = min(self.last - self.first, other.last - other.first) + 1
        return 2 * shared > shorter and self.entry not in other.entry.padding and other.entry not in self.entry.padding


def _without_clashes(claims: Iterable[_Claim]) -> list[_Claim]:
    kept: list[_Claim] = []
    for claim in sorted(claims, key=lambda claim: -claim.strength):
        if claim.evidence > _LEAST_EVIDENCE and not any(claim.clashes(stronger) for stronger in kept):
            kept.append(claim)
    return kept


def _unpadded(claim: _Claim, claims: list[_Claim]) -> _Claim:
    padding = _without_clashes(other for other in claims if other.entry in claim.entry.padding)
    return replace(claim, evidence=claim.evidence - sum(part.evidence - _WHOLE_WORD for part in padding))


def _evidence(entry: Entry, probability: float) -> float:
    strictness = max(_STRICTNESS, _STRICTNESS_OF_ONE_SIGN / len(entry.spelling.symbols))
    return strictness * math.log(probability) + entry.surprise + _WHOLE_WORD


def spot(lines: Sequence[Floats]) -> list[Sighting]:
    """Each term that is seen, unless a likelier one takes up the same letters."""
    if not lines:
        return []
    entries, (steps, owners) = shortlist(lines), _joined(lines)
    found = match(steps, [entry.spelling for entry in entries])
    claims = [
        _Claim(entry, _evidence(entry, probability), first, last)
        for entry, probability, first, last in zip(entries, *(column.tolist() for column in found), strict=True)
    ]
    kept = _without_clashes(_unpadded(claim, claims) for claim in claims if claim.evidence > _LEAST_EVIDENCE)
    return [Sighting(term, claim.evidence, int(owners[claim.last])) for claim in kept for term in claim.entry.terms]

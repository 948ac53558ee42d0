"""Picks the few terms of the lexicon that are worth matching against some lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, combinations

import numpy as np

from ..lexicon import Term, terms
from ..networks import Floats
from ..networks.vocabulary import UNKNOWN_WORD, WORD_ALPHABET
from .ctc import BLANK, INDEX, SPACE, Spelling

_LENGTH = 60
_SURPRISES = np.array([2.8 if symbol < "\u0500" else 9 if len(symbol) > 1 else 5 for symbol in WORD_ALPHABET])
"""What it takes to come out by chance, in nats: for a letter, an Arabic word, and a Chinese or Korean sign."""


@dataclass(frozen=True)
class Entry:
    """The terms that are spelt alike."""

    spelling: Spelling
    terms: list[Term] = field(compare=False)

    @property
    def surprise(self) -> float:
        return float(_SURPRISES[list(self.spelling.symbols)].sum())

    @cached_property
    def padding(self) -> list["Entry"]:
        """The common words in a phrase. `IMMIGRATION` is no evidence for `KENYA IMMIGRATION`."""
        words = self.terms[0].text.split() if self.terms[0].kind != "common" else []
        if all(word in _common() for word in words):  # then it is the last word that makes the phrase
            words = words[:-1]
        parts = (" ".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2))
        return [common for part in parts if (common := _common().get(part))]

    @property
    def telling(self) -> tuple[int, ...]:
        """Its symbols without the padding."""
        if " " not in self.terms[0].text or not self.padding:
            return self.spelling.symbols
        padded = {word for common in self.padding for word in common.terms[0].text.split()}
        rest = " ".join(word for word in self.terms[0].text.split() if word not in padded)
        return Spelling.of(rest).symbols if rest else self.spelling.symbols


@cache
def _entries() -> list[Entry]:
    namesakes = defaultdict(list)
    for term in terms():
        namesakes[term.text.replace(" ", "")].append(term)
    entries = (Entry(Spelling.of(group[0].text), group) for group in namesakes.values())
    return [entry for entry in entries if INDEX[UNKNOWN_WORD] not in entry.spelling.symbols]


@cache
def _common() -> dict[str, Entry]:
    return {entry.terms[0].text: entry for entry in _entries() if entry.terms[0].kind == "common"}


class _Pairs:
    """Each entry's pairs of neighbouring symbols, one entry after another."""

    def __init__(self) -> None:
        spellings = [entry.telling for entry in _entries()]
        lengths = np.array([len(symbols) for symbols in spellings])
        symbols, self._starts = np.fromiter(chain.from_iterable(spellings), int), lengths.cumsum() - lengths
        before = np.roll(symbols, 1)
        before[self._starts] = BLANK  # stands for anything, so that a lone symbol has a pair too
        self._pairs = before * len(WORD_ALPHABET) + symbols
        surprises = np.add.reduceat(_SURPRISES[symbols], self._starts)
        self._worth = np.sqrt(surprises) / lengths
        self.handicap = 0.45 * np.sqrt(surprises) + [min(term.rank for term in entry.terms) / 5 for entry in _entries()]
        self.is_phrase = np.array([" " in entry.terms[0].text for entry in _entries()])

    def promise(self, steps: Floats) -> Floats:
        """For each entry, how far a line shows its pairs."""
        best = steps.argmax(1)
        seen = np.sqrt(steps[(steps[:, [BLANK, SPACE]].sum(1) < 0.7) & ((best != np.roll(best, 1)) | (best == BLANK))])
        pairs = np.maximum(seen[:-1].T @ seen[1:], 0.4 * seen[:-2].T @ seen[2:]).clip(0, 1)
        pairs[BLANK] = seen.max(0, initial=0)
        return np.asarray(np.add.reduceat(pairs.ravel()[self._pairs], self._starts) * self._worth)


_pairs = cache(_Pairs)


def shortlist(lines: Sequence[Floats]) -> list[Entry]:
    """With the padding of each. A phrase may run over two lines."""
    index = _pairs()
    promises = np.array([index.promise(steps) for steps in lines])
    best = np.maximum(promises, (promises + np.roll(promises, 1, 0)) * index.is_phrase * 0.6).max(0)
    chosen = [_entries()[choice] for choice in np.argpartition(index.handicap - best, _LENGTH)[:_LENGTH].tolist()]
    return list(dict.fromkeys(chain(chosen, *(entry.padding for entry in chosen))))

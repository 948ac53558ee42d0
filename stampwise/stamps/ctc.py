"""From a line reader's steps to texts. A step holds each symbol's probability, in WORD_ALPHABET or the start of it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..networks import Floats, Indices
from ..networks.vocabulary import WORD_ALPHABET, spell

INDEX = {symbol: index for index, symbol in enumerate(WORD_ALPHABET)}
BLANK, SPACE = INDEX["_"], INDEX[" "]

_BREAKS = [index for symbol, index in INDEX.items() if not (symbol < "\u0500" and symbol.isalpha()) and index != BLANK]
_BEAMS = 8
_NEGLIGIBLE = 0.03
_MISREAD = 0.0015
"""The least probability of any symbol at any step, since a reader can be sure and wrong."""
_RUN_ON = 0.02
"""How often the space before or after a word goes unseen."""
_SPLIT = 0.15
"""How often a space is seen inside a word."""


class Spelling(NamedTuple):
    symbols: tuple[int, ...]
    """From left to right and without spaces, which readers often miss."""
    word_ends: tuple[bool, ...]

    @classmethod
    def of(cls, text: str) -> "Spelling":
        signs = spell(text)[:: -1 if any("\u0600" <= sign <= "\u06ff" for sign in text) else 1]
        pairs = [
            (INDEX[sign], after == " ") for sign, after in zip(signs, [*signs[1:], " "], strict=True) if sign != " "
        ]
        return cls(*zip(*pairs, strict=True))


def likely_texts(steps: Floats) -> dict[str, float]:
    """Prefix beam search."""
    beams: dict[tuple[str, str], float] = {("", "_"): 1.0}  # by text, and the symbol of the last step
    kept = np.where(steps > _NEGLIGIBLE, steps, 0)
    # What is too faint to follow up is shared out, or every step would wear the likeliest text down a little.
    kept *= np.minimum(1 / kept.sum(1, keepdims=True).clip(_NEGLIGIBLE), 1 + _NEGLIGIBLE / 2)
    rows, columns = np.nonzero(kept)
    options = zip(rows.tolist(), columns.tolist(), kept[rows, columns].tolist(), strict=True)
    for _, step in groupby(options, itemgetter(0)):
        extended: defaultdict[tuple[str, str], float] = defaultdict(float)
        for _, column, share in step:
            symbol = WORD_ALPHABET[column]
            for (text, last), probability in beams.items():
                extended[text if column == BLANK or symbol == last else text + symbol, symbol] += probability * share
        beams = dict(nlargest(_BEAMS, extended.items(), itemgetter(1))) if len(extended) > _BEAMS else extended
    texts: defaultdict[str, float] = defaultdict(float)
    for (text, _), probability in beams.items():
        texts[text] += probability
    return texts


def _word_edges(steps: Floats) -> Floats:
    """By step, the probability that no letter comes straight before it."""
    edges, edge = [], 1.0
    for blank, gap in zip(steps[:, BLANK].tolist(), steps[:, _BREAKS].sum(1).tolist(), strict=True):
        edges.append(edge)
        edge = gap + blank * edge
    return np.maximum(edges, _RUN_ON)


class Matches(NamedTuple):
    """Where each of some spellings fits best: its probability there, and its first and last step."""

    probabilities: Floats
    firsts: Floats
    lasts: Indices


def match(steps: Floats, spellings: Sequence[Spelling], *, whole_words: bool = True) -> Matches:
    """CTC's forward pass, free to start and end anywhere."""
    symbols, word_ends = (np.concatenate(column) for column in zip(*spellings, strict=True))
    lasts = np.cumsum([len(spelling.symbols) for spelling in spellings]) - 1
    firsts = np.concatenate([[0], lasts[:-1] + 1])
    may_follow = (symbols != np.roll(symbols, 1))[1:]  # a doubled letter needs a blank between
    floored = (steps.astype(float) + _MISREAD).clip(0, 1)
    shown = floored[:, symbols]
    silent = floored[:, BLANK, None] + steps[:, SPACE, None] * np.where(word_ends | (not whole_words), 1, _SPLIT)
    opens, closes = (_word_edges(steps), _word_edges(steps[::-1])[::-1]) if whole_words else np.ones((2, len(steps)))
    # The imaginary parts carry each path's probability times its first step, which gives the mean start for nothing.
    on, after, arriving = np.zeros((3, len(symbols)), complex)
    ends = np.empty((len(steps), len(spellings)), complex)
    for step in range(len(steps)):
        arriving[1:] = after[:-1] + on[:-1] * may_follow
        arriving[firsts] = opens[step] * complex(1, step)
        on, after = (on + arriving) * shown[step], (on + after) * silent[step]
        ends[step] = on[lasts]
    ends *= closes[:, None]
    last_steps = ends.real.argmax(0)
    best = ends[last_steps, np.arange(len(spellings))] + math.ulp(0)
    return Matches(best.real, best.imag / best.real, last_steps)

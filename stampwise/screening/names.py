"""Names as a zone spells them and as lists do.

A zone has only A to Z, each state transliterates in its own way, and a long name is cut. None of that can be undone,
so both sides are reduced to a skeleton in which those choices leave no trace.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import OSA

MOST_WORDS = 10

_SYLLABLES = re.compile(r"[\u3400-\u9fff\uac00-\ud7a3]")
_APOSTROPHES = re.compile("['`\"]")
_WORDS = re.compile("[A-Z]{2,}")
_NOT_NAMES = {"FNU", "LNU", "XXX", "MR", "MRS", "MS", "DR"}
_DOUBLED = (r"(.)\1+", r"\1")
_REDUCTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("(?<=[NU])XX", ""),  # Ñ and Ü
        ("DJ", "D"),  # Đ
        ("TS?CH", "CH"),
        ("SCH", "SH"),
        ("KH", "H"),
        ("PH", "F"),
        ("X", "KS"),
        ("CK|Q", "K"),
        ("W", "V"),
        ("[JY]", "I"),
        ("^IE", "E"),
        _DOUBLED,  # Å and ß too
        ("(?<=[AIOU])E", ""),  # Ä, Æ, Ö, Ø and Ü
        ("OU", "U"),
        _DOUBLED,
    ]
]
_VOWELS = re.compile("[AEIOU]")
_LONGEST_COMPOUND = 3
_SHORTEST_NEAR_WORD = 6


class Pairing(NamedTuple):
    """The positions of the words that found no partner in the other name."""

    own: set[int]
    other: set[int]
    near: bool
    """Some partners are only nearly alike."""


def words(name: str | None) -> list[str]:
    """In Latin capitals, without initials and titles.

    >>> words("Dr. Seán F. O'Brien-Müller")
    ['SEAN', 'OBRIEN', 'MULLER']
    """
    name = name or ""
    if not name.isascii():
        name = anyascii(_SYLLABLES.sub(r" \g<0> ", unicodedata.normalize("NFC", name)))
    found = _WORDS.findall(_APOSTROPHES.sub("", name.upper()))
    return [word for word in found if word not in _NOT_NAMES][:MOST_WORDS]


@lru_cache(2**16)
def skeleton(word: str) -> str:
    """
    >>> {skeleton(spelling) for spelling in ("MULLER", "MUELLER", "MUXXLLER")}
    {'MULER'}
    """
    for pattern, replacement in _REDUCTIONS:
        word = pattern.sub(replacement, word)
    return word


def stems(name: Sequence[str]) -> list[str]:
    """The first two consonants of each word, which other vowels, a cut end or a lost space leave as they are."""
    found = []
    for word, following in zip(name, [*name[1:], ""], strict=False):
        found.append(stem := _consonants(word)[:2])
        if len(stem) < 2:
            found.append((stem + _consonants(following))[:2])
    return found


def pair_up(own: Sequence[str], other: Sequence[str], *, cut: bool) -> Pairing:
    """In any order, and with compounds written together or apart. Where `own` is `cut`, its words may be too."""
    left, right = set(range(len(own))), set(range(len(other)))
    for (mine, spelling), (theirs, other_spelling) in product(_compounds(own), _compounds(other)):
        if spelling == other_spelling and mine <= left and theirs <= right:
            left, right = left - mine, right - theirs
    near = False
    for first, second in product(sorted(left), sorted(right)):
        if first in left and second in right:
            begins = cut and skeleton(other[second]).startswith(skeleton(own[first])[:-1] or own[first])
            if begins or _nearly(own[first], other[second]):
                left, right, near = left - {first}, right - {second}, near or not begins
    return Pairing(left, right, near)


def has_trace_in(part: Sequence[str], name: Sequence[str]) -> bool:
    """Whether any word could be one of the name's, however it was misspelt, shortened or joined."""
    spellings = [spelling for _, spelling in _compounds(name)]
    return any(
        mine.startswith(theirs) or theirs.startswith(mine) or OSA.normalized_similarity(mine, theirs) >= 0.66
        for (_, mine), theirs in product(_compounds(part), spellings)
    )


def _compounds(name: Sequence[str]) -> Iterator[tuple[set[int], str]]:
    """Each word, and then each run of words as one."""
    for length in range(1, _LONGEST_COMPOUND + 1):
        for start in range(len(name) - length + 1):
            yield set(range(start, start + length)), skeleton("".join(name[start : start + length]))


def _nearly(first: str, second: str) -> bool:
    """One slip apart, or two vowels, as MOHAMMED and MUHAMMAD are. Short words differ too easily for that."""
    if max(len(first), len(second)) < _SHORTEST_NEAR_WORD:
        return False
    slips = min(OSA.distance(first, second), OSA.distance(skeleton(first), skeleton(second)))
    return slips <= (2 if _consonants(first) == _consonants(second) else 1)


@lru_cache(2**16)
def _consonants(word: str) -> str:
    return _VOWELS.sub("", skeleton(word))

"""From the likelihood of every character at every place to the text of a zone.

What issuers usually print, and the check digits, only choose among characters that the image leaves open. A character
that is clearly printed stands even if it breaks a check, since that is the evidence that auditors look for.
"""

import contextlib
import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..networks import Floats, Indices, softmax
from ..networks.vocabulary import GLYPHS
from .countries import PRINTED_COUNTRIES
from .layouts import FILLER, LAYOUTS, TD3, ZoneLayout, layout_of
from .parse import DOUBTFUL, parse_mrz

_CHARACTERS = GLYPHS.rstrip()
_UNUSUAL_CHARACTER = math.log(3e-4)
_UNKNOWN_COUNTRY = math.log(0.02)
_LETTER_AFTER_NAME = math.log(0.003)
_OPEN = math.log(1 / 60)
"""The check digits may only choose a text that is at least this likely, against the likeliest."""
_CLEAR = math.log(5)
"""Where a check depends on it, a character that the image favours this much stands, however unusual it is there."""
_CONCEIVABLE = math.log(1 / 1000)
"""A failing check is an accusation. It is certain only if no text that passes is even this likely."""
_OVERCONFIDENCE = 1.35
"""The temperature at which confidences come true on synthetic zones."""
_MOST_ALTERNATIVES = 10
_SURE = 0.98


@dataclass(frozen=True)
class Reading:
    lines: tuple[str, ...]
    certain: bool
    confidences: Floats


@cache
def _usual(layout: ZoneLayout) -> Floats:
    usual = [[[character in alphabet for character in _CHARACTERS] for alphabet in line] for line in layout.alphabets]
    if layout.width == TD3.width:  # only passports and visas are this wide
        usual[0][0] = [character in "PV" for character in _CHARACTERS]
    return np.where(usual, 0, _UNUSUAL_CHARACTER)


@cache
def _country_codes() -> Indices:
    return np.array([[_CHARACTERS.index(character) for character in code] for code in sorted(PRINTED_COUNTRIES)])


@cache
def _checked(layout: ZoneLayout) -> NDArray[np.bool_]:
    checked = np.zeros((layout.height, layout.width, 1), bool)
    for check in layout.checks.values():
        for span in (check.digit, *check.covers):
            checked[span.line, span.start : span.stop] = True
    return checked


def _spell(choices: Indices) -> tuple[str, ...]:
    return tuple("".join(_CHARACTERS[index] for index in line) for line in choices)


def _favour_known_country(scores: Floats) -> None:
    """`scores` is the three places of a country code."""
    known = _country_codes()
    totals = scores[np.arange(3), known].sum(1)
    if totals.max() > scores.max(1).sum() + _UNKNOWN_COUNTRY:
        scores[np.arange(3), known[totals.argmax()]] -= _UNKNOWN_COUNTRY / 2


def _favour_trailing_fillers(scores: Floats) -> None:
    """`scores` is the places of a name, in which three fillers running mean that it has ended."""
    end = _spell(scores.argmax(1)[None])[0].find(FILLER * 3, 1)
    if end > 0:
        scores[end + 3 :, _CHARACTERS.index(FILLER)] -= _LETTER_AFTER_NAME


def _expectations(likelihoods: Floats, layout: ZoneLayout) -> Floats:
    scores: Floats = likelihoods + _usual(layout)
    for name, field in layout.fields.items():
        places = scores[field.span.line, field.span.start : field.span.stop]
        if name in ("issuer", "nationality"):
            _favour_known_country(places)
        elif name == "name":
            _favour_trailing_fillers(places)
    return scores


def _is_valid(choices: Indices) -> bool:
    with contextlib.suppress(ValueError):
        return parse_mrz("\n".join(_spell(choices))).valid
    return False


def _valid_texts(scores: Floats, best: Indices, least: float = _OPEN) -> list[tuple[float, Indices]]:
    """The texts near the likeliest one that pass every check, each with its odds against it."""
    costs = scores - scores.max(2, keepdims=True)
    np.put_along_axis(costs, best[..., None], -np.inf, 2)
    alternatives = sorted(map(tuple, np.argwhere(costs > least)), key=lambda place: -costs[place])[:_MOST_ALTERNATIVES]
    found = []
    for changes in (changes for count in range(4) for changes in combinations(alternatives, count)):
        cost = sum(costs[change] for change in changes)
        if cost > least and len({change[:2] for change in changes}) == len(changes):
            choices = best.copy()
            for line, column, character in changes:
                choices[line, column] = character
            if _is_valid(choices):
                found.append((math.exp(cost), choices))
    return found


def _confidences(shares: Floats, choices: Indices, valid: list[tuple[float, Indices]]) -> Floats:
    """Of each chosen character, given that few zones fail a check. `shares` is what the image alone says."""

    def seen_as(text: Indices) -> Floats:
        return np.take_along_axis(shares, text[..., None], 2)[..., 0]

    seen, failing = seen_as(choices), math.exp(_OPEN)
    agreeing = sum(seen_as(text).prod() * (text == choices) for _, text in valid)
    passing = sum(seen_as(text).prod() for _, text in valid)
    return np.asarray((agreeing + failing * (seen - agreeing)) / (passing + failing * (1 - passing)))


def decode(likelihoods: Floats) -> Reading:
    """`likelihoods` holds logarithms, by line, column and GLYPHS, in the shape of one of the layouts."""
    hidden, likelihoods = np.exp(likelihoods[..., -1]), likelihoods[..., :-1]
    shaped = next(layout for layout in LAYOUTS.values() if (layout.height, layout.width) == likelihoods.shape[:2])
    layout = layout_of(_spell(likelihoods.argmax(2))) or shaped
    expected = _expectations(likelihoods, layout)
    ruled_out = _checked(layout) & (likelihoods < likelihoods.max(2, keepdims=True) - _CLEAR)
    scores = np.where(ruled_out, -np.inf, expected)
    choices, shares = scores.argmax(2), softmax(expected)
    if valid := _valid_texts(scores, choices):
        odds, choices = max(valid, key=lambda text: text[0])
        # One wrong guess in ten passes a check, so a choice among many doubts proves little.
        unrivalled = odds / sum(text[0] for text in valid) > _SURE
        clear = unrivalled and odds > 0.3 and (shares.max(2) < DOUBTFUL).sum() <= 3
    else:
        clear = shares.max(2).min() > _SURE and not _valid_texts(expected, expected.argmax(2), _CONCEIVABLE)
    confidences = _confidences(softmax(expected / _OVERCONFIDENCE), choices, valid) * np.where(
        hidden > 0.5, 1 - hidden, 1
    )
    return Reading(_spell(choices), bool(clear and confidences.min() >= DOUBTFUL), confidences.clip(0, 1).round(3))

"""What one border stamp says: its country, crossing point and direction, among words that mean nothing."""

from collections import defaultdict
from functools import cache

from stampwise.lexicon import Term, countries_that_stamp, terms
from stampwise.networks.vocabulary import UNKNOWN_WORD, spell

from . import lettering
from .chance import chance, digits, pick, weighted, whole
from .words import SCRIPTS, Words, foreign_words, set_words

_COPIES_BY_RANK = (6, 2, 1)
_KEY_SHARES = {"country": 0.85, "direction": 0.85, "place": 0.8, "authority": 0.3}


@cache
def _terms() -> dict[tuple[str, str | None], list[Term]]:
    """By kind and country, the commoner ones repeated."""
    found: defaultdict[tuple[str, str | None], list[Term]] = defaultdict(list)
    for term in terms():
        if UNKNOWN_WORD not in spell(term.text):
            found[term.kind, term.country] += [term] * _COPIES_BY_RANK[term.rank] * (1 if term.text.isascii() else 3)
    return dict(found)


@cache
def _countries() -> dict[str, float]:
    return {country: len(found) ** 0.6 for (kind, country), found in _terms().items() if kind == "place" and country}


def any_place(country: str) -> Term | None:
    places = _terms().get(("place", country))
    return pick(places) if places else None


def _filler() -> str:
    kind = weighted({"common": 60, "invented": 25, "number": 10, "initials": 5})
    if kind == "common":
        return pick(_terms()["common", None]).text if chance(0.3) else pick(lettering.common_words())
    if kind == "initials":
        return "".join(f"{letter}." for letter in lettering.word()[: whole(1, 3)])
    return lettering.word() if kind == "invented" else digits(whole(1, 4))


class Wording:
    """Hands out a die's lines as its engraver asks for them. `said` holds the terms that found room."""

    def __init__(self, country: str | None = None, direction: str | None = None) -> None:
        self.country = country or weighted(_countries())
        self.direction = direction or pick(["entry", "exit"])
        self.font, self._tracking = lettering.font(), pick([0, 0, 0, 2, 4, 8])
        self._script = pick([*SCRIPTS, "arabic"]) if chance(0.3) else None
        self._title_share = pick([0, 0, 0.2, 0.8])
        self.said: list[Term] = []
        self._unsaid = [term for kind, share in _KEY_SHARES.items() if chance(share) and (term := self._key(kind))]

    def _speaks(self, term: Term) -> bool:
        return self.country in (countries_that_stamp(term.text) or {self.country})

    def _key(self, kind: str) -> Term | None:
        options = _terms().get((kind, self.country), []) + (_terms()[kind, None] if kind == "direction" else [])
        fitting = [term for term in options if term.direction in (None, self.direction) and self._speaks(term)]
        return pick(fitting) if fitting else None

    def line(self, length: float, *, full: bool = False) -> Words:
        """About `length` characters. Unless it must be `full`, a key word may stand alone."""
        fitting = [term for term in self._unsaid if len(term.text) <= 1.4 * length + 2]
        term = pick(fitting) if fitting and chance(0.85) else None
        if not term and self._script and chance(0.6):
            return foreign_words(self._script, int(length))
        parts = [term.text if term else _filler()]
        if term:
            self._unsaid.remove(term)
            self.said.append(term)
        alone = not parts[0].isascii() or (term and not full and chance(0.6))
        while not alone and len(" ".join(parts)) < length - 4:
            if (filler := _filler()).isascii():
                parts.insert(pick([0, len(parts)]), filler)
        text = weighted({" ": 12, " - ": 1, "-": 0.5, "/": 0.5}).join(parts)
        text = text.title() if chance(self._title_share) else text
        font = self.font if chance(0.8) else None
        return set_words(text, font, self._tracking, varies=bool(term and term.kind == "place"))

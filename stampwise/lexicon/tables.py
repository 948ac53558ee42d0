"""Loads the tables of terms that lie beside this module."""

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from ..readings import Direction, Mode

TermKind = Literal["country", "authority", "place", "direction", "common", "visa", "refusal"]

FOLDER = Path(__file__).parent
COMPILED = ("words.tsv", "authorities.tsv", "formal_names.tsv", "crossings.tsv")
GENERATED = ("countries.tsv", "airports.tsv")


class Term(NamedTuple):
    """A word or phrase, and what it says about the stamp that carries it."""

    text: str
    """As `fold` spells it."""
    country: str | None
    direction: Direction | None
    mode: Mode | None
    kind: TermKind
    rank: int
    """0 for the most frequent terms, 1 for ordinary ones, 2 for rare ones."""
    name: str | None
    """How to display a place."""


def read_table(file_name: str) -> list[Term]:
    _header, *lines = (FOLDER / file_name).read_text(encoding="utf-8").splitlines()
    return [
        Term._make((text, country or None, direction or None, mode or None, kind, int(rank), name or None))
        for text, country, direction, mode, kind, rank, name in (line.split("\t") for line in lines)
    ]


@cache
def terms() -> tuple[Term, ...]:
    """Every term. A text that several countries use has one term for each."""
    return tuple(term for file_name in (*COMPILED, *GENERATED) for term in read_table(file_name))

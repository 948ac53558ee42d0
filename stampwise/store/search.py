"""Finding cases by a name or a document number, however it is spelt.

Each word is stored under several keys: itself, itself less any one letter, and its consonants. Two words that are one
slip apart then share a key, and so do most transliterations of a name. One index answers in a few milliseconds,
where comparing trigrams would visit every holder with a common name.
"""

import re
from collections.abc import Iterable, Iterator

from anyascii import anyascii
from sqlalchemy import ColumnElement, cast, func, select
from sqlalchemy.dialects.postgresql import TSQUERY, insert
from sqlalchemy.orm import Session

from ..lexicon import fold
from ..mrz import Zone
from .tables import Case, SearchKeys

MOST_WORDS = 6
LONGEST_WORD = 40
SHORTEST_MISSPELT = 4
CANDIDATES = 1000
"""Of a search that matches more cases, only so many are put in order."""

_ALIKE = str.maketrans("CQZWJ", "KKSVY")


def search_keys(case_name: str, zones: Iterable[Zone]) -> str:
    """As the text of a `tsvector`. Words are in upper case and their variants in lower, so the two never meet."""
    keys = set(_words(case_name))
    for zone in zones:
        for text in (zone.surname, zone.given_names, zone.document_number):
            words = _words(text or "")
            for word in {*words, "".join(words)} - {""}:
                keys |= {word, *_slips(word), *_sounds(word)}
    return " ".join(sorted(keys))


def index_case(session: Session, case: Case, zones: Iterable[Zone]) -> None:
    row = insert(SearchKeys).values(case_id=case.id, terms=search_keys(case.name, zones))
    terms = row.excluded.terms
    changed = SearchKeys.terms != terms
    session.execute(row.on_conflict_do_update(index_elements=["case_id"], set_={"terms": terms}, where=changed))


def find_cases(session: Session, text: str, limit: int, among: ColumnElement[bool] | None = None) -> list[Case]:
    """The closest matches first, and among equally close ones the worst. A case's own number finds it too."""
    found: dict[int, Case] = {}
    number = re.fullmatch(r"(?:case|#)?\s*([0-9]{1,18})", text.strip().lower())
    conditions = [] if among is None else [among]
    if number and (case := session.scalar(select(Case).where(Case.id == int(number[1]), *conditions))):
        found[case.id] = case
    # For a common beginning Postgres would read the table, and matching every row's keys is slower than it reckons.
    session.execute(select(func.set_config("enable_seqscan", "off", True)))
    for query in _queries(_words(text)[:MOST_WORDS]):
        matching = select(SearchKeys.case_id).where(SearchKeys.terms.bool_op("@@")(cast(query, TSQUERY)))
        # Planned apart, since with a limit in sight Postgres would rather read the table than the index.
        matches = matching.cte().prefix_with("MATERIALIZED")
        candidates = select(matches).limit(CANDIDATES)
        if among is not None:
            candidates = candidates.join(Case, Case.id == matches.c.case_id).where(among)
        ordered = select(Case).where(Case.id.in_(candidates)).order_by(Case.rank, Case.id).limit(limit)
        found |= {case.id: case for case in session.scalars(ordered)}
        if len(found) >= limit:
            break
    return list(found.values())[:limit]


def _queries(words: list[str]) -> Iterator[str]:
    """Ever more forgiving. Every word must match, or all of them run together, as in a number typed with spaces."""
    if words:
        for leniency in range(1, 5):
            apart = " & ".join(_any_spelling(word, leniency) for word in words)
            yield apart if len(words) == 1 else f"{apart} | {_any_spelling(''.join(words), leniency)}"


def _any_spelling(word: str, leniency: int) -> str:
    beginning = [f"{word}:*"] if len(word) > 2 else []
    steps = [[word], beginning, _slips(word), _sounds(word)][:leniency]
    return f"({' | '.join(key for step in steps for key in step)})"


def _words(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in re.findall("[A-Z0-9]+", fold(anyascii(text)))]


def _slips(word: str) -> list[str]:
    shortened = [word[:at] + word[at + 1 :] for at in range(len(word))] if len(word) >= SHORTEST_MISSPELT else []
    return [each.lower() for each in (word, *shortened)]


def _sounds(word: str) -> list[str]:
    """MOHAMMED and MUHAMAD have the same one, and so have MULLER and MUELLER."""
    if not word.isalpha() or len(word) < SHORTEST_MISSPELT:
        return []
    plain = word.replace("PH", "F").translate(_ALIKE)
    consonants = re.sub("[AEIOU]", "A", plain[0]) + re.sub("[AEIOUYH]", "", plain[1:])
    return ["_" + re.sub(r"(.)\1+", r"\1", consonants)]

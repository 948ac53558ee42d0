"""Invented people, as a watchlist has them and as their passports spell them."""

import csv
import io
import random
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate

from stampwise.geometry import Box
from stampwise.mrz import Zone
from stampwise.mrz.layouts import TD3

_COUNTRIES = ("DEU", "ESP", "IND", "IRN", "NGA", "NOR", "TUR", "UKR")
_ONSETS = [*"bdfghjklmnprstvz" * 2, "ch", "sh", "kh", "br", "tr", "st", "w", "y", "ñ", "ß", ""]
_VOWELS = [*"aeiou" * 6, *"äöüåøé", "ai", "ou"]
_CODAS = [*"nrlsmk", *[""] * 8]
_SPELLINGS = [
    str.maketrans(dict(zip("äöüåøéñß", letters.split(), strict=True)) | {"-": "<", " ": "<", "'": ""})
    for letters in ("ae oe ue aa oe e n ss", "a o u a oe e n ss", "ae oe uxx aa oe e nxx ss")
]
_FIRST_BIRTH, _BIRTH_DAYS = date(1945, 1, 1), 60 * 365


@dataclass(frozen=True)
class Person:
    surname: str
    given_names: list[str]
    born: date
    number: str
    country: str
    year_only: bool
    """The list knows no more of the birth."""
    number_listed: bool


class Population:
    """Each country has its own names. One in 80 has its commonest surname, and one in 55 its commonest given name."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._surnames = {country: [self._word() for _ in range(20_000)] for country in _COUNTRIES}
        self._given_names = {country: [self._word() for _ in range(2_000)] for country in _COUNTRIES}
        self._shares = {size: list(accumulate(1 / (rank + 10) for rank in range(size))) for size in (2_000, 20_000)}

    def person(self) -> Person:
        chance = self._chance
        country = chance.choice(_COUNTRIES)
        surname = chance.choice("- '").join(self._draw(self._surnames[country], 1 + (chance.random() < 0.15)))
        given_names = self._draw(self._given_names[country], chance.choice([1, 1, 1, 1, 1, 2, 2, 2, 2, 3]))
        born = _FIRST_BIRTH + timedelta(chance.randrange(_BIRTH_DAYS))
        if chance.random() < 0.03:  # Where the day is not known, registries write the first of January.
            born = born.replace(month=1, day=1)
        number = f"{chance.choice('ABCEKLMNPRSTUXYZ')}{chance.randrange(10**8):08}"
        return Person(surname, given_names, born, number, country, chance.random() < 0.15, chance.random() < 0.3)

    def _draw(self, names: list[str], count: int) -> list[str]:
        return self._chance.choices(names, cum_weights=self._shares[len(names)], k=count)

    def _word(self) -> str:
        pick = self._chance.choice
        return "".join(pick(_ONSETS) + pick(_VOWELS) + pick(_CODAS) for _ in range(pick([1, 2, 2, 2, 3, 3, 4])))


def as_list(people: list[Person]) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["surname", "given names", "birth date", "document number", "issuer", "reason"])
    for each in people:
        born, number = each.born.year if each.year_only else each.born, each.number if each.number_listed else ""
        writer.writerow([each.surname, " ".join(each.given_names), born, number, each.country, "Invented"])
    return text.getvalue().encode()


def passport(person: Person, chance: random.Random) -> Zone:
    """Spelt in any state's way, cut to fit, and sometimes without the middle names or with its parts swapped."""
    shortened = len(person.given_names) > 1 and chance.random() < 0.2
    parts = [person.surname, " ".join(person.given_names[: 1 if shortened else None])]
    if chance.random() < 0.1:
        parts.reverse()
    spelling = chance.choice(_SPELLINGS)
    fields = {
        "document_code": "P",
        "issuer": person.country,
        "name": "<<".join(part.translate(spelling).upper() for part in parts),
        # Half of the listed have had a new passport since.
        "document_number": person.number if chance.random() < 0.5 else f"W{chance.randrange(10**8):08}",
        "birth_date": f"{person.born:%y%m%d}",
        "expiry_date": "310622",
    }
    return Zone.from_lines(TD3.compose(fields), box=Box(0, 0, 1, 1), certain=True)

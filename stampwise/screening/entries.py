"""A watchlist's entries, the keys under which a zone finds them, and whether it matches one."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations
from typing import Literal

from ..mrz import Zone
from .holders import births_agree, name_may_be_cut, name_of
from .names import pair_up, stems, words

Ground = Literal["name", "date of birth", "year of birth", "document number", "issuer"]
_Closeness = Literal["loose", "close", "whole"]
"""Which words one name may have and the other lack: any; middle names that only the list has; or none."""

_NOT_IN_NUMBERS = re.compile("[^0-9A-Z]")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp1254", "mac_roman")
_WHOLE_DATE = len("1987-03-14")


@dataclass(frozen=True)
class Entry:
    """A person or a document, as the list spells them."""

    row: int
    names: tuple[str, ...] = ()
    birth_dates: tuple[str, ...] = ()
    """As `1987-03-14`, `1987-03` or `1987`."""
    numbers: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()
    """Any of them may have issued any of the numbers."""
    reason: str | None = None
    reference: str | None = None
    """The list's own id for it."""
    code_page: str | None = None
    """How its names were read, if the file was not Unicode."""
    common_name: bool = False
    """So many in its list have its first and last words that those, with a year of birth, single out nobody."""

    @property
    def spellings(self) -> set[str]:
        """Such a file does not say what its letters are, so a name counts as each usual code page reads it."""
        raw = [name.encode(self.code_page, "ignore") for name in self.names] if self.code_page else []
        return {*self.names, *(name.decode(page, "ignore") for name in raw for page in _CODE_PAGES)}

    @property
    def can_match(self) -> bool:
        """A name alone or a number alone fits too many people. Initials are no name, and zeros no number."""
        if any(map(_plain_number, self.numbers)):
            return bool(self.countries or self.names or self.birth_dates)
        return bool(self.birth_dates) and any(map(words, self.names))

    @property
    def may_rest_on_year(self) -> bool:
        """It could match by its name and no more than a year or a month."""
        return bool(self.names) and any(len(birth) < _WHOLE_DATE for birth in self.birth_dates)

    @property
    def identity(self) -> str:
        """What it keeps from one edition to the next."""
        return f"{self.reference} {self.names[:1]}" if self.reference else f"{self.names[:1]} {self.numbers[:1]}"


@dataclass(frozen=True)
class Listing:
    """An entry in its list."""

    id: int
    watchlist: str
    entry: Entry
    has_photo: bool = False


def entry_keys(entry: Entry) -> set[int]:
    """An entry is compared with the zones that share one of its keys."""
    return _keys(map(words, entry.spellings), entry.birth_dates, entry.numbers)


def zone_keys(zone: Zone) -> set[int]:
    births = [str(zone.birth_date)] if zone.birth_date else []
    return _keys([name_of(zone)], births, [zone.document_number or ""])


def grounds(zone: Zone, entry: Entry) -> list[Ground]:
    """All that agrees, if it is enough for a match. Otherwise nothing."""
    own_number = _plain_number(zone.document_number or "")
    number = bool(own_number) and own_number in map(_plain_number, entry.numbers)
    births = [birth for birth in entry.birth_dates if zone.birth_date and births_agree(birth, str(zone.birth_date))]
    if not (number or births):
        return []
    day = isinstance(zone.birth_date, date) and any(len(birth) == _WHOLE_DATE for birth in births)
    # Many namesakes share a year, so with no more than that the name must agree closely.
    closeness: _Closeness = "loose" if day or number else "whole" if entry.common_name else "close"
    name = any(_is_named(zone, words(listed), closeness) for listed in entry.spellings)
    issuer = number and zone.issuer in entry.countries
    if not (name or issuer or (number and day)):
        return []
    agreements: dict[Ground, bool] = {
        "name": name,
        "date of birth" if day else "year of birth": bool(births),
        "document number": number,
        "issuer": issuer,
    }
    return [ground for ground, agrees in agreements.items() if agrees]


def _is_named(zone: Zone, listed: Sequence[str], closeness: _Closeness) -> bool:
    exactly = closeness != "loose"
    name, surname, cut = name_of(zone), len(words(zone.surname)), name_may_be_cut(zone)
    own, other, near = pair_up(name, listed, cut=cut)
    if not own and (cut or not other):
        return bool(name) and not (exactly and near)
    if closeness == "whole":
        return False
    paired = set(range(len(name))) - own
    if len(paired) < 2 or (own and other) or (exactly and (own or near or other & {0, len(listed) - 1})):
        return False
    return surname in (0, len(name)) or min(paired) < surname <= max(paired)


def _keys(names: Iterable[Sequence[str]], births: Sequence[str], numbers: Iterable[str]) -> set[int]:
    """Each number, and each year of birth with each two words of a name. Keys that collide only cost time."""
    keys = set(filter(None, map(_plain_number, numbers)))
    for name in names if births else ():
        found = sorted(stems(name))
        pairs = [*combinations(found, 2)] or [(stem, stem) for stem in found]
        keys.update(f"{birth[2:4]} {first} {second}" for birth in births for first, second in pairs)
    return {zlib.crc32(key.encode()) for key in keys}


def _plain_number(number: str) -> str:
    """Typists mix up O and 0, and spreadsheets drop leading zeros."""
    return _NOT_IN_NUMBERS.sub("", number.upper()).replace("O", "0").lstrip("0")

"""Where each field and check digit lies in the zones of ICAO Doc 9303 and on the French card before 2021."""

import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import Literal, NamedTuple

Format = Literal["TD1", "TD2", "TD3", "MRV-A", "MRV-B", "FRA-ID"]

FILLER = "<"
DIGITS = string.digits
LETTERS = string.ascii_uppercase
CHARACTERS = DIGITS + LETTERS + FILLER

_ALPHABETIC = LETTERS + FILLER
_NUMERIC = DIGITS + FILLER
_VALUES = {character: value for value, character in enumerate(DIGITS + LETTERS)} | {FILLER: 0}


def check_digit(text: str) -> str:
    """The digit that guards `text`.

    >>> check_digit("870314")
    '5'
    """
    return str(sum(_VALUES[character] * weight for character, weight in zip(text, cycle((7, 3, 1)))) % 10)


class Span(NamedTuple):
    """The characters `lines[line][start:stop]`."""

    line: int
    start: int
    stop: int

    def cut(self, lines: Sequence[str]) -> str:
        return lines[self.line][self.start : self.stop]

    @property
    def positions(self) -> list[tuple[int, int]]:
        return [(self.line, column) for column in range(self.start, self.stop)]


class Field(NamedTuple):
    """`alphabet` is what issuers usually print here. It guides a reader; the parser takes any character."""

    span: Span
    alphabet: str


class Check(NamedTuple):
    digit: Span
    covers: tuple[Span, ...]

    def covered_text(self, lines: Sequence[str]) -> str:
        return "".join(span.cut(lines) for span in self.covers)


@dataclass(frozen=True, eq=False)
class ZoneLayout:
    """Fields and check digits together fill every position. A check is named for its field, or `composite`."""

    format: Format
    height: int
    width: int
    fields: Mapping[str, Field]
    checks: Mapping[str, Check]
    """In the order in which they can be worked out: the composite comes last."""

    @cached_property
    def alphabets(self) -> tuple[tuple[str, ...], ...]:
        """The usual characters at each position, by line and column."""
        at = {position: field.alphabet for field in self.fields.values() for position in field.span.positions}
        for name, check in self.checks.items():
            # A filler stands in for the digit of an empty field, or announces a long number.
            at[check.digit.line, check.digit.start] = DIGITS if name == "composite" else _NUMERIC
        return tuple(tuple(at[line, column] for column in range(self.width)) for line in range(self.height))

    def compose(self, values: Mapping[str, str]) -> tuple[str, ...]:
        """The lines of a zone with these field texts, padded with fillers and given the right check digits."""
        lines = [FILLER * self.width] * self.height

        def put(span: Span, text: str) -> None:
            line, length = lines[span.line], span.stop - span.start
            lines[span.line] = line[: span.start] + text[:length].ljust(length, FILLER) + line[span.stop :]

        for name, text in values.items():
            put(self.fields[name].span, text)
        for check in self.checks.values():
            put(check.digit, check_digit(check.covered_text(lines)))
        return tuple(lines)


def _at(line: int, first: int, last: int) -> Span:
    """A span as the standard writes it: counted from 1, both ends included."""
    return Span(line - 1, first - 1, last)


def _layout(
    format: Format,
    height: int,
    width: int,
    fields: dict[str, Field],
    *,
    checked: Sequence[str] = ("document_number", "birth_date", "expiry_date"),
    composite: Check | None = None,
) -> ZoneLayout:
    """Each checked field is followed by its digit."""
    spans = {name: fields[name].span for name in checked}
    checks = {name: Check(Span(span.line, span.stop, span.stop + 1), (span,)) for name, span in spans.items()}
    return ZoneLayout(format, height, width, fields, checks | ({"composite": composite} if composite else {}))


_HEADER = {"document_code": Field(_at(1, 1, 2), CHARACTERS), "issuer": Field(_at(1, 3, 5), _ALPHABETIC)}
_BIRTH = _NUMERIC + "X"
_SEX = "FMX" + FILLER


def _two_line_fields(width: int, *, optional_end: int) -> dict[str, Field]:
    return _HEADER | {
        "name": Field(_at(1, 6, width), _ALPHABETIC),
        "document_number": Field(_at(2, 1, 9), CHARACTERS),
        "nationality": Field(_at(2, 11, 13), _ALPHABETIC),
        "birth_date": Field(_at(2, 14, 19), _BIRTH),
        "sex": Field(_at(2, 21, 21), _SEX),
        "expiry_date": Field(_at(2, 22, 27), _NUMERIC),
        "optional_data": Field(_at(2, 29, optional_end), CHARACTERS),
    }


def _two_line_composite(width: int) -> Check:
    return Check(_at(2, width, width), (_at(2, 1, 10), _at(2, 14, 20), _at(2, 22, width - 1)))


TD1 = _layout(
    "TD1",
    3,
    30,
    _HEADER
    | {
        "document_number": Field(_at(1, 6, 14), CHARACTERS),
        "optional_data": Field(_at(1, 16, 30), CHARACTERS),
        "birth_date": Field(_at(2, 1, 6), _BIRTH),
        "sex": Field(_at(2, 8, 8), _SEX),
        "expiry_date": Field(_at(2, 9, 14), _NUMERIC),
        "nationality": Field(_at(2, 16, 18), _ALPHABETIC),
        "more_optional_data": Field(_at(2, 19, 29), CHARACTERS),
        "name": Field(_at(3, 1, 30), _ALPHABETIC),
    },
    composite=Check(_at(2, 30, 30), (_at(1, 6, 30), _at(2, 1, 7), _at(2, 9, 15), _at(2, 19, 29))),
)
TD2 = _layout("TD2", 2, 36, _two_line_fields(36, optional_end=35), composite=_two_line_composite(36))
TD3 = _layout(
    "TD3",
    2,
    44,
    _two_line_fields(44, optional_end=42),
    checked=("document_number", "birth_date", "expiry_date", "optional_data"),
    composite=_two_line_composite(44),
)
MRV_A = _layout("MRV-A", 2, 44, _two_line_fields(44, optional_end=44))
MRV_B = _layout("MRV-B", 2, 36, _two_line_fields(36, optional_end=36))
FRA_ID = _layout(
    "FRA-ID",
    2,
    36,
    _HEADER
    | {
        "surname": Field(_at(1, 6, 30), _ALPHABETIC),
        "optional_data": Field(_at(1, 31, 36), CHARACTERS),
        "document_number": Field(_at(2, 1, 12), CHARACTERS),
        "given_names": Field(_at(2, 14, 27), _ALPHABETIC),
        "birth_date": Field(_at(2, 28, 33), _BIRTH),
        "sex": Field(_at(2, 35, 35), _SEX),
    },
    checked=("document_number", "birth_date"),
    composite=Check(_at(2, 36, 36), (_at(1, 1, 36), _at(2, 1, 35))),
)

LAYOUTS: Mapping[Format, ZoneLayout] = {layout.format: layout for layout in (TD1, TD2, TD3, MRV_A, MRV_B, FRA_ID)}


def layout_of(lines: Sequence[str]) -> ZoneLayout | None:
    """The layout that the shape of the lines and their first characters call for."""
    match [len(line) for line in lines]:
        case [30, 30, 30]:
            return TD1
        case [44, 44]:
            return MRV_A if lines[0].startswith("V") else TD3
        case [36, 36] if lines[0].startswith("IDFRA"):
            return FRA_ID
        case [36, 36]:
            return MRV_B if lines[0].startswith("V") else TD2
    return None

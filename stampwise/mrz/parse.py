"""From the text of a zone to its fields and checks. Nothing is repaired."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from ..geometry import Box, Frame
from ..readings import PrintedValue
from . import dates
from .countries import country_code
from .dates import ZoneDate
from .layouts import CHARACTERS, FILLER, LAYOUTS, LETTERS, TD1, TD2, Format, ZoneLayout, check_digit, layout_of

# Text copied from a web page or a document often carries characters of no width.
_STRAY = re.compile(f"[^{CHARACTERS}a-z]")
_BLANKS = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]")
_SEXES = {"F": "F", "M": "M", "X": "X", FILLER: "X"}
DOUBTFUL = 0.9
"""A character with a lower confidence is unsure."""


@dataclass(frozen=True, kw_only=True)
class Mrz:
    """A machine readable zone. A field that it lacks, or that makes no sense, is None."""

    lines: tuple[str, ...] = ()
    format: Format | None = None
    valid: bool = False
    """Its check digits hold and its dates are possible."""
    document_code: str | None = None
    document_number: str | None = None
    surname: str | None = None
    given_names: str | None = None
    issuer: str | None = None
    nationality: str | None = None
    sex: str | None = None
    birth_date: ZoneDate = None
    expiry_date: ZoneDate = None
    failed_checks: tuple[str, ...] = ()
    """The fields whose check digits are wrong, and `composite` for the last digit."""
    impossible_dates: tuple[str, ...] = ()

    @property
    def is_visa(self) -> bool:
        return self.format in ("MRV-A", "MRV-B")


@dataclass(frozen=True, kw_only=True)
class Zone(Mrz):
    """A zone as read from a page. With no lines, it is there but cannot be read."""

    box: Box
    certain: bool = False
    """The reader stands behind every character, names included."""
    confidences: tuple[tuple[float, ...], ...] = ()
    """By line and column, the probability that the character is read as it is printed."""
    reason: str | None = None
    """Why it cannot be read, in words for an auditor."""
    printed: tuple[PrintedValue, ...] = ()
    """Those of its fields that were found on the page above it."""
    frame: Frame | None = field(default=None, compare=False)
    """The upright rectangle round its lines, for showing it and finding the printed page above it. Not printed."""

    @property
    def unsure(self) -> tuple[tuple[int, int], ...]:
        """The line and column of each character that the reader doubts."""
        places = ((row, *place) for row, line in enumerate(self.confidences) for place in enumerate(line))
        return tuple((row, column) for row, column, confidence in places if confidence < DOUBTFUL)

    @classmethod
    def from_lines(
        cls, lines: Sequence[str], *, box: Box, certain: bool, confidences: Iterable[Iterable[float]] = ()
    ) -> Self:
        """Lines that are no MRZ give an unreadable zone, and no invented fields."""
        try:
            mrz = parse_mrz("\n".join(lines))
        except ValueError:
            return cls(box=box, reason="Its characters do not spell a zone of any known layout.")
        return cls(**vars(mrz), box=box, certain=certain, confidences=tuple(map(tuple, confidences)))


def parse_mrz(text: str) -> Mrz:
    """Split the text of a machine readable zone into its fields, and test its check digits.

    Spaces, blank lines and lower case are tidied away, and the lines may be run together. A wrong check digit or an
    impossible date gives `valid=False` along with the other fields. Raises ValueError for text that is no MRZ.

    >>> parse_mrz("I<UTOZX44173029<<<<<<<<<<<<<<< 8703145F3106224UTO<<<<<<<<<<<6 QUILLMERE<<ODALYS<TAVI<<<<<<<<").valid
    True
    """
    lines = _tidy_lines(text)
    layout = layout_of(lines)
    if layout is None:
        raise ValueError(f"An MRZ has 2 lines of 36 or 44 characters, or 3 of 30; this text has {_shape(lines)}.")
    printed = {name: field.span.cut(lines) for name, field in layout.fields.items()}
    if not _looks_like_zone(printed):
        raise ValueError("This text has the shape of an MRZ, but no document code and dates where one has them.")

    holds = {name: _holds(check.covered_text(lines), check.digit.cut(lines)) for name, check in layout.checks.items()}
    number = printed["document_number"]
    if overflow := _number_overflow(layout, lines):
        rest, digit = overflow[:-1], overflow[-1]
        # The standard leaves the announcing filler out of the sum; Belgian cards have counted it.
        holds["document_number"] = digit in (check_digit(number + rest), check_digit(number + FILLER + rest))
        number += rest
    failed_checks = tuple(name for name, held in holds.items() if not held)
    birth_date, expiry_date, impossible_dates = _dates(printed)
    surname, given_names = _names(printed)
    return Mrz(
        lines=lines,
        format=layout.format,
        valid=not failed_checks and not impossible_dates,
        document_code=printed["document_code"].rstrip(FILLER),
        document_number=number.strip(FILLER),
        surname=surname,
        given_names=given_names,
        issuer=country_code(printed["issuer"]),
        nationality=country_code(printed.get("nationality", "")),
        sex=_SEXES.get(printed["sex"]),
        birth_date=birth_date,
        expiry_date=expiry_date,
        failed_checks=failed_checks,
        impossible_dates=impossible_dates,
    )


def _tidy_lines(text: str) -> tuple[str, ...]:
    lines = [tidy for line in text.splitlines() if (tidy := _BLANKS.sub("", line))]
    for number, line in enumerate(lines, 1):
        if stray := _STRAY.search(line):
            raise ValueError(f"An MRZ holds only letters, digits and '<'; line {number} has {stray[0]!a}.")
    lines = [line.upper() for line in lines]
    if len(lines) == 1:
        whole = lines[0]
        for layout in LAYOUTS.values():
            if len(whole) == layout.height * layout.width:
                return tuple(whole[start : start + layout.width] for start in range(0, len(whole), layout.width))
    return tuple(lines)


def _shape(lines: Sequence[str]) -> str:
    if not 0 < len(lines) <= TD1.height:
        return f"{len(lines)} lines"
    return f"{len(lines)} of {', '.join(str(len(line)) for line in lines)}"


def _looks_like_zone(printed: dict[str, str]) -> bool:
    """A few letters in the dates are a misread zone; mostly letters are prose."""
    date_text = printed["birth_date"] + printed.get("expiry_date", "")
    letters = sum(character in LETTERS and character != "X" for character in date_text)
    return printed["document_code"][0] in LETTERS and 2 * letters < len(date_text)


def _holds(covered: str, digit: str) -> bool:
    return digit == check_digit(covered) or not (covered + digit).strip(FILLER)


def _number_overflow(layout: ZoneLayout, lines: Sequence[str]) -> str:
    """The end of a card's long number and its check digit, which open the optional data."""
    if layout not in (TD1, TD2) or layout.checks["document_number"].digit.cut(lines) != FILLER:
        return ""
    return layout.fields["optional_data"].span.cut(lines).partition(FILLER)[0]


def _dates(printed: dict[str, str]) -> tuple[ZoneDate, ZoneDate, tuple[str, ...]]:
    birth: ZoneDate = None
    expiry: ZoneDate = None
    impossible = []
    try:
        expiry = dates.expiry_date(printed.get("expiry_date", FILLER * 6))
    except ValueError:
        impossible.append("expiry_date")
    try:
        birth = dates.birth_date(printed["birth_date"], expiry)
    except ValueError:
        impossible.append("birth_date")
    return birth, expiry, tuple(impossible)


def _names(printed: dict[str, str]) -> tuple[str, str]:
    if "name" in printed:
        surname, _, given_names = printed["name"].partition(FILLER * 2)
    else:
        surname, given_names = printed["surname"], printed["given_names"]
    return _words(surname), _words(given_names)


def _words(text: str) -> str:
    return " ".join(text.replace(FILLER, " ").split())

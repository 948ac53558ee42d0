"""Whether two zones are one document's, or one person's. No unsure character sets them apart."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from ..geometry import Box
from ..mrz import Zone
from ..mrz.layouts import FILLER, LAYOUTS, Span
from .names import has_trace_in, skeleton, words

Difference = Literal["surname", "given names", "date of birth"]

_NAME_FIELDS = ("name", "surname", "given_names")
_NUMBER_WIDTH = 9


@dataclass(frozen=True)
class Document:
    """A data page or a visa."""

    page: int
    zone: Zone
    portrait: Box | None = None
    case: int | None = None
    """None in the case that is being assessed."""


def name_of(zone: Zone) -> list[str]:
    return words(zone.surname) + words(zone.given_names)


def name_may_be_cut(zone: Zone) -> bool:
    """A cut can also fall between two words, so one filler at the end says nothing."""
    return any(not span.cut(zone.lines).endswith(FILLER * 2) for span in _spans(zone, *_NAME_FIELDS))


def is_sure(zone: Zone, *fields: str) -> bool:
    return _none_unsure(zone, _spans(zone, *fields))


def number_is_sure(zone: Zone) -> bool:
    overflow = ["optional_data"] if len(zone.document_number or "") > _NUMBER_WIDTH else []
    return is_sure(zone, "issuer", "document_number", *overflow)


def document_key(zone: Zone) -> str | None:
    """What only one holder should have. States number passports and cards apart, and a visa may quote either."""
    if zone.is_visa or not (zone.issuer and (zone.document_number or "").strip("0") and number_is_sure(zone)):
        return None
    return f"{zone.issuer} {'passport' if zone.format == 'TD3' else 'card'} {zone.document_number}"


def person_key(zone: Zone) -> str | None:
    """The same on all of a person's documents, as long as they keep their name and nationality."""
    name = sorted(map(skeleton, name_of(zone)))
    if zone.is_visa or not (name and zone.birth_date):
        return None
    return hashlib.sha256(f"{name} {zone.birth_date} {zone.sex} {zone.nationality}".encode()).hexdigest()[:32]


def births_agree(first: str, second: str) -> bool:
    """As far as both are known, and whatever their centuries, which no zone gives."""
    return all(mine == theirs for mine, theirs in zip(first[2:], second[2:], strict=False))


def differences(first: Zone, second: Zone) -> list[Difference]:
    """What no unsure character, transliteration, cut or order of words explains."""
    found: list[Difference] = []
    if _name_is_sure(first) and _name_is_sure(second):
        if _is_missing(first.surname, second) and _is_missing(second.surname, first):
            found.append("surname")
        if _is_missing(first.given_names, second) and _is_missing(second.given_names, first):
            found.append("given names")
    births = [str(zone.birth_date) for zone in (first, second) if zone.birth_date and is_sure(zone, "birth_date")]
    if len(births) == 2 and not births_agree(*births):
        found.append("date of birth")
    return found


def _is_missing(part: str | None, zone: Zone) -> bool:
    return bool(words(part)) and not has_trace_in(words(part), name_of(zone))


def _name_is_sure(zone: Zone) -> bool:
    """The fillers after the name do not count, except the first two."""
    spans = _spans(zone, *_NAME_FIELDS)
    ends = (span.start + len(span.cut(zone.lines).rstrip(FILLER)) + 2 for span in spans)
    return _none_unsure(zone, [span._replace(stop=end) for span, end in zip(spans, ends, strict=True)])


def _none_unsure(zone: Zone, spans: list[Span]) -> bool:
    """A zone that is not certain, and does not say where, is unsure throughout."""
    if zone.certain or not zone.unsure:
        return zone.certain
    return set(zone.unsure).isdisjoint(position for span in spans for position in span.positions)


def _spans(zone: Zone, *names: str) -> list[Span]:
    fields = LAYOUTS[zone.format].fields if zone.format else {}
    return [fields[name].span for name in names if name in fields]

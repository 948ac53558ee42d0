"""The JSON form in which each stage's reading is stored, and the reports that are built from it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_type_hints

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..mrz import Zone, parse_mrz
from ..readings import Layout, Stamp
from ..report import PageReport
from .tables import Page, PageState, Reading, Stage

Readings = Mapping[Stage, Any]

WITH_ZONES = (Reading.page_id == Page.id) & (Reading.stage == int(Stage.READ_MRZ))

_SEEN_OF_A_ZONE = ("lines", "box", "certain", "confidences", "reason", "printed", "frame")
_TYPES = get_type_hints(Zone)
"""Converted one by one, since msgspec refuses a whole zone for its dates, which may be text."""


def size_to_json(width: int, height: int) -> Any:
    return {"width": width, "height": height}


def layout_from_json(value: Any) -> Layout:
    return msgspec.convert(value, Layout)


def stamps_from_json(value: Any) -> tuple[Stamp, ...]:
    return msgspec.convert(value, tuple[Stamp, ...])


def zones_to_json(zones: Sequence[Zone]) -> Any:
    """Only what was seen. The fields are parsed again on loading, so they gain from a better parser."""
    return [{name: getattr(zone, name) for name in _SEEN_OF_A_ZONE} for zone in zones]


def zones_from_json(value: Any) -> tuple[Zone, ...]:
    """The main zone first."""
    seen = (Zone(**{name: msgspec.convert(zone[name], _TYPES[name]) for name in zone}) for zone in value or ())
    return tuple(_parsed(zone) if zone.lines else zone for zone in seen)


def _parsed(seen: Zone) -> Zone:
    return replace(seen, **vars(parse_mrz("\n".join(seen.lines))))


def load_readings(session: Session, page_ids: Collection[int]) -> dict[int, Readings]:
    """What a report needs of each page's readings."""
    found: dict[int, dict[Stage, Any]] = defaultdict(dict)
    query = select(Reading.page_id, Reading.stage, Reading.value).where(
        Reading.page_id.in_(page_ids), Reading.stage != int(Stage.CLASSIFY_STAMPS)
    )
    for page_id, stage, value in session.execute(query):
        found[page_id][Stage(stage)] = value
    return {page_id: found[page_id] for page_id in page_ids}


def load_zones(session: Session, page_ids: Collection[int]) -> dict[int, Zone | None]:
    """The main zone of each of these pages that has finished."""
    query = select(Page.id, Reading.value).outerjoin(Reading, WITH_ZONES)
    finished = query.where(Page.id.in_(page_ids), Page.state.in_([PageState.DONE, PageState.FAILED]))
    return {page_id: next(iter(zones_from_json(value)), None) for page_id, value in session.execute(finished)}


def build_report(file_name: str, number: int | None, readings: Readings) -> PageReport:
    """The report of a page that has been through every stage."""
    zones = zones_from_json(readings[Stage.READ_MRZ])
    return PageReport(
        file=file_name,
        page=number,
        **readings[Stage.PREPROCESS],
        mrz=next(iter(zones), None),
        other_zones=zones[1:],
        portrait=layout_from_json(readings[Stage.SEGMENT]).portrait,
        stamps=stamps_from_json(readings[Stage.VERIFY_AUTHENTICITY]),
    )

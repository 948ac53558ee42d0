"""The foreign stamps of each case as assessment left them: what designs taught them, and how they are searched."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from sqlalchemy import ColumnElement, LargeBinary, delete, func, insert, select
from sqlalchemy.orm import Session

from ..geometry import Box
from ..networks.vocabulary import GIST_LENGTH
from ..readings import Direction, Stamp
from ..report import PageReport, Region
from ..stamps.designs import CLOSE_CALL, VIGILANCE, Design, Lesson, is_teachable, lesson_for
from ..stamps.signatures import LEAST_GIST, gist_cosines, likeness, signature_version
from . import tables
from .tables import Reading, Stage

CASES_PER_SEARCH = 200

Lessons = Mapping[Region, Lesson | None]
"""Has every stamp of a case that a design can be taught from or reach."""

_LESSON = tables.Impression.design_id, tables.Impression.taught_country, tables.Impression.taught_direction


@dataclass(frozen=True)
class Impression:
    case_id: int
    page_id: int
    stamp: Stamp
    """As it was read, but only as far as designs are concerned."""
    model: str
    lesson: Lesson | None

    @property
    def region(self) -> Region:
        return Region(self.page_id, self.stamp.box)

    @property
    def signature(self) -> bytes:
        return cast(bytes, self.stamp.signature)


def apply_designs(session: Session, case_id: int, reports: Mapping[int, PageReport]) -> Lessons:
    """Find what the designs teach the stamps on a case's pages, and store that in place of what they taught before."""
    session.execute(delete(tables.Impression).where(tables.Impression.case_id == case_id))
    stamps = [(page, stamp) for page, report in reports.items() for stamp in report.stamps if is_teachable(stamp)]
    if not stamps:
        return {}
    read_by = select(Reading.page_id, Reading.models).where(
        Reading.page_id.in_(reports), Reading.stage == int(Stage.CLASSIFY_STAMPS)
    )
    models: dict[int, str] = {page: signature_version(versions) for page, versions in session.execute(read_by)}
    designs = {model: designs_in_force(session, model) for model in set(models.values())}
    impressions = [
        Impression(case_id, page, stamp, models[page], lesson_for(stamp, designs[models[page]]))
        for page, stamp in stamps
    ]
    session.connection().execute(insert(tables.Impression), [_to_row(impression) for impression in impressions])
    return {each.region: each.lesson for each in impressions}


def with_lessons(report: PageReport, page_id: int, lessons: Lessons) -> PageReport:
    stamps = (
        lesson.applied_to(stamp) if (lesson := lessons.get(Region(page_id, stamp.box))) else stamp
        for stamp in report.stamps
    )
    return replace(report, stamps=tuple(stamps))


def load_lessons(session: Session, case_ids: Sequence[int]) -> dict[int, Lessons]:
    found: dict[int, dict[Region, Lesson | None]] = defaultdict(dict)
    row = tables.Impression
    query = select(row.case_id, row.page_id, row.box, *_LESSON).where(row.case_id.in_(case_ids))
    for case_id, page_id, box, *lesson in session.execute(query):
        found[case_id][Region(page_id, Box(*box))] = _lesson(*lesson)
    return {case_id: found[case_id] for case_id in case_ids}


def designs_in_force(session: Session, model: str) -> list[Design]:
    row = tables.Design
    query = select(row.signature, row.country, row.direction, row.id).where(row.model == model, row.undone_at.is_(None))
    return [
        Design(signature, country, cast(Direction | None, direction), design_id)
        for signature, country, direction, design_id in session.execute(query.order_by(row.id))
    ]


def find_impression(session: Session, case_id: int, region: Region) -> Impression | None:
    row = tables.Impression
    there = (row.case_id == case_id) & (row.page_id == region.page) & (row.box == list(region.box or ()))
    return next(_load(session, there), None)


def next_cases(session: Session, after: int) -> range | None:
    """The ids of as many cases as are searched at once, or None if there are no more."""
    ids = select(tables.Case.id).where(tables.Case.id > after).order_by(tables.Case.id).limit(CASES_PER_SEARCH)
    last = session.scalar(select(func.max(ids.subquery().c.id)))
    return range(after + 1, last + 1) if last else None


def search(session: Session, cases: range, signature: bytes, model: str) -> list[tuple[float, Impression]]:
    """The stamps of these cases for which a design with this signature can matter, each with its likeness."""
    row = tables.Impression
    # One value for all of them: making a Python object of each row would take most of the time.
    gists = func.string_agg(func.substr(row.signature, 1, GIST_LENGTH), b"", type_=LargeBinary)
    of_cases = row.case_id >= cases.start, row.case_id < cases.stop, row.model == model
    ids, joined = session.execute(select(func.array_agg(row.id), gists).where(*of_cases)).one()
    near = [ids[index] for index in np.flatnonzero(gist_cosines(joined or b"", signature) >= LEAST_GIST).tolist()]
    scored = ((likeness(signature, each.signature), each) for each in _load(session, row.id == func.any(near)))
    return [(score, impression) for score, impression in scored if score >= VIGILANCE - CLOSE_CALL]


def _to_row(impression: Impression) -> dict[str, Any]:
    stamp, lesson = impression.stamp, impression.lesson
    return {
        "case_id": impression.case_id,
        "page_id": impression.page_id,
        "box": stamp.box,
        "signature": stamp.signature,
        "model": impression.model,
        "country": stamp.country,
        "direction": stamp.direction,
        "date": stamp.date,
        "design_id": lesson and lesson.design,
        "taught_country": lesson and lesson.country,
        "taught_direction": lesson and lesson.direction,
    }


def _load(session: Session, condition: ColumnElement[bool]) -> Iterator[Impression]:
    for row in session.execute(select(tables.Impression.__table__).where(condition)):
        read = {"country": row.country, "direction": row.direction, "date": row.date, "signature": row.signature}
        stamp = Stamp(Box(*row.box), category="foreign", **read)
        lesson = _lesson(row.design_id, row.taught_country, row.taught_direction)
        yield Impression(row.case_id, row.page_id, stamp, row.model, lesson)


def _lesson(design_id: Any, country: Any, direction: Any) -> Lesson | None:
    return Lesson(design_id, country, direction) if design_id else None

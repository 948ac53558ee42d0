"""Each case's stamps by their fingerprints, and the search for their clones.

A stamp is looked up once, when a case first has it. The index names a few dozen candidates, the fingerprints
leave two, and only those are compared on their pages.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Integer, Text, bindparam, cast, delete, func, insert, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session, aliased

from ..authenticity.clones import clone_evidence
from ..authenticity.fingerprints import MOST_HOLDERS, keys_of, likeliest, suspects
from ..authenticity.outcomes import Agreement, Twin
from ..findings import Booklet
from ..geometry import Box, Frame
from ..readings import Stamp
from ..report import Region
from .scans import Scans
from .tables import Clone, Document, Fingerprint

_COLUMNS = [column for column in Fingerprint.__table__.c if column.name != "keys"]

_STAMPS_A_TRIP = 50

# These run for every case, and building one costs more than running it.
_KEY = func.unnest(cast(bindparam("wanted", type_=Text), ARRAY(Integer))).table_valued("key").render_derived()
_HOLDERS = select(Fingerprint.id).where(Fingerprint.keys.contains(func.array_fill(_KEY.c.key, [1])))
_KEYS_AND_HOLDERS = select(_KEY.c.key, func.array(_HOLDERS.correlate(_KEY).scalar_subquery()))
_ADD = (
    insert(Fingerprint)
    .values(keys=cast(bindparam("kept", type_=Text), ARRAY(Integer)))
    .returning(Fingerprint.id, sort_by_parameter_order=True)
)


class Indexed(NamedTuple):
    id: int
    case_id: int
    page_id: int
    stamp: Stamp

    @property
    def region(self) -> Region:
        return Region(self.page_id, self.stamp.box)

    @property
    def fingerprint(self) -> bytes:
        return self.stamp.fingerprint or b""


def index_stamps(session: Session, scans: Scans, case_id: int, booklets: Sequence[Booklet]) -> list[Indexed]:
    """Bring the case's rows up to date, and record the clones of its new stamps. The caller has its turn."""
    stamps = {
        _identity(page, stamp): (page, stamp)
        for booklet in booklets
        for page, report in booklet.pages.items()
        for stamp in report.stamps
        if stamp.fingerprint
    }
    rows = {
        _identity(each.page_id, each.stamp): each.id for each in load_indexed(session, Fingerprint.case_id == case_id)
    }
    if stale := [rows.pop(identity) for identity in rows.keys() - stamps.keys()]:
        session.connection().execute(delete(Fingerprint).where(Fingerprint.id.in_(stale)))
    own = [Indexed(row_id, case_id, *stamps[identity]) for identity, row_id in rows.items()]
    if new := [stamps[identity] for identity in stamps if identity not in rows]:
        pages, namesakes = {page for page, _ in stamps.values()}, _same_passports(session, case_id)
        for indexed, found in _added(session, case_id, new):
            # A passport that came twice, and the other stamps of a shared page, are compared within each case.
            strangers = (each for each in found if each.case_id not in namesakes)
            others = [each for each in strangers if each.page_id not in pages or each.region == indexed.region]
            for candidates in (own, others):
                for place in suspects(indexed.stamp, [each.stamp for each in candidates]):
                    _compare(session, scans, indexed, candidates[place])
            own.append(indexed)
    return own


def _added(session: Session, case_id: int, new: Sequence[tuple[int, Stamp]]) -> Iterator[tuple[Indexed, list[Indexed]]]:
    """Store the stamps. Each comes with those of the archive that have most of its keys."""
    connection = session.connection()
    for start in range(0, len(new), _STAMPS_A_TRIP):
        some = new[start : start + _STAMPS_A_TRIP]
        keys = [keys_of(stamp.fingerprint or b"", stamp.date) for _, stamp in some]
        holders = dict(connection.execute(_KEYS_AND_HOLDERS, {"wanted": _array(set[int]().union(*keys))}).all())
        best = [likeliest([(key, holder) for key in its for holder in holders[key]]) for its in keys]
        found = {each.id: each for each in load_indexed(session, Fingerprint.id.in_(set[int]().union(*best)))}
        crowds, rows = Counter({key: len(ids) for key, ids in holders.items()}), []
        for (page, stamp), its in zip(some, keys, strict=True):
            crowds.update(kept := [key for key in its if crowds[key] < MOST_HOLDERS])
            rows.append(_to_row(case_id, page, stamp, kept))
        for row_id, placed, ids in zip(connection.scalars(_ADD, rows).all(), some, best, strict=True):
            yield Indexed(row_id, case_id, *placed), [found[each] for each in ids if each in found]


def _array(numbers: Iterable[int]) -> str:
    """The driver would send an expression for each, which Postgres parses slowly."""
    return f"{{{','.join(map(str, numbers))}}}"


def load_indexed(session: Session, condition: ColumnElement[bool]) -> list[Indexed]:
    found = []
    for row in session.connection().execute(select(*_COLUMNS).where(condition)):
        read = {"country": row.country, "direction": row.direction, "date": row.date}
        stamp = Stamp(Box(*row.box), frame=row.frame and Frame(*row.frame), fingerprint=row.spots, **read)
        found.append(Indexed(row.id, row.case_id, row.page_id, stamp))
    return found


def load_twins(session: Session, case_id: int) -> list[Twin]:
    """Those that may be one stamp count only in two passports. That is asked each time, since MRZs get corrected."""
    own, other = Fingerprint, aliased(Fingerprint)
    query = select(own.page_id, own.box, other.page_id, other.box, other.case_id, Clone.agreement)
    query = query.join(Clone, Clone.fingerprint_id == own.id).join(other, other.id == Clone.other_id)
    rows = session.execute(query.where(own.case_id == case_id).order_by(own.page_id, own.id, other.id))
    twins = [
        Twin(
            Region(page, Box(*box)),
            Region(other_page, Box(*other_box)),
            None if other_case == case_id else other_case,
            msgspec.convert(agreement, Agreement),
        )
        for page, box, other_page, other_box, other_case, agreement in rows
    ]
    unsure = {twin.case for twin in twins if twin.case and not twin.agreement.apart}
    strangers = {each for each in unsure if _hold_different_documents(session, case_id, each)}
    return [twin for twin in twins if twin.agreement.apart or twin.case in strangers]


def _compare(session: Session, scans: Scans, one: Indexed, other: Indexed) -> None:
    page, other_page = scans.image(one.page_id), scans.image(other.page_id)
    if page is None or other_page is None:
        return
    agreement = clone_evidence(page, one.stamp, other_page, other.stamp)
    # Without a date it may be an emblem, printed in the same place in every passport of a series.
    may_be_misfiled = one.case_id != other.case_id and one.stamp.date and other.stamp.date
    if not (agreement and (agreement.apart or may_be_misfiled)):
        return
    # Its case may be being erased, and whoever has the turn must not wait for that.
    still_there = select(Fingerprint.id).where(Fingerprint.id == other.id)
    if session.scalar(still_there.with_for_update(read=True, key_share=True, skip_locked=True)):
        pairs, value = ((one.id, other.id), (other.id, one.id)), msgspec.to_builtins(agreement)
        rows = [{"fingerprint_id": first, "other_id": second, "agreement": value} for first, second in pairs]
        session.connection().execute(insert(Clone), rows)


def _hold_different_documents(session: Session, case_id: int, other_case: int) -> bool:
    keys = select(Document.document_key).where(Document.document_key.is_not(None))
    own, others = (set(session.scalars(keys.where(Document.case_id == each))) for each in (case_id, other_case))
    return bool(own and others) and own.isdisjoint(others)


def _same_passports(session: Session, case_id: int) -> set[int]:
    """The cases that have a document of this one's."""
    keys = select(Document.document_key).where(Document.case_id == case_id)
    return set(session.scalars(select(Document.case_id).where(Document.document_key.in_(keys))))


def _identity(page: int, stamp: Stamp) -> tuple[object, ...]:
    return page, stamp.box, stamp.country, stamp.direction, stamp.date, stamp.fingerprint


def _to_row(case_id: int, page_id: int, stamp: Stamp, keys: list[int]) -> Mapping[str, Any]:
    read = {name: getattr(stamp, name) for name in ("box", "frame", "country", "direction", "date")}
    return {"case_id": case_id, "page_id": page_id, "spots": stamp.fingerprint, "kept": _array(keys), **read}

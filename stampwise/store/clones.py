"""Each case's stamps by their fingerprints, and the search for their clones.

A stamp is looked up once, when a case first has it. The index names a few dozen candidates, the fingerprints
leave two, and only those are compared on their pages.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Integer, bindparam, cast, delete, func, insert, select, true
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

# These run for every stamp, and building one costs more than running it.
_KEY = func.unnest(cast(bindparam("wanted"), ARRAY(Integer))).table_valued("key").render_derived()
_HOLDERS = select(Fingerprint.id).where(Fingerprint.keys.contains(func.array_fill(_KEY.c.key, [1]))).lateral()
_KEYS_AND_HOLDERS = select(_KEY.c.key, _HOLDERS.c.id).join_from(_KEY, _HOLDERS, true())
_ADD = insert(Fingerprint).returning(Fingerprint.id)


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
        for page, stamp in new:
            keys, found = look_up(session, keys_of(stamp.fingerprint or b"", stamp.date))
            # A page that two cases share, or a passport that came twice, is compared within each case.
            others = [each for each in found if each.page_id not in pages and each.case_id not in namesakes]
            row_id = session.connection().execute(_ADD, _to_row(case_id, page, stamp, keys)).scalar_one()
            indexed = Indexed(row_id, case_id, page, stamp)
            for candidates in (own, others):
                for place in suspects(stamp, [each.stamp for each in candidates]):
                    _compare(session, scans, indexed, candidates[place])
            own.append(indexed)
    return own


def look_up(session: Session, keys: Collection[int]) -> tuple[list[int], list[Indexed]]:
    """The keys that have room for another stamp, and the stamps that have most of them all."""
    pairs = session.connection().execute(_KEYS_AND_HOLDERS, {"wanted": list(keys)}).all()
    crowds, best = Counter(key for key, _ in pairs), likeliest(pairs)
    found = load_indexed(session, Fingerprint.id.in_(best)) if best else []
    return [each for each in keys if crowds[each] < MOST_HOLDERS], found


def load_indexed(session: Session, condition: ColumnElement[bool]) -> list[Indexed]:
    found = []
    for row in session.connection().execute(select(*_COLUMNS).where(condition)):
        read = {"country": row.country, "direction": row.direction, "date": row.date}
        stamp = Stamp(Box(*row.box), frame=row.frame and Frame(*row.frame), fingerprint=row.spots, **read)
        found.append(Indexed(row.id, row.case_id, row.page_id, stamp))
    return found


def load_twins(session: Session, case_id: int) -> list[Twin]:
    own, other = Fingerprint, aliased(Fingerprint)
    query = select(own.page_id, own.box, other.page_id, other.box, other.case_id, Clone.agreement)
    query = query.join(Clone, Clone.fingerprint_id == own.id).join(other, other.id == Clone.other_id)
    rows = session.execute(query.where(own.case_id == case_id).order_by(own.page_id, own.id, other.id))
    return [
        Twin(
            Region(page, Box(*box)),
            Region(other_page, Box(*other_box)),
            None if other_case == case_id else other_case,
            msgspec.convert(agreement, Agreement),
        )
        for page, box, other_page, other_box, other_case, agreement in rows
    ]


def _compare(session: Session, scans: Scans, one: Indexed, other: Indexed) -> None:
    page, other_page = scans.image(one.page_id), scans.image(other.page_id)
    if (
        page is None
        or other_page is None
        or not (agreement := clone_evidence(page, one.stamp, other_page, other.stamp))
    ):
        return
    # Its case may be being erased, and whoever has the turn must not wait for that.
    still_there = select(Fingerprint.id).where(Fingerprint.id == other.id)
    if session.scalar(still_there.with_for_update(read=True, key_share=True, skip_locked=True)):
        pairs, value = ((one.id, other.id), (other.id, one.id)), msgspec.to_builtins(agreement)
        rows = [{"fingerprint_id": first, "other_id": second, "agreement": value} for first, second in pairs]
        session.connection().execute(insert(Clone), rows)


def _same_passports(session: Session, case_id: int) -> set[int]:
    """The cases that have a document of this one's."""
    keys = select(Document.document_key).where(Document.case_id == case_id)
    return set(session.scalars(select(Document.case_id).where(Document.document_key.in_(keys))))


def _identity(page: int, stamp: Stamp) -> tuple[object, ...]:
    return page, stamp.box, stamp.country, stamp.direction, stamp.date, stamp.fingerprint


def _to_row(case_id: int, page_id: int, stamp: Stamp, keys: list[int]) -> Mapping[str, Any]:
    read = {name: getattr(stamp, name) for name in ("box", "frame", "country", "direction", "date")}
    return {"case_id": case_id, "page_id": page_id, "spots": stamp.fingerprint, "keys": keys, **read}

"""Cases, what assessment made of them, and what auditors added."""

import datetime

from sqlalchemy import BigInteger, ForeignKey, Index, Text, text
from sqlalchemy.dialects.postgresql import ARRAY, TSVECTOR
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Counter, Flag, Id, Json, Now


def _inverted(table: str, column: str) -> Index:
    """Without the list of pending entries, which every query would have to read through."""
    return Index(f"{table}_{column}_idx", column, postgresql_using="gin", postgresql_with={"fastupdate": "off"})


class Case(Base):
    __tablename__ = "cases"
    __table_args__ = (
        Index("cases_queue_idx", "rank", "id"),
        Index("cases_state_idx", "state", "rank", "id"),
        Index("cases_due_idx", "id", postgresql_where=text("due")),
        Index("cases_verdict_idx", "verdict", "rank", "id", postgresql_where=text("verdict IS NOT NULL")),
        _inverted("cases", "batch_ids"),
        _inverted("cases", "finding_codes"),
        _inverted("cases", "countries"),
    )

    id: Mapped[Id]
    name: Mapped[str]
    state: Mapped[str]
    rank: Mapped[int]
    """The place in the review queue, lowest first."""
    due: Mapped[Flag]
    """Its pages, corrections or reference data have changed since it was assessed."""
    version: Mapped[Counter]
    """Raised by every assessment, so that an edit made on an older one can be refused."""
    merge_key: Mapped[str | None] = mapped_column(index=True)
    """A digest of the origin and the holder. Booklets with the same one make one case."""
    home: Mapped[str | None]
    """The home country that it was assessed for, or null for the Schengen area."""
    holder: Mapped[Json | None]
    holder_name: Mapped[str | None] = mapped_column(index=True)
    nationality: Mapped[str | None] = mapped_column(index=True)
    page_count: Mapped[Counter]
    verdict: Mapped[str | None]
    """That of the decision that stands."""
    batch_ids: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    """The batches that made it, or sent its files again."""
    finding_codes: Mapped[list[str]] = mapped_column(ARRAY(Text), server_default="{}")
    countries: Mapped[list[str]] = mapped_column(ARRAY(Text), server_default="{}")
    """Those that its trips name."""
    claimed_by: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    claimed_until: Mapped[datetime.datetime | None]
    created_at: Mapped[Now] = mapped_column(index=True)


class SearchKeys(Base):
    """The spellings under which a case is found. Apart from its row, which filters read through and so stays short."""

    __tablename__ = "search_keys"
    __table_args__ = (_inverted("search_keys", "terms"),)

    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True)
    terms: Mapped[str] = mapped_column(TSVECTOR)


class Booklet(Base):
    __tablename__ = "booklets"

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    shares_bundle: Mapped[bool]
    """It was cut from a bundle of several, where a missed data page would put a stranger's pages in it."""
    cut_short: Mapped[bool]
    """It ends where an unreadable MRZ begins the next, though that may have been one of its own visas."""
    key_page_id: Mapped[int | None] = mapped_column(ForeignKey("pages.id", ondelete="SET NULL"), index=True)
    """The page by which it is known when it is sent again: its data page, or else its first readable one."""
    document_number: Mapped[str | None] = mapped_column(index=True)
    issuer: Mapped[str | None]


class BookletPage(Base):
    """The pages that a booklet has now. Placements are the history from which they come."""

    __tablename__ = "booklet_pages"

    booklet_id: Mapped[int] = mapped_column(ForeignKey("booklets.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    file_name: Mapped[str]
    error: Mapped[str | None]
    """Why it was unreadable when the booklet was formed.

    A later success does not clear this, because the page could then prove to be a stranger's data page.
    """
    moved: Mapped[Flag]
    """An auditor put it here, and here it stays when its files are sent again."""


class Trip(Base):
    __tablename__ = "trips"

    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    area: Mapped[str] = mapped_column(index=True)
    entered: Mapped[datetime.date | None]
    left: Mapped[datetime.date | None]
    value: Mapped[Json]
    """The whole trip. The columns before it are for searching."""


class Finding(Base):
    __tablename__ = "findings"
    __table_args__ = (Index("findings_code_idx", "code", "case_id"),)

    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    """The same for the same finding, whichever models read the pages."""
    code: Mapped[str]
    value: Mapped[Json]
    """The whole finding, with its message and evidence."""


class Correction(Base):
    """An auditor's value. It is anchored to a region, not to a reading, so that it outlives reprocessing."""

    __tablename__ = "corrections"

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    page_id: Mapped[int | None] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    """Null for what is on no page, such as an exemption or a crossing that a ticket proves."""
    kind: Mapped[str]
    value: Mapped[Json]
    """The whole correction. See `stampwise.corrections`."""
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Now]
    withdrawn_at: Mapped[datetime.datetime | None]


class Decision(Base):
    __tablename__ = "decisions"

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    verdict: Mapped[str]
    note: Mapped[str]
    fingerprints: Mapped[Json]
    """The suspicions that the auditor saw. Any other one reopens the case."""
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Now]
    withdrawn_at: Mapped[datetime.datetime | None]

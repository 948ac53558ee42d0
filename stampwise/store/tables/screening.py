"""What holders are compared with: other cases, watchlists and portraits."""

from enum import StrEnum

from sqlalchemy import BigInteger, Double, ForeignKey, Index, text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Counter, Id, Json, Now


class Link(Base):
    """A case has a finding that rests on another. Each assessment writes the case's rows anew."""

    __tablename__ = "links"

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    other_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id", ondelete="SET NULL"), index=True)
    """Null asks for the case to be assessed again, so deleting the other case is enough to clear the finding."""


class Document(Base):
    """A data page or a visa, with its corrections. Each assessment writes the case's rows anew."""

    __tablename__ = "documents"

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    zone: Mapped[Json]
    portrait: Mapped[Json | None]
    document_key: Mapped[str | None] = mapped_column(index=True)
    person_key: Mapped[str | None] = mapped_column(index=True)


class Watchlist(Base):
    __tablename__ = "watchlists"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    edition: Mapped[Counter]
    entry_count: Mapped[Counter]
    datasets: Mapped[Json | None]
    """The sources that OpenSanctions names, by which its files of one name are told apart."""
    imported_at: Mapped[Now]
    swept_to: Mapped[int | None]
    """The last case that has been screened against this edition. Null once all have."""


class WatchlistEntry(Base):
    __tablename__ = "watchlist_entries"
    __table_args__ = (Index("watchlist_entries_match_keys_idx", "match_keys", postgresql_using="gin"),)

    id: Mapped[Id]
    watchlist_id: Mapped[int] = mapped_column(ForeignKey("watchlists.id", ondelete="CASCADE"), index=True)
    value: Mapped[Json]
    match_keys: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    photo: Mapped[bytes | None]
    """A small JPEG."""


class TemplateState(StrEnum):
    PENDING = "pending"
    DONE = "done"
    FACELESS = "faceless"
    FAILED = "failed"


class FaceTemplate(Base):
    """Biometric data, from a data page or from a watchlist's photo. There are rows only while portraits are on."""

    __tablename__ = "face_templates"
    __table_args__ = (Index("face_templates_pending_idx", "id", postgresql_where=text("state = 'pending'")),)

    id: Mapped[Id]
    page_id: Mapped[int | None] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), unique=True)
    entry_id: Mapped[int | None] = mapped_column(ForeignKey("watchlist_entries.id", ondelete="CASCADE"), unique=True)
    state: Mapped[str] = mapped_column(server_default=TemplateState.PENDING)
    vector: Mapped[bytes | None]


class FaceMatch(Base):
    """Two templates of one face. Each pair has a row in both directions."""

    __tablename__ = "face_matches"

    template_id: Mapped[int] = mapped_column(ForeignKey("face_templates.id", ondelete="CASCADE"), primary_key=True)
    other_id: Mapped[int] = mapped_column(
        ForeignKey("face_templates.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    distance: Mapped[float] = mapped_column(Double, index=True)

"""What cases are compared with: known stamps, other impressions, watchlists and portraits."""

from sqlalchemy import BigInteger, ForeignKey, Index, Text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Flag, Id, Json, Now


class Design(Base):
    """A stamp design, taught from one impression."""

    __tablename__ = "designs"

    id: Mapped[Id]
    name: Mapped[str]
    country: Mapped[str | None]
    direction: Mapped[str | None]
    is_reference: Mapped[Flag]
    """Later impressions are checked against this one."""
    crop_digest: Mapped[str]
    page_id: Mapped[int | None] = mapped_column(ForeignKey("pages.id", ondelete="SET NULL"), index=True)
    box: Mapped[Json | None]
    descriptor: Mapped[bytes]
    model: Mapped[str]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Now]


class Impression(Base):
    """A stamp on a page, in the form in which the archive is searched for its design and its clones."""

    __tablename__ = "impressions"
    __table_args__ = (Index("impressions_clone_keys_idx", "clone_keys", postgresql_using="gin"),)

    id: Mapped[Id]
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    box: Mapped[Json]
    design_id: Mapped[int | None] = mapped_column(ForeignKey("designs.id", ondelete="SET NULL"), index=True)
    descriptor: Mapped[bytes]
    clone_keys: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    model: Mapped[str]


class Watchlist(Base):
    __tablename__ = "watchlists"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    edition_digest: Mapped[str]
    imported_at: Mapped[Now]


class WatchlistEntry(Base):
    __tablename__ = "watchlist_entries"
    __table_args__ = (Index("watchlist_entries_match_keys_idx", "match_keys", postgresql_using="gin"),)

    id: Mapped[Id]
    watchlist_id: Mapped[int] = mapped_column(ForeignKey("watchlists.id", ondelete="CASCADE"), index=True)
    value: Mapped[Json]
    match_keys: Mapped[list[str]] = mapped_column(ARRAY(Text))
    """Each document number, and each spelling of the name, under which a holder finds this entry."""


class FaceTemplate(Base):
    """Biometric data, from a data page or from a watchlist's photo."""

    __tablename__ = "face_templates"

    id: Mapped[Id]
    page_id: Mapped[int | None] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    entry_id: Mapped[int | None] = mapped_column(ForeignKey("watchlist_entries.id", ondelete="CASCADE"), index=True)
    vector: Mapped[bytes]
    model: Mapped[str]

"""What stamps are compared with: each other, and references."""

import datetime

from sqlalchemy import Double, ForeignKey, Index, Integer
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Id, Json, Now


class Fingerprint(Base):
    """A stamp in a case. The row lasts until its reading changes, and so do the comparisons that hang on it."""

    __tablename__ = "fingerprints"
    __table_args__ = (
        # With a list of pending entries, every look-up would read all of that.
        Index("fingerprints_keys_idx", "keys", postgresql_using="gin", postgresql_with={"fastupdate": "off"}),
        Index("fingerprints_country_idx", "country", "direction", "case_id"),
    )

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    box: Mapped[Json]
    frame: Mapped[Json | None]
    country: Mapped[str | None]
    direction: Mapped[str | None]
    date: Mapped[datetime.date | None]
    spots: Mapped[bytes]
    keys: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    """Without those that were too common already."""


class Clone(Base):
    """Each pair has a row either way."""

    __tablename__ = "clones"

    fingerprint_id: Mapped[int] = mapped_column(ForeignKey("fingerprints.id", ondelete="CASCADE"), primary_key=True)
    other_id: Mapped[int] = mapped_column(
        ForeignKey("fingerprints.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    agreement: Mapped[Json]


class Reference(Base):
    """An impression that is known to be true. It outlives its page, since it keeps none of the parts that vary."""

    __tablename__ = "reference_stamps"

    id: Mapped[Id]
    country: Mapped[str | None]
    direction: Mapped[str | None]
    mode: Mapped[str | None]
    picture: Mapped[bytes]
    """A PNG."""
    dpi: Mapped[float | None] = mapped_column(Double)
    spots: Mapped[bytes]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Now]


class ReferenceCheck(Base):
    __tablename__ = "reference_checks"
    __table_args__ = (Index("reference_checks_reference_id_idx", "reference_id", "verdict"),)

    fingerprint_id: Mapped[int] = mapped_column(ForeignKey("fingerprints.id", ondelete="CASCADE"), primary_key=True)
    reference_id: Mapped[int] = mapped_column(ForeignKey("reference_stamps.id", ondelete="CASCADE"), primary_key=True)
    verdict: Mapped[str]
    comparison: Mapped[Json]

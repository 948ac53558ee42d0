"""What cases are compared with: known stamps and other impressions."""

import datetime

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Id, Json, Now


class Design(Base):
    """A stamp design, taught from one impression."""

    __tablename__ = "designs"
    __table_args__ = (
        Index("designs_example_key", "page_id", "box", unique=True, postgresql_where=text("undone_at IS NULL")),
    )

    id: Mapped[Id]
    country: Mapped[str]
    direction: Mapped[str | None]
    page_id: Mapped[int | None] = mapped_column(ForeignKey("pages.id", ondelete="SET NULL"), index=True)
    box: Mapped[Json]
    """With the page, where the example lies, so that another model can give it a new signature."""
    signature: Mapped[bytes]
    model: Mapped[str]
    """The version of the network that made the signature. Those of two versions are never compared."""
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Now]
    undone_at: Mapped[datetime.datetime | None]
    swept_to: Mapped[int | None]
    """The last case that has been told of its teaching or undoing. Null once all have."""


class Impression(Base):
    """A foreign stamp in a case, and what a design taught it. Each assessment writes the case's rows anew."""

    __tablename__ = "impressions"
    __table_args__ = (Index("impressions_design_id_idx", "design_id", postgresql_where=text("design_id IS NOT NULL")),)

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    box: Mapped[Json]
    signature: Mapped[bytes]
    model: Mapped[str]
    country: Mapped[str | None]
    direction: Mapped[str | None]
    date: Mapped[datetime.date | None]
    design_id: Mapped[int | None] = mapped_column(ForeignKey("designs.id"))
    taught_country: Mapped[str | None]
    taught_direction: Mapped[str | None]

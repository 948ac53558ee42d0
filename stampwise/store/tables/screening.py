"""What holders are compared with: other cases, watchlists and portraits."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Id


class Link(Base):
    """A case has a finding that rests on another. Each assessment writes the case's rows anew."""

    __tablename__ = "links"

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    other_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id", ondelete="SET NULL"), index=True)
    """Null asks for the case to be assessed again, so deleting the other case is enough to clear the finding."""

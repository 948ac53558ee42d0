"""Who may do what, and who did."""

import datetime

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Id, Json, Now


class User(Base):
    __tablename__ = "users"
    __table_args__ = (Index("users_name_key", text("lower(name)"), unique=True),)

    id: Mapped[Id]
    name: Mapped[str]
    role: Mapped[str]
    password_hash: Mapped[str | None]
    """Null until its owner has used their link."""
    login_id: Mapped[str] = mapped_column(unique=True)
    """What a session cookie holds. Replacing it ends the user's sessions."""
    created_at: Mapped[Now]
    disabled_at: Mapped[datetime.datetime | None]


class Invitation(Base):
    """A one-time link that sets an account's password."""

    __tablename__ = "invitations"

    token_digest: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """Null for the link that creates the first account."""
    expires_at: Mapped[datetime.datetime]


class ApiToken(Base):
    __tablename__ = "api_tokens"

    id: Mapped[Id]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    token_digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Now]
    last_used_at: Mapped[datetime.datetime | None]


class TrailEvent(Base):
    """Who did what. It holds no holder's values, and a trigger refuses every change and deletion."""

    __tablename__ = "trail"
    __table_args__ = (Index("trail_action_idx", "action", "id"),)

    id: Mapped[Id]
    at: Mapped[Now] = mapped_column(index=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    action: Mapped[str]
    case_id: Mapped[int | None] = mapped_column(index=True)
    """No foreign key: the event outlives the case."""
    details: Mapped[Json | None]


class Erasure(Base):
    """All that is left of an erased case."""

    __tablename__ = "erasures"

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(unique=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """Null when the retention period erased it."""
    at: Mapped[Now]


class SiteValue(Base):
    """A value that all processes of one installation share, such as the key that signs cookies."""

    __tablename__ = "site_values"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Json]

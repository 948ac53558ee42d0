"""API tokens. Each acts as its owner, with the role that the owner has at that moment. Only a digest is stored."""

import datetime
import secrets
from dataclasses import dataclass

from sqlalchemy import delete, func, select

from . import tables, trail
from .database import Store
from .users import User, digest_of, user_of

PREFIX = "stampwise_"
"""Lets a secret scanner tell a leaked token."""
USE_NOTED_EVERY = datetime.timedelta(minutes=1)


@dataclass(frozen=True)
class Token:
    id: int
    name: str
    created_at: datetime.datetime
    last_used_at: datetime.datetime | None


def create_token(store: Store, user: User, name: str) -> str:
    """The secret, which cannot be had again."""
    secret = PREFIX + secrets.token_urlsafe()
    with store.transaction() as session:
        session.add(row := tables.ApiToken(user_id=user.id, name=name, token_digest=digest_of(secret)))
        session.flush()
        trail.record(session, "created-token", user_id=user.id, token=row.id)
    return secret


def tokens_of(store: Store, user: User) -> list[Token]:
    row = tables.ApiToken
    query = select(row.id, row.name, row.created_at, row.last_used_at).where(row.user_id == user.id).order_by(row.id)
    with store.snapshot() as session:
        return [Token(*values) for values in session.execute(query)]


def revoke_token(store: Store, user: User, token_id: int) -> bool:
    """Whether the user had it."""
    row = tables.ApiToken
    with store.transaction() as session:
        if not session.scalar(delete(row).where(row.id == token_id, row.user_id == user.id).returning(row.id)):
            return False
        trail.record(session, "revoked-token", user_id=user.id, token=token_id)
        return True


def owner_of(store: Store, secret: str) -> User | None:
    """None if the token is wrong or revoked, or its owner is disabled."""
    row = tables.ApiToken
    query = (
        select(row, tables.User, row.last_used_at > func.now() - USE_NOTED_EVERY)
        .join(tables.User)
        .where(row.token_digest == digest_of(secret), tables.User.disabled_at.is_(None))
    )
    with store.transaction() as session:
        if (found := session.execute(query).first()) is None:
            return None
        token, owner, noted = found
        if not noted:
            token.last_used_at = func.now()
        return user_of(owner)

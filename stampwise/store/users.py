"""Accounts, and the one-time link that creates the first of them."""

import datetime
import functools
import hashlib
import secrets
from dataclasses import dataclass
from typing import Literal, cast, get_args

from sqlalchemy import ColumnElement, delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from . import tables
from .database import Lock, Store, lock

Role = Literal["uploader", "auditor", "administrator"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that those before it may."""

LINK_LIFETIME = datetime.timedelta(days=1)


@dataclass(frozen=True)
class User:
    id: int
    name: str
    role: Role
    login_id: str
    """Random, for the session cookie."""

    def may_act_as(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def issue_setup_token(store: Store) -> str | None:
    """A token for the link that creates the administrator, or None once there is an account."""
    token = secrets.token_urlsafe()
    with store.transaction() as session:
        lock(session, Lock.SETUP)
        if _has_users(session):
            return None
        expiry = func.now() + LINK_LIFETIME
        session.add(tables.Invitation(token_digest=digest_of(token), role="administrator", expires_at=expiry))
    return token


def is_setup_token(store: Store, token: str) -> bool:
    with store.transaction() as session:
        return _is_invited(session, token)


def create_administrator(store: Store, token: str, name: str, password: str) -> User | None:
    """Spend the token and every other one. Returns None if it is wrong, expired or spent."""
    with store.transaction() as session:
        lock(session, Lock.SETUP)
        if not _is_invited(session, token):
            return None
        session.execute(delete(tables.Invitation))
        row = tables.User(
            name=name,
            role="administrator",
            password_hash=generate_password_hash(password),
            login_id=secrets.token_urlsafe(),
        )
        session.add(row)
        session.flush()
        return user_of(row)


def authenticate(store: Store, name: str, password: str) -> User | None:
    row = _find(store, func.lower(tables.User.name) == func.lower(name)) if name.isprintable() else None
    # An unknown name costs as much time as a wrong password, so that the answer does not reveal who has an account.
    matches = check_password_hash(row.password_hash if row else _decoy_hash(), password)
    return user_of(row) if row and matches else None


def load_user(store: Store, login_id: str) -> User | None:
    row = _find(store, tables.User.login_id == login_id)
    return user_of(row) if row else None


def any_user(store: Store) -> bool:
    with store.transaction() as session:
        return _has_users(session)


def end_sessions(store: Store, user: User) -> None:
    """Make every cookie that the user was given worthless."""
    with store.transaction() as session:
        session.get_one(tables.User, user.id).login_id = secrets.token_urlsafe()


def secret_key(store: Store) -> str:
    """The key that signs cookies, generated on first use and shared by all web processes."""
    with store.transaction() as session:
        new_key = insert(tables.SiteValue).values(name="secret-key", value=secrets.token_hex())
        session.execute(new_key.on_conflict_do_nothing())
        return str(session.get_one(tables.SiteValue, "secret-key").value)


def _find(store: Store, condition: ColumnElement[bool]) -> tables.User | None:
    with store.transaction() as session:
        return session.scalar(select(tables.User).where(condition, tables.User.disabled_at.is_(None)))


def _has_users(session: Session) -> bool:
    return session.scalar(select(tables.User.id).limit(1)) is not None


def _is_invited(session: Session, token: str) -> bool:
    valid = exists().where(
        tables.Invitation.token_digest == digest_of(token), tables.Invitation.expires_at > func.now()
    )
    return bool(session.scalar(select(valid)))


def user_of(row: tables.User) -> User:
    return User(row.id, row.name, cast(Role, row.role), row.login_id)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@functools.cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_hex())

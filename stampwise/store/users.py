"""Who may sign in: passwords, sessions, and the one-time link that creates the first account."""

import datetime
import functools
import hashlib
import secrets
import unicodedata
from dataclasses import dataclass
from typing import Literal, cast, get_args

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from . import tables, trail
from .database import Lock, Store, lock

Role = Literal["uploader", "auditor", "administrator"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that those before it may."""

LINK_LIFETIME = datetime.timedelta(days=1)
ENABLED = tables.User.disabled_at.is_(None)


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
    with store.transaction() as session:
        lock(session, Lock.SETUP)
        return None if _has_users(session) else issue_link(session, user_id=None)


def is_setup_token(store: Store, token: str) -> bool:
    with store.transaction() as session:
        return _opens_setup(session, token)


def create_administrator(store: Store, token: str, name: str, password: str) -> User | None:
    """Spend the token and every other one. Returns None if it is wrong, expired or spent."""
    with store.transaction() as session:
        lock(session, Lock.SETUP)
        if not _opens_setup(session, token):
            return None
        session.execute(delete(tables.Invitation))
        session.add(row := tables.User(name=name, role="administrator"))
        set_password(row, password)
        session.flush()
        trail.record(session, "chose-password", user_id=row.id)
        return user_of(row)


def authenticate(store: Store, name: str, password: str) -> User | None:
    """The trail gets the attempt, but not an unknown name, which may be a password typed in the wrong field."""
    row = _find(store, named(name)) if name.isprintable() else None
    matches = _matches(row, password)
    with store.transaction() as session:
        trail.record(session, "signed-in" if matches else "failed-to-sign-in", user_id=row.id if row else None)
    return user_of(row) if row and matches else None


def change_password(store: Store, user: User, old: str, new: str) -> User | None:
    """Ends the user's sessions, and returns the user for a new one. None if the old password is wrong."""
    with store.transaction() as session:
        row = session.get_one(tables.User, user.id, with_for_update={"key_share": True})
        if not _matches(row, old):
            return None
        set_password(row, new)
        trail.record(session, "changed-password", user_id=user.id)
        return user_of(row)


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
        trail.record(session, "signed-out", user_id=user.id)


def secret_key(store: Store) -> str:
    """The key that signs cookies, generated on first use and shared by all web processes."""
    with store.transaction() as session:
        new_key = insert(tables.SiteValue).values(name="secret-key", value=secrets.token_hex())
        session.execute(new_key.on_conflict_do_nothing())
        return str(session.get_one(tables.SiteValue, "secret-key").value)


def set_password(row: tables.User, password: str | None) -> None:
    """Also ends the user's sessions."""
    row.password_hash = None if password is None else generate_password_hash(_composed(password))
    row.login_id = secrets.token_urlsafe()


def issue_link(session: Session, *, user_id: int | None) -> str:
    token = secrets.token_urlsafe()
    expiry = func.now() + LINK_LIFETIME
    session.add(tables.Invitation(token_digest=digest_of(token), user_id=user_id, expires_at=expiry))
    return token


def opened_by(token: str) -> ColumnElement[bool]:
    return (tables.Invitation.token_digest == digest_of(token)) & (tables.Invitation.expires_at > func.now())


def named(name: str) -> ColumnElement[bool]:
    return func.lower(tables.User.name) == func.lower(name)


def user_of(row: tables.User) -> User:
    return User(row.id, row.name, cast(Role, row.role), row.login_id)


def digest_of(token: str) -> str:
    """Tokens are 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def _find(store: Store, condition: ColumnElement[bool]) -> tables.User | None:
    with store.transaction() as session:
        return session.scalar(select(tables.User).where(condition, ENABLED))


def _has_users(session: Session) -> bool:
    return session.scalar(select(tables.User.id).limit(1)) is not None


def _opens_setup(session: Session, token: str) -> bool:
    link = select(tables.Invitation).where(opened_by(token), tables.Invitation.user_id.is_(None))
    return session.scalar(link) is not None


def _matches(row: tables.User | None, password: str) -> bool:
    """An unknown name costs as much time as a wrong password, so that the answer does not reveal who has an account."""
    return check_password_hash((row and row.password_hash) or _decoy_hash(), _composed(password))


def _composed(password: str) -> str:
    """Keyboards differ in whether an accent is a character of its own."""
    return unicodedata.normalize("NFKC", password)


@functools.cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_hex())

"""Administering accounts. An administrator never sees or sets a password: its owner chooses it behind a one-time link.

Nobody changes their own account here, and changes happen one at a time, so an administrator always remains.
"""

import datetime
from dataclasses import dataclass
from typing import Literal, cast

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from . import tables, trail
from .database import Lock, Store, lock
from .users import ENABLED, Role, User, issue_link, named, opened_by, set_password, user_of

Standing = Literal["active", "link-issued", "link-expired", "disabled"]


class AccountError(Exception):
    """The change was refused. The message says why."""


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    role: Role
    standing: Standing
    created_at: datetime.datetime
    tokens: int


def list_accounts(store: Store) -> list[Account]:
    """By name, the disabled ones last."""
    user, link = tables.User, tables.Invitation
    has_link = select(link).where(link.user_id == user.id, link.expires_at > func.now()).exists()
    tokens = select(func.count()).where(tables.ApiToken.user_id == user.id).scalar_subquery()
    query = select(user, has_link, tokens).order_by(~ENABLED, func.lower(user.name))
    with store.snapshot() as session:
        return [
            Account(row.id, row.name, cast(Role, row.role), _standing(row, linked), row.created_at, count)
            for row, linked, count in session.execute(query)
        ]


def find_user(store: Store, name: str) -> User | None:
    with store.snapshot() as session:
        row = session.scalar(select(tables.User).where(named(name)))
        return user_of(row) if row else None


def invite(store: Store, name: str, role: Role, *, by: User) -> str:
    """Create an account with no password, and return the token of its link."""
    with store.transaction() as session:
        _take_turn(session, by)
        if session.scalar(select(tables.User.id).where(named(name))):
            raise AccountError("There is an account with this name.")
        session.add(row := tables.User(name=name, role=role))
        set_password(row, None)
        session.flush()
        trail.record(session, "invited", user_id=by.id, account=row.id, role=role)
        return issue_link(session, user_id=row.id)


def reset_password(store: Store, user_id: int, *, by: User | None) -> str:
    """End every way into the account, enable it, and return the token of a new link. A command is `by` nobody."""
    with store.transaction() as session:
        row = _other_account(session, user_id, by)
        _shut(session, row)
        row.disabled_at = None
        trail.record(session, "reset-password", user_id=by.id if by else None, account=row.id)
        return issue_link(session, user_id=row.id)


def change_role(store: Store, user_id: int, role: Role, *, by: User) -> None:
    with store.transaction() as session:
        row = _other_account(session, user_id, by)
        if row.role != role:
            row.role = role
            trail.record(session, "changed-role", user_id=by.id, account=row.id, role=role)


def disable(store: Store, user_id: int, *, by: User) -> None:
    """The account stays, since the trail and the decisions name it. Resetting its password enables it again."""
    with store.transaction() as session:
        row = _other_account(session, user_id, by)
        if row.disabled_at is None:
            _shut(session, row)
            row.disabled_at = func.now()
            trail.record(session, "disabled-account", user_id=by.id, account=row.id)


def linked_user(store: Store, token: str) -> User | None:
    """Whose password the link sets. None if it is wrong, expired or spent."""
    with store.snapshot() as session:
        row = _linked(session, token)
        return user_of(row) if row else None


def choose_password(store: Store, token: str, password: str) -> User | None:
    """Spend the link. Returns None if it is wrong, expired or spent."""
    with store.transaction() as session:
        lock(session, Lock.SETUP)
        if (row := _linked(session, token)) is None:
            return None
        session.execute(delete(tables.Invitation).where(tables.Invitation.user_id == row.id))
        set_password(row, password)
        trail.record(session, "chose-password", user_id=row.id)
        return user_of(row)


def _take_turn(session: Session, by: User | None) -> None:
    """Of two administrators who demote each other at once, the second is none by the time that its turn comes."""
    lock(session, Lock.SETUP)
    administrators = select(tables.User.id).where(tables.User.role == "administrator", ENABLED)
    if by and by.id not in session.scalars(administrators).all():
        raise AccountError("Only an administrator can change accounts.")


def _other_account(session: Session, user_id: int, by: User | None) -> tables.User:
    _take_turn(session, by)
    if by and by.id == user_id:
        raise AccountError("Only another administrator can do this to your account.")
    row = session.get(tables.User, user_id, with_for_update={"key_share": True})
    if row is None:
        raise AccountError("There is no such account.")
    return row


def _shut(session: Session, row: tables.User) -> None:
    set_password(row, None)
    session.execute(delete(tables.Invitation).where(tables.Invitation.user_id == row.id))
    session.execute(delete(tables.ApiToken).where(tables.ApiToken.user_id == row.id))


def _linked(session: Session, token: str) -> tables.User | None:
    return session.scalar(select(tables.User).join(tables.Invitation).where(opened_by(token)))


def _standing(row: tables.User, has_link: bool) -> Standing:
    if row.disabled_at:
        return "disabled"
    if row.password_hash is not None:
        return "active"
    return "link-issued" if has_link else "link-expired"

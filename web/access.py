"""The guard in front of every route: who is asking, and whether their role allows it.

Each view carries `@requires(role)` or `@public`. One with neither answers nobody.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from flask import Flask, abort, current_app, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user
from flask_wtf import CSRFProtect
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from stampwise.store import tokens, trail, users
from stampwise.store.users import Role, User

from .context import current_store

API_PREFIX = "/api/"
_ONLY: dict[Role, str] = {"auditor": "auditors and administrators", "administrator": "administrators"}

View = TypeVar("View", bound=Callable[..., Any])


@dataclass(frozen=True)
class Admission:
    role: Role | None
    """The lowest that is let in. None lets in strangers too."""
    tokens: bool = False


@dataclass
class SignedIn(UserMixin):  # type: ignore[misc]
    user: User

    def get_id(self) -> str:
        return self.user.login_id


def requires(role: Role, *, tokens: bool = False) -> Callable[[View], View]:
    """Let in this role and those above it: uploader, then auditor, then administrator.

    Every route under /api/ takes an API token in place of a session. Another does so only with `tokens`.
    """

    def mark(view: View) -> View:
        vars(view)["admission"] = Admission(role, tokens)
        return view

    return mark


def public(view: View) -> View:
    vars(view)["admission"] = Admission(None)
    return view


def admission_of(view: Callable[..., Any]) -> Admission | None:
    return getattr(view, "admission", None)


def may_open(user: User, endpoint: str) -> bool:
    """For offering only the links that work."""
    admission = admission_of(current_app.view_functions[endpoint])
    return admission is not None and (admission.role is None or user.may_act_as(admission.role))


def actor() -> User:
    """Whose request this is, by session or by token. Only for a view that requires a role."""
    user: User = g.actor
    return user


def record(action: trail.Action, *, case_id: int | None = None, **details: trail.Detail) -> None:
    """Put on the trail what changed nothing, such as a view or an export."""
    with current_store().transaction() as transaction:
        trail.record(transaction, action, user_id=actor().id, case_id=case_id, **details)


def init_app(app: Flask) -> None:
    LoginManager(app).user_loader(_load)
    app.config["WTF_CSRF_CHECK_DEFAULT"] = False  # the guard asks for it, once it knows that a cookie is in use
    CSRFProtect(app)
    public(app.view_functions["static"])
    app.before_request(_guard)
    app.add_template_global(actor)
    app.add_template_global(may_open)


def _load(login_id: str) -> SignedIn | None:
    """A cookie is signed anew whenever the session is written to, so its own age sets no limit."""
    if time.time() - session.get("began", 0) > current_app.permanent_session_lifetime.total_seconds():
        return None
    user = users.load_user(current_store(), login_id)
    return SignedIn(user) if user else None


def _guard() -> ResponseReturnValue | None:
    """The role comes before the CSRF check, so that a stranger's body is never parsed."""
    if request.endpoint is None:
        return None  # on to its 404 or 405
    admission = admission_of(current_app.view_functions[request.endpoint]) or abort(403, "This page is closed.")
    if admission.role:
        takes_token = admission.tokens or request.path.startswith(API_PREFIX)
        if takes_token and request.authorization and request.authorization.type == "bearer":
            _admit(tokens.owner_of(current_store(), request.authorization.token or ""), admission.role)
            return None  # no other site can make a browser send a token
        if not current_user.is_authenticated and not takes_token:
            return _to_login()
        _admit(getattr(current_user, "user", None), admission.role)
    current_app.extensions["csrf"].protect()
    return None


def _admit(user: User | None, role: Role) -> None:
    if user is None:
        problem = "Send a valid API token, as Authorization: Bearer TOKEN."
        raise Unauthorized(problem, www_authenticate=WWWAuthenticate("bearer"))
    if not user.may_act_as(role):
        abort(403, f"This is only for {_ONLY[role]}.")
    g.actor = user


def _to_login() -> ResponseReturnValue:
    if request.method != "GET":
        abort(401, "You are no longer signed in. Sign in and try again.")
    wanted = request.script_root + request.full_path.removesuffix("?")
    return redirect(url_for("accounts.login", next=wanted if wanted != "/" else None))

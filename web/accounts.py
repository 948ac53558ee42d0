"""The ways in: the first start, one-time links, and signing in and out."""

import re
import time

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user

from stampwise.store import accounts, users

from .access import SignedIn, actor, may_open, public, requires
from .account_forms import LoginForm, NewPasswordForm, SetupForm
from .context import current_store
from .throttle import TOO_MANY, guess

DEAD_SETUP = "This link is wrong, expired or used. Sign in, or if there is no account yet, restart stampwise serve."
DEAD_LINK = "This link is wrong, expired or used. Sign in, or ask an administrator for a new one."

blueprint = Blueprint("accounts", __name__)


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
@public
def setup(token: str) -> ResponseReturnValue:
    if not users.is_setup_token(current_store(), token):
        abort(410, DEAD_SETUP)
    form = SetupForm()
    if not form.validate_on_submit():
        return render_template("setup.html", form=form)
    user = users.create_administrator(current_store(), token, form.name.data, form.password.data)
    return _let_in(user or abort(410, DEAD_SETUP))


@blueprint.route("/welcome/<token>", methods=["GET", "POST"])
@public
def welcome(token: str) -> ResponseReturnValue:
    user = accounts.linked_user(current_store(), token) or abort(410, DEAD_LINK)
    form = NewPasswordForm()
    if not form.validate_on_submit():
        return render_template("welcome.html", form=form, user=user)
    return _let_in(accounts.choose_password(current_store(), token, form.password.data) or abort(410, DEAD_LINK))


@blueprint.route("/login", methods=["GET", "POST"])
@public
def login() -> ResponseReturnValue:
    store, form = current_store(), LoginForm()
    if not form.validate_on_submit():
        return render_template("login.html", form=form, first_start=not users.any_user(store))
    name = form.name.data
    if not (attempt := guess(name)):
        return render_template("login.html", form=form, problem=TOO_MANY), 429
    user = users.authenticate(store, name, form.password.data)
    attempt.settle(right=user is not None)
    if user is None:
        return render_template("login.html", form=form, problem="The name or the password is wrong.")
    return _let_in(user)


@blueprint.post("/logout")
@requires("uploader")
def logout() -> ResponseReturnValue:
    users.end_sessions(current_store(), actor())
    session.clear()
    return redirect(url_for(".login"), 303)


@blueprint.get("/start")
@requires("uploader")
def start() -> ResponseReturnValue:
    """For error pages, which do not know who is looking."""
    return redirect(home_of(actor()))


@blueprint.app_template_global()
def home_of(user: users.User) -> str:
    return url_for("cases.queue" if may_open(user, "cases.queue") else "uploads.form")


def begin_session(user: users.User) -> None:
    session.clear()
    login_user(SignedIn(user))
    session["began"] = time.time()


def _let_in(user: users.User) -> ResponseReturnValue:
    begin_session(user)
    wanted = request.args.get("next", "")
    # Browsers take //host and /\host for other sites, and drop tabs and line ends before they look.
    is_local = re.fullmatch(r"/(?!/)[\w/?=&%.+-]*", wanted, re.ASCII)
    return redirect(wanted if is_local else home_of(user), 303)

"""The first start, signing in and out, and the guard in front of everything else."""

import re

from flask import Blueprint, Flask, abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user
from flask_wtf import FlaskForm
from wtforms import PasswordField, StringField
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length, ValidationError

from stampwise.store import users

from .access import SignedIn, actor, public, requires
from .context import current_store
from .throttle import LoginThrottle

SHORTEST_PASSWORD = 12
DEAD_LINK = "This link is wrong, expired or used. Sign in, or if there is no account yet, restart stampwise serve."

blueprint = Blueprint("accounts", __name__)


class LoginForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Name", [DataRequired(), Length(max=100)], filters=[lambda name: (name or "").strip()])
    password = PasswordField("Password", [InputRequired(), Length(max=1000)])


class SetupForm(LoginForm):
    password = PasswordField(
        "Password",
        [InputRequired(), Length(SHORTEST_PASSWORD, 1000)],
        description=f"At least {SHORTEST_PASSWORD} characters.",
    )
    repeated = PasswordField("Password again", [InputRequired(), EqualTo("password", "The two passwords differ.")])

    def validate_name(self, field: StringField) -> None:
        if not str(field.data).isprintable():
            raise ValidationError("Use only visible characters.")


def init_app(app: Flask) -> None:
    app.extensions["login_throttle"] = LoginThrottle()
    app.register_blueprint(blueprint)


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
@public
def setup(token: str) -> ResponseReturnValue:
    if not users.is_setup_token(current_store(), token):
        abort(410, DEAD_LINK)
    form = SetupForm()
    if not form.validate_on_submit():
        return render_template("setup.html", form=form)
    user = users.create_administrator(current_store(), token, form.name.data, form.password.data)
    return _sign_in(user or abort(410, DEAD_LINK))


@blueprint.route("/login", methods=["GET", "POST"])
@public
def login() -> ResponseReturnValue:
    form = LoginForm()
    if not form.validate_on_submit():
        return render_template("login.html", form=form, first_start=not users.any_user(current_store()))
    throttle: LoginThrottle = current_app.extensions["login_throttle"]
    attempt = str(request.remote_addr), form.name.data
    if not throttle.admit(*attempt):
        problem = f"Too many attempts. Try again in {throttle.MINUTES} minutes."
        return render_template("login.html", form=form, problem=problem), 429
    user = users.authenticate(current_store(), form.name.data, form.password.data)
    if user is None:
        return render_template("login.html", form=form, problem="The name or the password is wrong.")
    throttle.forgive(*attempt)
    return _sign_in(user)


@blueprint.post("/logout")
@requires("uploader")
def logout() -> ResponseReturnValue:
    users.end_sessions(current_store(), actor())
    session.clear()
    return redirect(url_for(".login"), 303)


def _sign_in(user: users.User) -> ResponseReturnValue:
    session.clear()
    login_user(SignedIn(user))
    wanted = request.args.get("next", "")
    # Browsers take //host and /\host for other sites, and drop tabs and line ends before they look.
    is_local = re.fullmatch(r"/(?!/)[\w/?=&%.+-]*", wanted, re.ASCII)
    return redirect(wanted if is_local else url_for("cases.queue"), 303)

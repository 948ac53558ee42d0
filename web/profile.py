"""One's own account: the password and the API tokens."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from stampwise.store import tokens, users

from .access import actor, requires
from .account_forms import ChangePasswordForm, TokenForm
from .accounts import begin_session
from .context import ID, current_store
from .throttle import TOO_MANY, guess

blueprint = Blueprint("profile", __name__, url_prefix="/account")


@blueprint.get("")
@requires("uploader")
def show() -> ResponseReturnValue:
    return _page()


@blueprint.post("/password")
@requires("uploader")
def change_password() -> ResponseReturnValue:
    form = ChangePasswordForm()
    if not form.validate():
        return _page(password_form=form)
    if not (attempt := guess(actor().name)):
        form.current.errors.append(TOO_MANY)
        return _page(password_form=form), 429
    user = users.change_password(current_store(), actor(), form.current.data, form.password.data)
    attempt.settle(right=user is not None)
    if user is None:
        form.current.errors.append("This is not your password.")
        return _page(password_form=form)
    begin_session(user)
    flash("Your password is changed, and your other browsers are signed out.")
    return redirect(url_for(".show"), 303)


@blueprint.post("/tokens")
@requires("uploader")
def create_token() -> ResponseReturnValue:
    form = TokenForm()
    if not form.validate():
        return _page(token_form=form)
    # No redirect, since the secret would have to travel in the cookie.
    return _page(secret=tokens.create_token(current_store(), actor(), form.name.data))


@blueprint.post(f"/tokens/<{ID}:token_id>/revoke")
@requires("uploader")
def revoke_token(token_id: int) -> ResponseReturnValue:
    if not tokens.revoke_token(current_store(), actor(), token_id):
        abort(404, "You have no such token. It may have been revoked already.")
    flash("The token is revoked.")
    return redirect(url_for(".show"), 303)


def _page(
    *, password_form: ChangePasswordForm | None = None, token_form: TokenForm | None = None, secret: str | None = None
) -> str:
    return render_template(
        "profile.html",
        password_form=password_form or ChangePasswordForm(formdata=None),
        token_form=token_form or TokenForm(formdata=None),
        tokens=tokens.tokens_of(current_store(), actor()),
        secret=secret,
    )

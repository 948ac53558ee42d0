"""An administrator's view of the accounts: inviting, roles, resets and disabling."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Conflict

from stampwise.store import accounts
from stampwise.store.accounts import Account, AccountError

from .access import actor, requires
from .account_forms import InviteForm, RoleForm
from .context import ID, current_store
from .errors import explain

blueprint = Blueprint("people", __name__, url_prefix="/accounts")


@blueprint.get("")
@requires("administrator")
def index() -> ResponseReturnValue:
    return _list(InviteForm())


@blueprint.post("")
@requires("administrator")
def invite() -> ResponseReturnValue:
    form = InviteForm()
    if not form.validate():
        return _list(form)
    try:
        token = accounts.invite(current_store(), form.name.data, form.role.data, by=actor())
    except AccountError as error:
        form.name.errors.append(str(error))
        return _list(form)
    return _hand_over(form.name.data, token)


@blueprint.get(f"/<{ID}:user_id>")
@requires("administrator")
def show(user_id: int) -> ResponseReturnValue:
    if user_id == actor().id:
        return redirect(url_for("profile.show"))
    account = _account(user_id)
    return render_template("people/account.html", account=account, form=RoleForm(role=account.role))


@blueprint.post(f"/<{ID}:user_id>/role")
@requires("administrator")
def change_role(user_id: int) -> ResponseReturnValue:
    form = RoleForm(role=None)
    if not form.validate():
        abort(400, "There is no such role.")
    accounts.change_role(current_store(), user_id, form.role.data, by=actor())
    flash(f"{_account(user_id).name} is now an {form.role.data}.")
    return redirect(url_for(".index"), 303)


@blueprint.post(f"/<{ID}:user_id>/reset")
@requires("administrator")
def reset_password(user_id: int) -> ResponseReturnValue:
    return _hand_over(_account(user_id).name, accounts.reset_password(current_store(), user_id, by=actor()))


@blueprint.post(f"/<{ID}:user_id>/disable")
@requires("administrator")
def disable(user_id: int) -> ResponseReturnValue:
    accounts.disable(current_store(), user_id, by=actor())
    flash(f"{_account(user_id).name} can no longer sign in.")
    return redirect(url_for(".index"), 303)


@blueprint.errorhandler(AccountError)
def refused(error: AccountError) -> ResponseReturnValue:
    return explain(Conflict(str(error)))


def _list(form: InviteForm) -> str:
    return render_template("people/index.html", accounts=accounts.list_accounts(current_store()), form=form)


def _account(user_id: int) -> Account:
    found = (account for account in accounts.list_accounts(current_store()) if account.id == user_id)
    return next(found, None) or abort(404, "There is no such account.")


def _hand_over(name: str, token: str) -> str:
    """No redirect, since the token would have to travel in the cookie."""
    return render_template("people/link.html", name=name, link=url_for("accounts.welcome", token=token, _external=True))

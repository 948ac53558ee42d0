"""Entering and removing periods whose days do not count."""

from flask import Blueprint, abort, redirect, url_for
from flask.typing import ResponseReturnValue

from stampwise.store.exemptions import add_exemption, withdraw_exemption
from stampwise.travel import Exemption

from .access import actor, requires
from .cases import NO_CASE, case_page
from .context import ID, current_store
from .exemption_form import ExemptionForm

blueprint = Blueprint("exemptions", __name__, url_prefix=f"/cases/<{ID}:case_id>/exemptions")


@blueprint.post("")
@requires("auditor")
def add(case_id: int) -> ResponseReturnValue:
    form = ExemptionForm()
    if not form.validate():
        return case_page(case_id, form)
    exemption = Exemption(form.first.data, form.last.data, form.reason.data)
    try:
        add_exemption(current_store(), case_id, exemption, user_id=actor().id)
    except LookupError:
        abort(404, NO_CASE)
    return redirect(url_for("cases.show", case_id=case_id, _anchor="findings"), 303)


@blueprint.post(f"/<{ID}:exemption_id>/remove")
@requires("auditor")
def remove(case_id: int, exemption_id: int) -> ResponseReturnValue:
    try:
        withdraw_exemption(current_store(), case_id, exemption_id)
    except LookupError:
        abort(404, NO_CASE)
    return redirect(url_for("cases.show", case_id=case_id, _anchor="findings"), 303)

"""Erasing a case by hand."""

from flask import Blueprint, abort, current_app, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from wtforms import StringField

from stampwise.store.editing import StaleEditError
from stampwise.store.erasure import erase_case, extent_of

from .access import actor, requires
from .context import ID, current_store

GONE = "There is no such case. It may have been erased already."

blueprint = Blueprint("erasure", __name__)


class ErasureForm(FlaskForm):  # type: ignore[misc]
    number = StringField("Type the case's number to confirm")


@blueprint.route(f"/cases/<{ID}:case_id>/erase", methods=["GET", "POST"])
@requires("administrator")
def erase(case_id: int) -> ResponseReturnValue:
    store, form = current_store(), ErasureForm()
    if form.validate_on_submit():
        if (form.number.data or "").strip() == str(case_id):
            return _erase(case_id)
        form.number.errors.append(f"This case's number is {case_id}.")
    extent = extent_of(store, case_id) or abort(404, GONE)
    return render_template("erase.html", case_id=case_id, extent=extent, form=form)


def _erase(case_id: int) -> ResponseReturnValue:
    try:
        erase_case(current_store(), case_id, user_id=actor().id)
    except LookupError:
        abort(404, GONE)
    except StaleEditError as error:
        abort(409, str(error))
    except OSError as error:
        current_app.logger.error("The files of case %d cannot be removed: %s", case_id, error.strerror)
        abort(
            503, "Not all of its files could be removed, so the case is still there. Check the storage and try again."
        )
    flash(f"Case {case_id} is erased.")
    return redirect(url_for("cases.queue"), 303)

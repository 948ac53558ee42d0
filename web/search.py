"""Searching from the queue."""

from functools import partial

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from stampwise.store.queue import ALL_CASES, search_cases

from .access import requires
from .context import current_store
from .filters import FilterForm

CASES_SHOWN = 50

blueprint = Blueprint("search", __name__)


@blueprint.post("/search")
@requires("auditor")
def find() -> ResponseReturnValue:
    """Not a GET, since addresses stay in browsers' histories and proxies' logs.

    Cases outside the queue's filters are listed too, or a forgotten filter would make a holder seem unknown.
    """
    form, text = FilterForm(request.args), request.form.get("q", "")
    if form.errors:
        abort(400, "The address has a filter that cannot be understood.")
    narrowed = form.filters != ALL_CASES
    search = partial(search_cases, current_store(), text, form.filters, limit=CASES_SHOWN + 1)
    within, outside = search(), search(outside=True) if narrowed else []
    return render_template("found.html", within=within, outside=outside, narrowed=narrowed, most=CASES_SHOWN)

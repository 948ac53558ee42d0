"""Searching from the queue."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from stampwise.store.queue import ALL_CASES, Filters, QueuedCase, search_cases
from stampwise.store.search import CANDIDATES
from stampwise.store.tables import Case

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
    found = search_cases(current_store(), text, limit=CANDIDATES if narrowed else CASES_SHOWN + 1)
    within, outside = _parted(found, form.filters) if narrowed else (found, [])
    return render_template("found.html", within=within, outside=outside, narrowed=narrowed, most=CASES_SHOWN)


def _parted(cases: list[QueuedCase], filters: Filters) -> tuple[list[QueuedCase], list[QueuedCase]]:
    query = select(Case.id).where(Case.id.in_([case.id for case in cases]), *filters.conditions())
    with current_store().snapshot() as session:
        meeting = set(session.scalars(query))
    return [case for case in cases if case.id in meeting], [case for case in cases if case.id not in meeting]

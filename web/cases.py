"""The queue, and the cases that it leads to."""

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from stampwise.store.batches import batch_names
from stampwise.store.cases import StoredCase, load_case
from stampwise.store.claims import claim, claim_next
from stampwise.store.queue import QueuePage, case_queue, count_cases

from .access import actor, record, requires
from .context import ID, current_store
from .filters import FilterForm
from .sheets import portrait_of, sheets_of
from .timeline import timeline_of

CASES_PER_PAGE = 50
NO_CASE = "There is no such case. It may have been erased, or have joined another case of the same holder."

blueprint = Blueprint("cases", __name__)


@blueprint.get("/")
@requires("auditor")
def queue() -> ResponseReturnValue:
    store, form, after = current_store(), FilterForm(request.args), request.args.get("after")
    if form.state.errors or form.verdict.errors or form.finding.errors or form.batch_id.errors:
        abort(400, "The address names a state, a decision, a finding or a batch that no case can have.")
    page, counts = QueuePage([], None), {}
    if not form.errors:
        session["queue"] = form.given
        counts = count_cases(store, form.filters)
        try:
            page = case_queue(store, form.filters, after=after, limit=CASES_PER_PAGE)
        except ValueError:
            abort(400, "The address names no page of the queue.")
    batches = batch_names(store, including=form.batch_id.data)
    return render_template("queue.html", form=form, page=page, counts=counts, batches=batches, after=after)


@blueprint.post("/next")
@blueprint.post(f"/cases/<{ID}:leaving>/next")
@requires("auditor")
def take_next(leaving: int | None = None) -> ResponseReturnValue:
    return redirect(next_address(leaving), 303)


def next_address(leaving: int | None) -> str:
    """That of the next case in the queue as this auditor last narrowed it, which is theirs from now on."""
    filters = FilterForm(session.get("queue", {})).filters
    if case_id := claim_next(current_store(), filters, user_id=actor().id, leaving=leaving):
        return url_for("cases.show", case_id=case_id)
    flash("No other case in this queue is waiting for an auditor.")
    return queue_address()


@blueprint.app_template_global()
def queue_address() -> str:
    return url_for("cases.queue", **session.get("queue", {}))


@blueprint.get(f"/cases/<{ID}:case_id>")
@requires("auditor")
def show(case_id: int) -> ResponseReturnValue:
    case, rival = existing_case(case_id), None
    if case.pages:
        record("viewed", case_id=case_id)
        rival = claim(current_store(), case_id, user_id=actor().id)
    sheets = sheets_of(case)
    return render_template(
        "case/case.html",
        case=case,
        sheets=sheets,
        portrait=portrait_of(case, sheets),
        timeline=timeline_of(case),
        rival=rival,
    )


def existing_case(case_id: int) -> StoredCase:
    return load_case(current_store(), case_id) or abort(404, NO_CASE)

"""The queue, a case, and its scans."""

from typing import cast, get_args

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from stampwise.geometry import Box
from stampwise.store.batches import batch_progress
from stampwise.store.cases import load_case
from stampwise.store.images import page_jpeg, stamp_jpeg
from stampwise.store.queue import Filters, case_queue, count_cases
from stampwise.store.ranking import CaseState

from .access import requires
from .context import ID, current_store
from .sheets import portrait_of, sheets_of

CASES_PER_PAGE = 50
LONGEST_SIDE = {"screen": 1600, "full": 16_384}
NO_CASE = "There is no such case. If it was still being read, it may have joined another case of the same holder."

blueprint = Blueprint("cases", __name__)


@blueprint.get("/")
@blueprint.get(f"/batches/<{ID}:batch_id>/cases")
@requires("auditor")
def queue(batch_id: int | None = None) -> ResponseReturnValue:
    store = current_store()
    batch = None if batch_id is None else batch_progress(store, batch_id) or abort(404, "There is no such batch.")
    state = cast(CaseState | None, request.args.get("state"))
    if state not in (None, *get_args(CaseState)):
        abort(400, "The address names a state that no case can have.")
    after = request.args.get("after")
    try:
        page = case_queue(store, Filters(state=state, batch_id=batch_id), after=after, limit=CASES_PER_PAGE)
    except ValueError:
        abort(400, "The address names no page of the queue.")
    counts = count_cases(store, Filters(batch_id=batch_id))
    return render_template("queue.html", page=page, counts=counts, state=state, batch=batch, after=after)


@blueprint.get(f"/cases/<{ID}:case_id>")
@requires("auditor")
def show(case_id: int) -> ResponseReturnValue:
    case = load_case(current_store(), case_id) or abort(404, NO_CASE)
    sheets = sheets_of(case)
    portrait = portrait_of(case, sheets)
    return render_template("case/case.html", case=case, sheets=sheets, portrait=portrait)


@blueprint.get(f"/pages/<{ID}:page_id>/<any(screen, full):size>.jpg")
@requires("auditor")
def image(page_id: int, size: str) -> ResponseReturnValue:
    jpeg = page_jpeg(current_store(), page_id, longest_side=LONGEST_SIDE[size])
    return Response(jpeg or abort(404, "There is no such scan, or its file cannot be read."), mimetype="image/jpeg")


@blueprint.get(f"/pages/<{ID}:page_id>/stamps/<box:box>.jpg")
@requires("auditor")
def stamp(page_id: int, box: Box) -> ResponseReturnValue:
    jpeg = stamp_jpeg(current_store(), page_id, box)
    return Response(jpeg or abort(404, "There is no such stamp, or its file cannot be read."), mimetype="image/jpeg")

"""What each upload or command sent, and how far it has come. An uploader sees only their own, and no cases."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from stampwise.store.batches import Progress, batch_progress, batch_summary, pages_a_second, recent_batches
from stampwise.store.presence import running
from stampwise.store.queue import Filters, case_queue
from stampwise.store.retrying import count_retriable, retry_failures

from .access import actor, requires
from .context import ID, current_store

BATCHES_PER_PAGE = 30
CASES_SHOWN = 10
FAILURES_SHOWN = 500

blueprint = Blueprint("batches", __name__, url_prefix="/batches")


@blueprint.get("")
@blueprint.get(f"/before/<{ID}:before>")
@requires("uploader")
def index(before: int | None = None) -> ResponseReturnValue:
    shown, older = visible_batches(BATCHES_PER_PAGE, before=before)
    return render_template("batches.html", batches=shown, before=before, older=older)


@blueprint.get(f"/<{ID}:batch_id>")
@requires("uploader")
def show(batch_id: int) -> ResponseReturnValue:
    store = current_store()
    batch = visible_batch(batch_id)  # first, so that all that follows is final if it says `done`
    sees_cases = actor().may_act_as("auditor")
    return render_template(
        "batch.html",
        batch=batch,
        rate=None if batch.done else pages_a_second(store, batch_id),
        summary=batch_summary(store, batch_id),
        retriable=count_retriable(store, batch_id),
        page=case_queue(store, Filters(batch_id=batch_id), limit=CASES_SHOWN) if sees_cases else None,
        running=running(store),
        failures_shown=FAILURES_SHOWN,
    )


@blueprint.post(f"/<{ID}:batch_id>/retry")
@requires("uploader")
def retry(batch_id: int) -> ResponseReturnValue:
    retry_id = retry_failures(current_store(), visible_batch(batch_id).id, user_id=actor().id)
    flash(
        f"This batch gives the failed pages of batch {batch_id} another try." if retry_id else "No page is left to try."
    )
    return redirect(url_for(".show", batch_id=retry_id or batch_id), 303)


def visible_batches(limit: int, *, before: int | None) -> tuple[list[Progress], int | None]:
    """With the `before` of the older ones, if there are any."""
    sender = None if actor().may_act_as("auditor") else actor().id
    found = recent_batches(current_store(), limit=limit + 1, before=before, sender_id=sender)
    return found[:limit], found[limit - 1].id if len(found) > limit else None


def visible_batch(batch_id: int) -> Progress:
    batch = batch_progress(current_store(), batch_id)
    if batch is None or not (actor().may_act_as("auditor") or batch.sender_id == actor().id):
        abort(404, "There is no such batch.")
    return batch

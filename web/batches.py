"""What each upload or command sent, and how far it has come."""

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from stampwise.store.batches import batch_progress, batch_summary, recent_batches
from stampwise.store.presence import running
from stampwise.store.queue import Filters, case_queue

from .access import requires
from .context import ID, current_store

BATCHES_SHOWN = 30
CASES_SHOWN = 10
FAILURES_SHOWN = 500

blueprint = Blueprint("batches", __name__, url_prefix="/batches")


@blueprint.get("")
@requires("uploader")
def index() -> ResponseReturnValue:
    return render_template("batches.html", batches=recent_batches(current_store(), limit=BATCHES_SHOWN))


@blueprint.get(f"/<{ID}:batch_id>")
@requires("uploader")
def show(batch_id: int) -> ResponseReturnValue:
    store = current_store()
    # Progress comes first, so that all that follows is final if it says `done`.
    batch = batch_progress(store, batch_id) or abort(404, "There is no such batch.")
    return render_template(
        "batch.html",
        batch=batch,
        summary=batch_summary(store, batch_id),
        page=case_queue(store, Filters(batch_id=batch_id), limit=CASES_SHOWN),
        running=running(store),
        failures_shown=FAILURES_SHOWN,
    )

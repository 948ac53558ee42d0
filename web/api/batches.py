"""Submitting scans, and following their reading. An uploader sees only their own batches, and nothing of the cases."""

from typing import Annotated, Any

from flask import Response, abort, request, url_for
from msgspec import UNSET, Meta, Struct, UnsetType

from stampwise.store.batches import Failure, Progress, batch_summary
from stampwise.store.presence import running
from stampwise.store.ranking import CaseState

from ..access import actor
from ..batches import visible_batch, visible_batches
from ..context import current_store
from ..uploads import store_upload
from .openapi import FILE
from .operations import Input, json_response, operation
from .schemas import Id, Limit, NextCursor, printed

_UPLOAD = {
    "type": "object",
    "properties": {"files": {"type": "array", "items": FILE, "minItems": 1}},
    "required": ["files"],
    "additionalProperties": False,
}
_UPLOAD_REFUSALS = {
    400: "No scan arrived, or a part has another name than `files`.",
    413: "There are too many files or bytes. Nothing was stored.",
    422: "Two files have the same name. Nothing was stored.",
}

Batch = printed(
    "Batch",
    Progress,
    "What one request or command sent. All of it is final once it is `done`.",
    stalled=Annotated[bool, Meta(description="It is not done, and no dispatcher or no worker is running.")],
    failures=list[Failure],
    states=Annotated[dict[CaseState, int] | None, Meta(description="Its cases in each state. Null for an uploader.")],
    findings=Annotated[dict[str, int] | None, Meta(description="Its cases with each finding. Null for an uploader.")],
)


class BatchQuery(Input):
    cursor: Annotated[Id, Meta(description="The `next_cursor` of the answer before.")] | UnsetType = UNSET
    limit: Limit = 20


class BatchList(Struct):
    items: list[Progress]
    next_cursor: NextCursor


@operation("POST", "/batches", role="uploader", returns=Batch, status=202, form=_UPLOAD, refusals=_UPLOAD_REFUSALS)
def submit() -> Response:
    """Submit images, PDFs or ZIPs as one batch.

    A slash in a file's name puts it in a folder. Give each passport a folder or a multi-page file of its own. Loose
    files are put in the natural order of their names. Poll the address in `Location` until the batch is `done`.
    """
    if request.form or set(request.files) != {"files"}:
        abort(400, "Send multipart/form-data in which every part is a file, and has the name `files`.")
    names = [file.filename for file in request.files.getlist("files")]
    if len(set(names)) < len(names):  # Clients drop a path's folders, and sorting would shuffle two passports' pages.
        abort(422, "Two files have the same name. Put each passport's folder in its files' names, as in anna/1.jpg.")
    batch_id = store_upload()
    response = json_response(get_batch(batch_id))
    response.location = url_for(".get_batch", batch_id=batch_id)
    return response


@operation("GET", "/batches", role="uploader", returns=BatchList)
def list_batches(query: BatchQuery) -> BatchList:
    """List batches, the newest first."""
    batches, older = visible_batches(query.limit, before=query.cursor or None)
    return BatchList(batches, str(older) if older else None)


@operation("GET", "/batches/{batch_id}", role="uploader", returns=Batch)
def get_batch(batch_id: int) -> dict[str, Any]:
    """Poll a batch."""
    progress = visible_batch(batch_id)  # first, so that all that follows is final if it says `done`
    summary, at_work = batch_summary(current_store(), batch_id), running(current_store())
    sees_cases = actor().may_act_as("auditor")
    return vars(progress) | {
        "stalled": not (progress.done or (at_work.dispatchers and at_work.workers)),
        "failures": summary.failures,
        "states": summary.states if sees_cases else None,
        "findings": summary.findings if sees_cases else None,
    }

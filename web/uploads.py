"""Sending scans from a browser."""

from typing import get_args

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from stampwise.pages import walk_uploads
from stampwise.pages.formats import FileFormat
from stampwise.pages.names import in_natural_order, is_wanted_upload
from stampwise.store.intake import ingest
from stampwise.wording import joined

from .access import actor, requires
from .context import current_store
from .errors import explain
from .spool import SpoolingRequest

MAX_FILES = 10_000

blueprint = Blueprint("uploads", __name__)


@blueprint.record_once
def _make_room_for_many_files(setup: BlueprintSetupState) -> None:
    setup.app.request_class = SpoolingRequest  # type: ignore[attr-defined]
    setup.app.config["MAX_FORM_PARTS"] = MAX_FILES


@blueprint.get("/upload")
@requires("uploader")
def form() -> ResponseReturnValue:
    return render_template(
        "upload.html",
        formats=joined(get_args(FileFormat)),
        max_files=MAX_FILES,
        max_bytes=request.max_content_length,
        too_large=_limits(),
    )


@blueprint.post("/upload")
@requires("uploader")
def receive() -> ResponseReturnValue:
    return redirect(url_for("batches.show", batch_id=store_upload()), 303)


def store_upload() -> int:
    """Make the request's `files` a batch, and return its id."""
    files = [(file.filename, file.stream) for file in request.files.getlist("files") if file.filename]
    chosen = in_natural_order({name.split("/")[0] for name, _ in files if is_wanted_upload(name)}, str)
    if not chosen:
        abort(400, "No scan arrived. Choose files, or a folder that holds some.")
    name = chosen[0] if len(chosen) == 1 else f"{chosen[0]} and {len(chosen) - 1:,} more"
    return ingest(current_store(), walk_uploads(files), name=name, upload=True, user_id=actor().id)


@blueprint.errorhandler(RequestEntityTooLarge)
def too_large(_: RequestEntityTooLarge) -> ResponseReturnValue:
    return explain(RequestEntityTooLarge(f"Nothing was stored. {_limits()}"))


def _limits() -> str:
    return (
        f"One upload takes up to {MAX_FILES:,} files and {current_store().settings.max_upload_mb:,} MB. "
        "Send fewer folders at a time, or run stampwise audit on the server."
    )

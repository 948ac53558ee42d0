"""Downloading one case, or those of a narrowed queue."""

import datetime
import threading
from collections.abc import Iterator

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from stampwise.spreadsheets import FORMATS, Format
from stampwise.store.exports import TABLES, Export, TableName, start_export
from stampwise.store.queue import count_cases

from .access import actor, requires
from .cases import existing_case
from .context import ID, current_store
from .filters import FilterForm

MEDIA_TYPES: dict[Format, str] = {
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
EXPORTS_AT_ONCE = 2
"""Each holds one of the server's threads, for minutes if it is large. That of a single case does not count."""
BUSY = f"{EXPORTS_AT_ONCE} exports are running already. Try again when one has ended, or run stampwise export."

_FILE = f"<any({', '.join(TABLES)}):table>.<any({', '.join(FORMATS)}):format>"

blueprint = Blueprint("exports", __name__)
_slots = threading.BoundedSemaphore(EXPORTS_AT_ONCE)


@blueprint.get("/export")
@blueprint.get(f"/cases/<{ID}:case_id>/export")
@requires("auditor")
def choose(case_id: int | None = None) -> ResponseReturnValue:
    form = _valid_filters()
    if case_id is not None:
        return render_template("export.html", count=1, scope={"case_id": existing_case(case_id).id})
    counts = count_cases(current_store(), form.filters)
    count = counts.get(form.filters.state, 0) if form.filters.state else sum(counts.values())
    return render_template("export.html", count=count, scope=form.given)


@blueprint.get(f"/export/{_FILE}")
@blueprint.get(f"/cases/<{ID}:case_id>/export/{_FILE}")
@requires("auditor")
def table(table: TableName, format: Format, case_id: int | None = None) -> ResponseReturnValue:
    return export_response(Export(format=format, table=table, filters=_valid_filters().filters, case_id=case_id))


@blueprint.get("/export/all.xlsx")
@blueprint.get(f"/cases/<{ID}:case_id>/export/all.xlsx")
@requires("auditor")
def workbook(case_id: int | None = None) -> ResponseReturnValue:
    return export_response(Export(format="xlsx", filters=_valid_filters().filters, case_id=case_id))


def export_response(export: Export) -> Response:
    if export.case_id is None:
        pieces = _in_a_slot(export)
        next(pieces)
    else:
        existing_case(export.case_id)
        pieces = start_export(current_store(), export, user_id=actor().id)
    response = Response(pieces, mimetype=MEDIA_TYPES[export.format])
    # Browsers keep the names of downloads in their history, so none names a holder.
    words = ["stampwise", export.case_id and f"case-{export.case_id}", export.table, str(datetime.date.today())]
    name = f"{'-'.join(word for word in words if word)}.{export.format}"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _in_a_slot(export: Export) -> Iterator[bytes]:
    """Its first piece is empty, and takes the slot. However the download then ends, the slot is given back."""
    if not _slots.acquire(blocking=False):
        abort(429, BUSY)
    try:
        pieces = start_export(current_store(), export, user_id=actor().id)
        yield b""
        yield from pieces
    finally:
        _slots.release()


def _valid_filters() -> FilterForm:
    form = FilterForm(request.args)
    if form.errors:
        abort(400, "The address has a filter that cannot be understood. Narrow the queue, and export from there.")
    return form

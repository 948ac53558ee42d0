"""A case on paper: the parts of its page, laid out for printing."""

import datetime

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from .access import record, requires
from .cases import existing_case
from .context import ID
from .sheets import portrait_of, sheets_of
from .timeline import timeline_of

blueprint = Blueprint("reports", __name__)


@blueprint.get(f"/cases/<{ID}:case_id>/report")
@requires("auditor")
def show(case_id: int) -> ResponseReturnValue:
    case = existing_case(case_id)
    if case.state == "processing":
        abort(409, "This case is still being read. Its report can be made when that is done.")
    record("printed", case_id=case_id)
    sheets = sheets_of(case)
    return render_template(
        "report.html",
        case=case,
        sheets=sheets,
        portrait=portrait_of(case, sheets),
        timeline=timeline_of(case),
        now=datetime.datetime.now(datetime.UTC),
    )

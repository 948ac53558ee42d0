"""Correcting and deciding a case.

The case page's script fetches an editor into its dialog, and posts it. A change that was stored is answered with 204
and the address to go on to. One that was refused is answered with the editor again: what was typed, the cause, and the
case's present version, so that the auditor can look and send it once more.
"""

from collections.abc import Callable
from typing import Any, cast, get_args

from flask import Blueprint, Response, abort, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from wtforms import Form

from stampwise.corrections import Correction, Dismissal, DrawnStamp, EditedStamp, TypedZone
from stampwise.geometry import Box
from stampwise.readings import Stamp
from stampwise.report import Region
from stampwise.store.cases import StoredCase
from stampwise.store.corrections import correct, withdraw
from stampwise.store.decisions import decide, reopen
from stampwise.store.editing import StaleEditError
from stampwise.store.moving import move_pages
from stampwise.store.queue import QueuedCase, search_cases
from stampwise.store.ranking import Verdict

from .access import actor, requires
from .cases import existing_case, next_address
from .context import ID, current_store
from .editors import CrossingForm, ExemptionForm, MoveForm, StampForm, ZoneForm
from .sheets import Mark, Sheet, anchor_of, sheets_of

PLACE = f"/pages/<{ID}:page_id>/<box:box>"
TARGETS_SHOWN = 6

blueprint = Blueprint("review", __name__, url_prefix=f"/cases/<{ID}:case_id>")


@blueprint.route(f"{PLACE}/<any(stamp, missed):what>", methods=["GET", "POST"])
@requires("auditor")
def stamp(case_id: int, page_id: int, box: Box, what: str) -> ResponseReturnValue:
    case, sheet = _case_and_sheet(case_id, page_id)
    mark = sheet.mark_near(box)
    if what == "missed" or not mark.stamp:
        mark = Mark(Region(page_id, box), "stamp", [], Stamp(box))
    shown = cast(Stamp, mark.stamp)
    form = StampForm(request.form or None, shown, confirmed=shown.authenticity if mark.confirmed else None)
    if mark.confirmed:  # Only undoing the correction takes an opinion back.
        form.confirmed.choices = [choice for choice in form.confirmed.choices if choice.value]
    kind = EditedStamp if what == "stamp" else DrawnStamp

    def save() -> str:
        return _correct(case_id, kind(page_id, shown.box, form.values(shown)), at=mark.region)

    return _editor("stamp", case, form, save, sheet=sheet, mark=mark, missed=what == "missed")


@blueprint.route(f"{PLACE}/mrz", methods=["GET", "POST"])
@requires("auditor")
def zone(case_id: int, page_id: int, box: Box) -> ResponseReturnValue:
    case, sheet = _case_and_sheet(case_id, page_id)
    mark = sheet.mark_near(box)
    if not mark.zone:
        mark = Mark(Region(page_id, box), "mrz", [])
    form = ZoneForm(request.form or None, text="\n".join(mark.zone.lines if mark.zone else ()))
    return _editor(
        "zone", case, form, lambda: _correct(case_id, TypedZone(page_id, box, form.lines), at=mark.region), mark=mark
    )


@blueprint.route("/<any(crossing, exemption):what>", methods=["GET", "POST"])
@requires("auditor")
def add(case_id: int, what: str) -> ResponseReturnValue:
    form = (CrossingForm if what == "crossing" else ExemptionForm)(request.form or None)
    return _editor(what, existing_case(case_id), form, lambda: _correct(case_id, form.correction()))


@blueprint.route("/move", methods=["GET", "POST"])
@requires("auditor")
def move(case_id: int) -> ResponseReturnValue:
    case = existing_case(case_id)
    form = MoveForm(request.form or None, pages=request.args.getlist("page", int))

    def save() -> str:
        if form.target.data is None:
            raise ValueError("Choose the case that is to have the pages.")
        target = move_pages(current_store(), case_id, form.pages.data, form.target.data or None, **_edit())
        if {page.id for page in case.pages} == set(form.pages.data):
            flash(f"Case {case_id} is now part of this one.")
            return url_for("cases.show", case_id=target)
        flash(Markup("The pages are now in {}.").format(_link(target)))
        return url_for("cases.show", case_id=case_id)

    sought = request.form.get("q") or (case.holder.name if case.holder else case.name.rpartition("/")[0])
    return _editor("move", case, form, save, sheets=sheets_of(case), targets=_targets(case_id, sought))


@blueprint.post("/move/targets")
@requires("auditor")
def targets(case_id: int) -> ResponseReturnValue:
    return render_template("case/editors/targets.html", targets=_targets(case_id, request.form.get("q", "")))


@blueprint.post(f"{PLACE}/<any(stamp, mrz, portrait):what>/dismiss")
@requires("auditor")
def dismiss(case_id: int, page_id: int, box: Box, what: Any) -> ResponseReturnValue:
    return _action(case_id, lambda: _correct(case_id, Dismissal(page_id, box, what), at=Region(page_id)))


@blueprint.post(f"/corrections/<{ID}:correction_id>/undo")
@requires("auditor")
def undo(case_id: int, correction_id: int) -> ResponseReturnValue:
    return _action(case_id, lambda: withdraw(current_store(), case_id, correction_id, **_edit()))


@blueprint.post("/decision")
@requires("auditor")
def decision(case_id: int) -> ResponseReturnValue:
    def save() -> str:
        verdict = cast(Verdict, request.form.get("verdict"))
        if verdict not in get_args(Verdict):
            raise ValueError("Choose Clear, Confirm or Escalate.")
        decide(current_store(), case_id, verdict, request.form.get("note", ""), **_edit())
        flash(Markup("You {} {}.").format(verdict, _link(case_id)))
        return next_address(leaving=case_id)

    return _action(case_id, save)


@blueprint.post("/decision/undo")
@requires("auditor")
def take_back(case_id: int) -> ResponseReturnValue:
    return _action(case_id, lambda: reopen(current_store(), case_id, **_edit()))


def _editor(
    name: str, case: StoredCase, form: Form, save: Callable[[], str | None], **context: Any
) -> ResponseReturnValue:
    problem = None
    if request.method == "POST" and form.validate():
        try:
            return Response(status=204, headers={"Location": save() or url_for("cases.show", case_id=case.id)})
        except (StaleEditError, LookupError, ValueError) as error:
            problem = str(error)
    # A typing error does not make up for a change that the auditor has not been told of.
    version = request.form.get("version") if form.errors else case.version
    return render_template(
        f"case/editors/{name}.html", case=case, form=form, problem=problem, version=version, **context
    )


def _action(case_id: int, save: Callable[[], str | None]) -> ResponseReturnValue:
    """For a form on the page itself, whose editor only says why it was refused."""
    return _editor("refusal", existing_case(case_id), Form(), save)


def _edit() -> dict[str, int]:
    return {"version": request.form.get("version", -1, int), "user_id": actor().id}


def _correct(case_id: int, correction: Correction, *, at: Region | None = None) -> str:
    correct(current_store(), case_id, correction, **_edit())
    return url_for("cases.show", case_id=case_id, _anchor=anchor_of(at) if at else None)


def _case_and_sheet(case_id: int, page_id: int) -> tuple[StoredCase, Sheet]:
    case = existing_case(case_id)
    return case, sheets_of(case).get(page_id) or abort(404, "This page is no longer in this case.")


def _targets(case_id: int, sought: str) -> list[QueuedCase]:
    found = search_cases(current_store(), sought, limit=TARGETS_SHOWN + 1)
    return [case for case in found if case.id != case_id][:TARGETS_SHOWN]


def _link(case_id: int) -> Markup:
    return Markup('<a href="{}">case {}</a>').format(url_for("cases.show", case_id=case_id), case_id)

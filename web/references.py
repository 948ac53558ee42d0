"""Registering a stamp as a reference, trying it on the archive first, and removing it."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from stampwise.authenticity import illustrations
from stampwise.geometry import Box
from stampwise.store import references

from .access import actor, requires
from .context import ID, STAMP, current_store
from .evidence import exhibit_at, jpeg

NO_REFERENCE = "There is no such reference. It may have been removed."

blueprint = Blueprint("references", __name__)


@blueprint.get("/references")
@requires("auditor")
def index() -> ResponseReturnValue:
    return render_template("evidence/references.html", references=references.registered_references(current_store()))


@blueprint.get(f"/references/<{ID}:reference_id>.jpg")
@requires("auditor")
def picture(reference_id: int) -> ResponseReturnValue:
    reference = references.load_reference(current_store(), reference_id) or abort(404, NO_REFERENCE)
    return jpeg(illustrations.reference_picture(reference))


@blueprint.route(f"{STAMP}/reference", methods=["GET", "POST"])
@requires("administrator")
def register(case_id: int, page_id: int, box: Box) -> ResponseReturnValue:
    """A GET tries it, with the lines that were ticked or else those that seem to vary."""
    with exhibit_at(case_id, page_id, box) as exhibit:
        if not exhibit.stamp.fingerprint:
            abort(404, "A sticker, a drawn stamp or one with hardly any detail cannot be a reference.")
        varying = {place for place, part in enumerate(exhibit.parts) if part.varies}
        if "ticked" in request.values:
            varying = set(request.values.getlist("varies", int)) & set(range(len(exhibit.parts)))
        reference = exhibit.as_reference(varying)
        if not (request.method == "POST" and reference.is_usable):
            trial = exhibit.trial(reference) if reference.is_usable else None
            return render_template("evidence/register.html", exhibit=exhibit, varying=varying, trial=trial)
    reference_id = references.register(current_store(), reference, exhibit.stamp, user_id=actor().id)
    flash(f"Reference {reference_id} is registered. Stored cases are being compared with it.")
    return redirect(url_for(".index"), 303)


@blueprint.get(f"{STAMP}/lines.jpg")
@requires("administrator")
def lines(case_id: int, page_id: int, box: Box) -> ResponseReturnValue:
    with exhibit_at(case_id, page_id, box) as exhibit:
        return jpeg(illustrations.numbered(exhibit.page, exhibit.stamp, exhibit.parts))


@blueprint.post(f"/references/<{ID}:reference_id>/remove")
@requires("administrator")
def remove(reference_id: int) -> ResponseReturnValue:
    if not references.remove(current_store(), reference_id, user_id=actor().id):
        abort(404, NO_REFERENCE)
    flash(f"Reference {reference_id} is removed. The cases that it reached are being assessed again.")
    return redirect(url_for(".index"), 303)

"""Watchlists, and the switch for portraits."""

from functools import cached_property
from pathlib import PureWindowsPath
from typing import BinaryIO, cast

from flask import Blueprint, Response, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from flask_wtf.file import FileField, FileRequired, MultipleFileField
from werkzeug.datastructures import FileStorage
from wtforms import SelectChoice, SelectField, StringField

from stampwise.screening.embedders import ModelError
from stampwise.screening.lists import read_list
from stampwise.screening.sheets import MAX_BYTES, ListError
from stampwise.store import portraits, watchlists
from stampwise.store.assessment import assess_told_cases
from stampwise.store.images import photo_jpeg

from .access import actor, requires
from .context import ID, current_store

ORDERS = {
    "": "As the list itself shows",
    "day-first": "Day first: 14/03/1987",
    "month-first": "Month first: 03/14/1987",
    "year-first": "Year first: 87-03-14",
}

blueprint = Blueprint("watchlists", __name__)


class ListForm(FlaskForm):  # type: ignore[misc]
    file = FileField("List", [FileRequired("Choose a CSV or xlsx file.")], description="CSV or xlsx.")
    photos = MultipleFileField("Photos", description="Optional: the files that its photo column names.")
    name = StringField("Name", description="The file's name, if left empty. A list of that name is replaced.")
    order = SelectField("Dates", choices=[SelectChoice(*order) for order in ORDERS.items()], default="")

    def photo(self, name: str) -> bytes | None:
        """A browser sends no folders, so only the last part of the name counts."""
        file = self._photos.get(PureWindowsPath(name).name)
        return photo_jpeg(cast(BinaryIO, file.stream)) if file else None

    @cached_property
    def _photos(self) -> dict[str, FileStorage]:
        return {file.filename: file for file in self.photos.data or ()}


@blueprint.get("/watchlists")
@requires("auditor")
def index() -> ResponseReturnValue:
    store = current_store()
    return render_template(
        "watchlists/index.html",
        screening=watchlists.is_screening(store),  # first, so that the counts are final if it is false
        lists=watchlists.stored_lists(store),
        portraits=portraits.portrait_status(store),
    )


@blueprint.route("/watchlists/import", methods=["GET", "POST"])
@requires("administrator")
def upload() -> ResponseReturnValue:
    store, form, problems = current_store(), ListForm(), []
    if form.validate_on_submit():
        sent = form.file.data
        try:
            file = read_list(sent.stream.read(MAX_BYTES + 1), order=form.order.data or None)
            imported = watchlists.import_list(
                store, file, file_name=sent.filename, name=form.name.data, photos=form.photo, user_id=actor().id
            )
        except ListError as error:
            problems = str(error).split("\n")
        else:
            flash(" ".join([imported.summary, *imported.warnings]))
            watchlists.sweep_watchlists(store)
            return _back()
    return render_template("watchlists/import.html", form=form, problems=problems), 422 if problems else 200


@blueprint.post(f"/watchlists/<{ID}:watchlist_id>/remove")
@requires("administrator")
def remove(watchlist_id: int) -> ResponseReturnValue:
    if not watchlists.remove_list(current_store(), watchlist_id, user_id=actor().id):
        abort(404, "There is no such list. It may have been removed already.")
    flash("The list is removed.")
    return _back()


@blueprint.post("/portraits/on")
@requires("administrator")
def turn_on_portraits() -> ResponseReturnValue:
    try:
        portraits.turn_on(current_store(), None, user_id=actor().id)
    except ModelError as error:
        abort(503, str(error))
    return _back()


@blueprint.post("/portraits/off")
@requires("administrator")
def turn_off_portraits() -> ResponseReturnValue:
    portraits.turn_off(current_store(), user_id=actor().id)
    return _back()


@blueprint.get(f"/watchlists/entries/<{ID}:entry_id>.jpg")
@requires("auditor")
def photo(entry_id: int) -> ResponseReturnValue:
    jpeg = watchlists.entry_photo(current_store(), entry_id)
    return Response(jpeg or abort(404, "There is no such photo."), mimetype="image/jpeg")


def _back() -> ResponseReturnValue:
    """The first few cases follow while the user waits. The dispatcher takes the rest."""
    assess_told_cases(current_store())
    return redirect(url_for(".index"), 303)

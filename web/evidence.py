"""What a stamp's verdicts rest on: enlargements, overlays, and the measures in words."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, Response, abort, render_template
from flask.typing import ResponseReturnValue

from stampwise.authenticity import illustrations
from stampwise.geometry import Box, Image
from stampwise.report import Region
from stampwise.store.evidence import Exhibit, MissingError
from stampwise.store.images import encode_jpeg

from .access import record, requires
from .context import ID, STAMP, current_store

blueprint = Blueprint("evidence", __name__)


@contextmanager
def exhibit_at(case_id: int, page_id: int, box: Box) -> Iterator[Exhibit]:
    with current_store().snapshot() as session:
        try:
            yield Exhibit.of(session, case_id, Region(page_id, box))
        except MissingError as error:
            abort(404, str(error))


def jpeg(image: Image) -> Response:
    return Response(encode_jpeg(image), mimetype="image/jpeg")


@blueprint.get(f"{STAMP}/evidence")
@requires("auditor")
def show(case_id: int, page_id: int, box: Box) -> ResponseReturnValue:
    with exhibit_at(case_id, page_id, box) as exhibit:
        page = render_template("evidence/stamp.html", exhibit=exhibit)
    record("viewed", case_id=case_id)
    return page


@blueprint.get(f"{STAMP}/<any(enlarged, close_up, differences):name>.jpg")
@requires("auditor")
def picture(case_id: int, page_id: int, box: Box, name: str) -> ResponseReturnValue:
    with exhibit_at(case_id, page_id, box) as exhibit:
        if name == "differences":
            return jpeg(exhibit.differences())
        draw = illustrations.enlarged if name == "enlarged" else illustrations.close_up
        return jpeg(draw(exhibit.page, exhibit.stamp))


@blueprint.get(f"{STAMP}/clones/<{ID}:number>.jpg")
@requires("auditor")
def clone(case_id: int, page_id: int, box: Box, number: int) -> ResponseReturnValue:
    with exhibit_at(case_id, page_id, box) as exhibit:
        return jpeg(exhibit.beside_twin(number))


@blueprint.get(f"{STAMP}/clones/on/<{ID}:other_page>.jpg")
@requires("auditor")
def clone_on(case_id: int, page_id: int, box: Box, other_page: int) -> ResponseReturnValue:
    with exhibit_at(case_id, page_id, box) as exhibit:
        pages = [twin.other.page for twin in exhibit.twins]
        if other_page not in pages:
            abort(404, "This stamp has no such clone.")
        return jpeg(exhibit.beside_twin(pages.index(other_page)))

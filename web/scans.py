"""Stored scans, and cuts from them, as JPEG."""

from flask import Blueprint, Response, abort

from stampwise.geometry import Box
from stampwise.store.images import page_jpeg, region_jpeg, stamp_jpeg

from .access import requires
from .context import ID, current_store

LONGEST_SIDE = {"screen": 1600, "full": 16_384}

blueprint = Blueprint("scans", __name__, url_prefix=f"/pages/<{ID}:page_id>")


@blueprint.get(f"/<any({', '.join(LONGEST_SIDE)}):size>.jpg")
@requires("auditor")
def image(page_id: int, size: str) -> Response:
    return _sent(page_jpeg(current_store(), page_id, longest_side=LONGEST_SIDE[size]), "scan")


@blueprint.get("/stamps/<box:box>.jpg")
@requires("auditor")
def stamp(page_id: int, box: Box) -> Response:
    return _sent(stamp_jpeg(current_store(), page_id, box), "stamp")


@blueprint.get("/regions/<box:box>.jpg")
@requires("auditor")
def region(page_id: int, box: Box) -> Response:
    return _sent(region_jpeg(current_store(), page_id, box), "part of a scan")


def _sent(jpeg: bytes | None, what: str) -> Response:
    return Response(jpeg or abort(404, f"There is no such {what}, or its file cannot be read."), mimetype="image/jpeg")

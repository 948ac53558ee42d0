"""What a view needs from the running application."""

from flask import current_app
from werkzeug.routing import BaseConverter

from stampwise.geometry import Box
from stampwise.ids import LARGEST_ID
from stampwise.store.database import Store

ID = f"int(max={LARGEST_ID})"
"""The URL converter for a row's id."""
STAMP = f"/cases/<{ID}:case_id>/pages/<{ID}:page_id>/stamps/<box:box>"


class BoxConverter(BaseConverter):
    """A box in a URL: its four edges, joined by hyphens."""

    regex = r"[0-9]{1,6}(?:-[0-9]{1,6}){3}"

    def to_python(self, value: str) -> Box:
        return Box(*map(int, value.split("-")))

    def to_url(self, value: Box) -> str:
        return "-".join(map(str, value))


def current_store() -> Store:
    store: Store = current_app.extensions["store"]
    return store

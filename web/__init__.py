"""The dashboard: server-rendered pages over the store. It writes rows, and the dispatcher finds them."""

from flask import Flask, Response
from jinja2 import StrictUndefined
from sqlalchemy import select

from stampwise.corrections import LONGEST_TEXT
from stampwise.settings import Settings
from stampwise.store import connect
from stampwise.store.decisions import LONGEST_NOTE
from stampwise.travel.days import LIMIT, WINDOW

from . import (
    access,
    accounts,
    api,
    batches,
    cases,
    designs,
    erasure,
    errors,
    evidence,
    exports,
    metrics,
    overview,
    people,
    profile,
    references,
    reports,
    review,
    scans,
    search,
    security,
    throttle,
    trail,
    uploads,
    watchlists,
    wording,
)
from .context import BoxConverter

__all__ = ["create_app"]


def create_app(settings: Settings) -> Flask:
    """The WSGI application. The settings name a database that is migrated."""
    app = Flask(__name__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_env.globals.update(LIMIT=LIMIT, WINDOW=WINDOW, LONGEST_TEXT=LONGEST_TEXT, LONGEST_NOTE=LONGEST_NOTE)
    app.url_map.converters["box"] = BoxConverter
    app.extensions["store"] = store = connect(settings)
    access.init_app(app)
    throttle.init_app(app)
    security.init_app(app, store)
    for area in (accounts, profile, people, trail, erasure, overview, metrics):
        app.register_blueprint(area.blueprint)
    for area in (errors, wording, cases, search, scans, review, designs, watchlists, batches, uploads):
        app.register_blueprint(area.blueprint)
    for area in (evidence, references, exports, reports, api):
        app.register_blueprint(area.blueprint)

    @app.get("/healthz")
    @access.public
    def health() -> Response:
        with store.snapshot() as session:
            session.execute(select(1))
        return Response("ok\n", mimetype="text/plain")

    return app

"""What a view needs from the running application."""

from flask import current_app

from stampwise.store.database import Store

ID = f"int(max={2**63 - 1})"
"""The URL converter for a row's id. A greater number is no page, rather than an error in Postgres."""


def current_store() -> Store:
    store: Store = current_app.extensions["store"]
    return store

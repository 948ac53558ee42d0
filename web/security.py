"""Cookies, headers and request limits."""

import datetime

from flask import Flask, Response, request

from stampwise.store.database import Store
from stampwise.store.users import secret_key

SESSION_LIFETIME = datetime.timedelta(hours=12)

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def init_app(app: Flask, store: Store) -> None:
    settings = store.settings
    app.config.update(
        SECRET_KEY=secret_key(store),
        TRUSTED_HOSTS=list(settings.trusted_hosts),
        MAX_CONTENT_LENGTH=settings.max_upload_mb * 2**20,
        # Cookies ignore ports, so Flask's default name would collide with other programs on this host.
        SESSION_COOKIE_NAME="__Host-stampwise" if settings.https else "stampwise",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.https,
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        WTF_CSRF_TIME_LIMIT=None,  # a token lasts as long as its session, and so outlasts a slow upload
    )

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        if settings.https:
            response.headers["Strict-Transport-Security"] = "max-age=31536000"
        if request.endpoint != "static":
            response.headers["Cache-Control"] = "no-store"
        return response

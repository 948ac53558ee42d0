"""The web process: serves the dashboard on the listening socket whose descriptor is its argument."""

import gc
import logging
import signal
import socket
import sys
from typing import Any

import waitress

from ..logs import start_logging
from ..pages.noise import decoders_silenced
from ..settings import Settings
from ..web import create_app

THREADS = 8


def run_dashboard(settings: Settings, listener: socket.socket) -> None:
    app = create_app(settings)
    gc.freeze()  # or every full collection would stall a request to walk through all the libraries
    proxy: dict[str, Any] = {"trusted_proxy": settings.trusted_proxy, "trusted_proxy_headers": "x-forwarded-for"}
    waitress.serve(
        app,
        sockets=[listener],
        threads=THREADS,
        url_scheme="https" if settings.https else "http",
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
        **(proxy if settings.trusted_proxy else {}),
    )


if __name__ == "__main__":
    with decoders_silenced():
        _settings = Settings.load()
        start_logging("web", _settings.log_format)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every request that has to wait
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # waitress then lets the running requests finish
        run_dashboard(_settings, socket.socket(fileno=int(sys.argv[1])))

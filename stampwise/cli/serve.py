"""`stampwise serve` and `stampwise worker`: run parts of the product, and start them again when they die."""

import socket
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from ..logs import start_logging
from ..settings import PREFIX
from ..store import Store
from ..store.users import issue_setup_token
from .children import stop_together
from .errors import SetupError
from .settings import load_settings
from .site import Part, open_site
from .terminal import say

PATROL_SECONDS = 0.5


def serve_parts(parts: Sequence[Part], *, port: int | None = None) -> None:
    """Run until SIGINT or SIGTERM."""
    settings = load_settings()
    start_logging("supervisor", settings.log_format)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        # We keep the port, so that a busy one is reported at once and requests wait while the web process restarts.
        listener = None
        if "web" in parts:
            listener = stack.enter_context(_listen(settings.host, settings.port if port is None else port))
        site = stack.enter_context(open_site(settings, needs_broker=list(parts) != ["web"]))
        children = [
            stack.enter_context(site.child(part, listener.fileno()) if listener and part == "web" else site.child(part))
            for part in parts
        ]
        stack.callback(stop_together, children)
        if listener:
            _announce(site.store, listener.getsockname()[1])
        say(f"Running: {', '.join(parts)}. Ctrl-C stops {'them' if len(parts) > 1 else 'it'}.")
        while True:
            time.sleep(PATROL_SECONDS)
            site.check()
            for child in children:
                child.revive()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SetupError(f"Cannot listen: {error.strerror}. Choose another --port or {PREFIX}HOST.") from None


def _announce(store: Store, port: int) -> None:
    address = store.settings.dashboard_address(port)
    say(f"The dashboard is at {address}/")
    if token := issue_setup_token(store):
        say(f"Create the administrator with this one-time link:\n\n    {address}/setup/{token}\n")

"""How the private Valkey, a fork of Redis, is run and reached. It holds only work in flight, so it saves nothing."""

from pathlib import Path

from ..children import Child
from .account import run_as, server_user

SOCKET = "valkey.sock"


def url(sockets: Path) -> str:
    return f"redis+socket://{sockets / SOCKET}"


def server(programs: Path, sockets: Path, lock: int) -> Child:
    settings = {
        "port": "0",
        "unixsocket": str(sockets / SOCKET),
        "unixsocketperm": "700",
        "save": "",
        "loglevel": "warning",
    }
    options = [word for name, value in settings.items() for word in (f"--{name}", value)]
    return Child(
        "Valkey server",
        [programs / "valkey-server", *options],
        cwd=sockets,
        pass_fds=[lock],
        **run_as(server_user()),
    )


def answers(sockets: Path) -> bool:
    return (sockets / SOCKET).exists()

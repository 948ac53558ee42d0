"""A private Postgres and Valkey for each home, shared by the commands that use it.

The first command starts a keeper process, which runs the servers for as long as any command holds a lock on the file
`users`. The kernel drops the lock of a command that is killed, so the servers cannot be left behind.
"""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .. import locks
from ..children import python_module
from ..errors import SetupError
from . import postgres, valkey
from .folder import Folder
from .programs import fetch_programs

__all__ = ["Servers", "private_servers"]

SECONDS_TO_STOP = 30


@dataclass(frozen=True)
class Servers:
    folder: Folder
    sockets: Path
    membership: int
    """A descriptor. A child that inherits it keeps the servers running until it has ended too."""

    @property
    def database_url(self) -> str:
        return postgres.url(self.sockets)

    @property
    def broker_url(self) -> str:
        return valkey.url(self.sockets)

    def check(self) -> None:
        """The keeper restarts a server that dies, but nothing restarts the keeper."""
        with locks.hold(self.folder.gate), self.folder.keeper.open("ab") as alive:
            if locks.take(alive) or not self.sockets.exists():
                raise SetupError("The private servers were stopped. Nothing is lost: run the command again.")


@contextmanager
def private_servers(home: Path) -> Iterator[Servers]:
    """Start or join the servers of `home`. The last command to leave waits until they have stopped."""
    folder = Folder.make(home)
    with folder.users.open("ab") as membership:
        try:
            with locks.hold(folder.gate) as gate:
                locks.wait(membership, shared=True)
                _ensure_keeper(folder, gate.fileno())
                sockets = folder.sockets.readlink()
            yield Servers(folder, sockets, membership.fileno())
        finally:
            with locks.hold(folder.gate):
                last = locks.take(membership)
                membership.close()
                if last:
                    _await_stop(folder)


def _await_stop(folder: Folder) -> None:
    """Not for ever: after an untimely Ctrl-C, a child of ours may keep the servers running until we have gone."""
    deadline = time.monotonic() + SECONDS_TO_STOP
    with folder.keeper.open("ab") as alive:
        while not locks.take(alive) and time.monotonic() < deadline:
            time.sleep(0.02)


def _ensure_keeper(folder: Folder, gate: int) -> None:
    with folder.keeper.open("ab") as alive:
        if not locks.take(alive):
            return
        # The keeper inherits both locks, so the gate stays shut until the servers answer, even if we die.
        inherited = (alive.fileno(), gate)
        command = python_module(f"{__name__}.keeper", str(folder.path), str(fetch_programs()), *map(str, inherited))
        with folder.log.open("wb") as log:
            answer = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                pass_fds=inherited,
                start_new_session=True,
                cwd="/",
                check=False,
            )
    if answer.stdout != b"ready\n":
        last_lines = "\n".join(folder.log.read_text(errors="replace").splitlines()[-10:])
        raise SetupError(f"The private servers did not start. {folder.log} ends with:\n{last_lines}")

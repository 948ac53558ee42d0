"""The process that runs a home's servers until no command uses them."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .. import locks
from ..children import Child
from . import postgres, valkey
from .account import hand_over, server_user
from .folder import Folder


@contextmanager
def socket_folder(link: Path) -> Iterator[Path]:
    """A folder that only the servers' account can enter, with `link` pointing at it."""
    if link.is_symlink():  # the last keeper was killed
        with suppress(OSError):
            link.readlink().rmdir()
        link.unlink()
    # TMPDIR may be too long for a socket, or closed to the servers' account.
    with tempfile.TemporaryDirectory(prefix="stampwise-", dir="/tmp") as name:
        hand_over(Path(name), server_user())
        link.symlink_to(name)
        yield Path(name)
    link.unlink()


@contextmanager
def running_servers(folder: Folder, programs: Path) -> Iterator[tuple[Child, ...]]:
    with locks.hold(folder.running) as running, socket_folder(folder.sockets) as sockets:
        if not folder.data.exists():
            postgres.create_cluster(programs, folder.data)
        with (
            postgres.server(programs, folder.data, sockets, running.fileno()) as database,
            valkey.server(programs, sockets, running.fileno()) as broker,
        ):
            while not (postgres.answers(programs, sockets) and valkey.answers(sockets)):
                if not (database.running and broker.running):
                    sys.exit(1)
                time.sleep(0.02)
            yield database, broker


def keep(folder: Folder, programs: Path, *, alive: int, gate: int) -> None:
    """Serve until nobody else holds the users' lock. `alive` and `gate` are locks inherited from the first command."""
    with folder.users.open("ab") as users:
        with running_servers(folder, programs) as servers:
            os.close(gate)
            # The command reads to the end of our output.
            with suppress(BrokenPipeError):
                os.write(sys.stdout.fileno(), b"ready\n")
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            while not locks.take(users):
                for server in servers:
                    server.revive()
                time.sleep(0.05)
        # A command that arrives now waits for the users' lock, and must then find no keeper.
        os.close(alive)
        os._exit(0)  # be gone before the last command, which has been waiting for that lock


if __name__ == "__main__" and os.fork() == 0:  # the keeper may outlive the command that starts it
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    path, programs, alive, gate = sys.argv[1:]
    try:
        keep(Folder(Path(path)), Path(programs), alive=int(alive), gate=int(gate))
    except subprocess.CalledProcessError:
        sys.exit(1)  # the program has written the cause to the log

"""How the private Postgres is made, run and reached."""

import shutil
import subprocess
import sys
from pathlib import Path

from ..children import Child
from .account import hand_over, named_user, run_as, seen_from_inside, server_user

ROLE = "stampwise"
PORT = "5432"  # only a part of the socket's name, but PGPORT must not change it

SETTINGS = {
    "port": PORT,
    "listen_addresses": "",
    "unix_socket_permissions": "0700",
    "max_connections": "300",
    "timezone": "UTC",
    # Statements and error details quote holders' data.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


def url(sockets: Path) -> str:
    return f"postgresql+psycopg2://{ROLE}@/postgres?host={sockets}&port={PORT}"


def create_cluster(programs: Path, data: Path) -> None:
    """Make the folder `data`, whole or not at all."""
    draft = data.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    hand_over(draft, named_user())
    subprocess.run(
        [
            programs / "initdb",
            f"--pgdata={seen_from_inside(draft)}",
            f"--username={ROLE}",
            # The sockets' folder is the lock on the door: only the owner can enter it.
            "--auth-local=trust",
            "--auth-host=reject",
            "--encoding=UTF8",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
            "--no-instructions",
        ],
        cwd=draft,
        stdout=sys.stderr,
        check=True,
        **run_as(named_user()),
    )
    hand_over(draft, server_user())
    draft.rename(data)


def server(programs: Path, data: Path, sockets: Path, lock: int) -> Child:
    settings = {**SETTINGS, "unix_socket_directories": str(sockets)}
    options = [f"--{name}={value}" for name, value in settings.items()]
    return Child(
        "Postgres server",
        [programs / "postgres", "-D", seen_from_inside(data), *options],
        stop_signal="INT",  # TERM would wait for the clients to leave
        cwd=data,
        pass_fds=[lock],
        **run_as(server_user()),
    )


def answers(programs: Path, sockets: Path) -> bool:
    command = [str(programs / "pg_isready"), "--quiet", f"--host={sockets}", f"--port={PORT}", f"--username={ROLE}"]
    return subprocess.call([*command, "--dbname=postgres"], env={}) == 0

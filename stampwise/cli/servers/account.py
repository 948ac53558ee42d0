"""Whom the servers run as: the user, unless that is root, whom Postgres refuses."""

import os
import pwd
import sys
from pathlib import Path
from typing import Any

# Debian and systemd both leave this number unassigned. `nobody` would not do, since other daemons share it.
SERVER_ID = 65531


def is_root() -> bool:
    return os.geteuid() == 0


def server_user() -> int:
    return SERVER_ID if is_root() else os.geteuid()


def named_user() -> int:
    """A user with an entry in the password file, as `initdb` demands."""
    return pwd.getpwnam("nobody").pw_uid if is_root() else os.geteuid()


def run_as(user: int) -> dict[str, Any]:
    """Options for `subprocess`. With a group of our own, `nobody`'s other processes cannot look into ours."""
    identity = {"user": user, "group": SERVER_ID, "extra_groups": []} if is_root() else {}
    return {**identity, "env": {"PATH": os.defpath, "LC_ALL": "C"}, "umask": 0o077}


def hand_over(folder: Path, user: int) -> None:
    if is_root():
        for path in (folder, *folder.rglob("*")):
            os.chown(path, user, SERVER_ID, follow_symlinks=False)


def seen_from_inside(folder: Path) -> str:
    """The path of `folder` for a server that was started in it.

    Root's home is closed to the servers' account. Linux lets a process reach its own working directory without passing
    through the folders above it, so they can stay closed.
    """
    return "/proc/self/cwd" if is_root() and sys.platform == "linux" else str(folder)

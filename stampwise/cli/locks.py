"""File locks. The kernel drops them when their holder dies, so none is ever stale."""

import fcntl
from pathlib import Path
from typing import BinaryIO


def wait(lock: BinaryIO, *, shared: bool = False) -> None:
    """Wait for the lock on an open file. It lasts until every copy of the file is closed."""
    fcntl.flock(lock, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)


def hold(path: Path) -> BinaryIO:
    lock = path.open("ab")
    wait(lock)
    return lock


def take(lock: BinaryIO | int) -> bool:
    """Become the only holder of `lock`, unless somebody else holds it."""
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

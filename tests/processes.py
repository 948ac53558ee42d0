"""Helpers for tests that watch real processes."""

import socket
import time
from contextlib import ExitStack, suppress

import platformdirs
import psutil

from stampwise.cli import locks
from stampwise.cli.servers.programs import install

DEADLINE = 120


def eventually(condition):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def alive(processes):
    """Those of `processes` that still run. A container may have nobody who buries the dead ones."""
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running


def postmaster_of(home):
    return psutil.Process(int((home / "servers/postgres/postmaster.pid").read_text().split()[0]))


def server_processes(home):
    """The keeper of `home`, and then its descendants."""
    keeper = postmaster_of(home).parent().parent()
    return [keeper, *keeper.children(recursive=True)]


def fetch(package):
    """The folder with the programs of a package from conda-forge."""
    cache = platformdirs.user_cache_path("stampwise-tests", ensure_exists=True)
    prefix = cache / package
    with locks.hold(cache / "fetch.lock"):
        if not (prefix / "complete").exists():
            install([package], prefix)
            (prefix / "complete").touch()
    return prefix / "bin"


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]

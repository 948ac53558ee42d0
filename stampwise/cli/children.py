"""Child processes that are started again when they die, and never outlive their parent."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_STARTS = 2

# A shell waits beside the program for its standard input to close, which it does however the parent ends. It then
# asks the program to stop, and after a minute's grace kills whatever is left of the process group.
TETHER = """
exec 3<&0 </dev/null
stop=$1; shift
{
    read -r _ <&3
    kill -s "$stop" $$
    tenths=0
    while kill -s 0 $$ && [ $((tenths += 1)) -le 600 ]; do sleep 0.1; done
    kill -s KILL 0
} >/dev/null 2>&1 &
exec "$@" 3<&-
"""


def python_module(module: str, *arguments: str) -> list[str]:
    """The command that runs one of our modules, importing nothing from the working directory."""
    return [sys.executable, "-P", "-m", module, *arguments]


class Child:
    """A program that runs for the length of a `with` block. `options` go to `subprocess.Popen`."""

    def __init__(
        self, name: str, command: Sequence[str | os.PathLike[str]], *, stop_signal: str = "TERM", **options: Any
    ) -> None:
        self.name = name
        self._command = ["/bin/sh", "-c", TETHER, "tether", stop_signal, *command]
        self._options = options

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def revive(self) -> None:
        """Start the program again if it has ended."""
        if not self.running and time.monotonic() - self._started >= SECONDS_BETWEEN_STARTS:
            logger.warning("The %s ended with status %s; starting it again.", self.name, self._process.returncode)
            self._stop()
            self._start()

    def _start(self) -> None:
        # In a session of its own, Ctrl-C reaches only the parent, which stops its children in order.
        self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE, start_new_session=True, **self._options)
        self._started = time.monotonic()

    def _stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()
        with suppress(ProcessLookupError, PermissionError):  # Linux's and macOS's words for an empty group
            os.killpg(self._process.pid, signal.SIGKILL)

"""Child processes that are started again when they die, and never outlive their parent."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Self

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_STARTS = 2

# A shell watches its standard input, which closes however the parent ends. It then asks the program to stop, for a
# minute at most. Once the program has ended, whatever is left of its process group is killed. A background job loses
# its standard input, so that is moved to descriptor 1: any higher one may be meant for the program.
TETHER = """
exec 1<&0 </dev/null
signal=$1; shift
"$@" >&2 &
program=$!
exec 2>/dev/null
{
    read -r _ <&1
    seconds=0
    while [ $((seconds += 1)) -le 60 ] && kill -s "$signal" $program; do sleep 1; done
    kill -s KILL 0
} &
wait $program
"""


def python_module(module: str, *arguments: str) -> list[str]:
    """The command that runs one of our modules, importing nothing from the working directory."""
    return [sys.executable, "-P", "-m", module, *arguments]


class Child:
    """A program that runs for the length of a `with` block, writing to standard error. `options` are `Popen`'s."""

    def __init__(
        self, name: str, command: Sequence[str | os.PathLike[str]], *, stop_signal: str = "TERM", **options: Any
    ) -> None:
        self.name = name
        self._command = ["/bin/sh", "-c", TETHER, "tether", stop_signal, *command]
        self._options = options
        self.failures = 0
        """How often the program has ended with an error of its own, not by a signal."""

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
            status = self._process.returncode
            logger.warning("The %s ended with status %s; starting it again.", self.name, status)
            self.failures += 0 < status < 128
            self._stop()
            self._start()

    def _start(self) -> None:
        # In a session of its own, Ctrl-C reaches only the parent, which stops its children.
        self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE, start_new_session=True, **self._options)
        self._started = time.monotonic()

    def ask_to_stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()

    def _stop(self) -> None:
        self.ask_to_stop()
        self._process.wait()
        with suppress(ProcessLookupError, PermissionError):  # Linux's and macOS's words for an empty group
            os.killpg(self._process.pid, signal.SIGKILL)


def stop_together(children: Iterable[Child]) -> None:
    """Call this before their blocks end, or each would be asked only when the one before has gone."""
    for child in children:
        child.ask_to_stop()

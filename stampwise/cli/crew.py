"""Seeing to it that somebody works while a command waits for pages."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TypeVar

from sqlalchemy.exc import DBAPIError

from ..store.database import cause, is_outage
from ..store.presence import running
from .children import Child, stop_together
from .errors import SetupError
from .site import Part, Site
from .terminal import command, say, visible

T = TypeVar("T")

PATROL_SECONDS = 1.0
SHORTEST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2
LONGEST_REST_SECONDS = 30
FAILURES_BEFORE_GIVING_UP = 3


class Crew(ExitStack):
    """With `works` and on private servers, it runs the parts that no other command does. Otherwise it names them."""

    def __init__(self, site: Site, *, works: bool) -> None:
        super().__init__()
        self._site = site
        self._starts_parts = works and site.private
        self._children: dict[Part, Child] = {}
        self._reported: list[Part] = []
        self._next_patrol = 0.0

    def patrol(self) -> None:
        if time.monotonic() < self._next_patrol:
            return
        self._next_patrol = time.monotonic() + PATROL_SECONDS
        self._site.check()
        for child in self._children.values():
            child.revive()
            if child.failures >= FAILURES_BEFORE_GIVING_UP:
                raise SetupError(f"The {child.name} keeps failing. The stored pages stay queued.")
        present = running(self._site.store)
        counts: dict[Part, int] = {"dispatcher": present.dispatchers, "worker": present.workers}
        missing = [part for part, count in counts.items() if not count]
        if self._starts_parts:
            for part in missing:
                if part not in self._children:
                    self._children[part] = self.enter_context(self._site.child(part))
                    self.callback(stop_together, self._children.values())
        elif missing and missing != self._reported:
            say(_nobody_works(missing))
        self._reported = missing

    def until(self, step: Callable[[], T | None], *, waits_out: type[OSError] = ConnectionError) -> T:
        """Return the step's first true result, through any loss of the database and errors of the type `waits_out`."""
        began, waiting = time.monotonic(), False
        while True:
            step_began = time.monotonic()
            try:
                self.patrol()
                if result := step():
                    return result
                waiting = False
            except BrokenPipeError:
                raise
            except (DBAPIError, waits_out) as error:
                if not (isinstance(error, OSError) or is_outage(error)):
                    raise
                if not waiting:
                    say(f"Waiting until the work can go on: {visible(cause(error))}")
                waiting = True
            # A short wait ends promptly, a long one costs little, and a slow step gets no more than half the time.
            now = time.monotonic()
            pause = min(SHORTEST_PAUSE_SECONDS + (now - began) / 30, LONGEST_PAUSE_SECONDS)
            time.sleep(max(pause, min(now - step_began, LONGEST_REST_SECONDS)))


def _nobody_works(missing: Sequence[Part]) -> str:
    remedy = "worker" if list(missing) == ["worker"] else "serve"
    return f"No {' or '.join(missing)} is running. The pages stay queued until you start `{command()} {remedy}`."

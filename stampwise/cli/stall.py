"""Ending a wait for cases that no dispatcher is able to finish."""

import time

from ..store import Store
from ..store.status import load_status
from .errors import SetupError
from .terminal import visible

SECONDS_BETWEEN_LOOKS = 45.0
"""Long enough for a dispatcher to give up on one bad case, and so to finish the batch by itself."""


class StallWatch:
    def __init__(self) -> None:
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        self._stuck_at: tuple[int, int] | None = None

    def check(self, store: Store, *, unread: int) -> None:
        """Call it while waiting. Raises if two looks find the pages read, no case further, and a dispatcher failing."""
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        status = load_status(store)
        is_read = not (unread and status.backlog)
        stuck_at = (unread, status.cases_to_assess) if is_read and status.trouble else None
        if stuck_at and stuck_at == self._stuck_at:
            raise SetupError(
                "The pages are read, but their cases cannot be assessed: the dispatcher keeps "
                f"meeting the error {visible(str(status.trouble))}, and its log has the details. "
                "Nothing is lost: mend the cause, and run the same command again."
            )
        self._stuck_at = stuck_at

"""When a watched folder's new files are ready. Only our own clock counts, since a share's may be set differently."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .sources import Entry

PATIENCE = 6
"""Times the settling time: how long an unreadable file may yet be finished, and a busy folder keeps files waiting."""
FILES_TRIED = 100
"""The last of a folder's new files, among which an unfinished one would be."""


@dataclass
class _Arrival:
    mark: str | None
    seen: float
    changed: float
    readable: bool = False


class Arrivals:
    """One folder's files that have not been taken."""

    def __init__(self, settle_seconds: float, is_readable: Callable[[Entry], bool]) -> None:
        self._settle = settle_seconds
        self.patience = PATIENCE * settle_seconds
        self._is_readable = is_readable
        self._known: dict[str, _Arrival] = {}

    def ready(self, entries: Sequence[Entry], now: float) -> list[Entry]:
        """Look at the files again, and return those to take: as a rule all or none, so that a passport comes whole."""
        self._known = {entry.name: self._follow(entry, now) for entry in entries}
        unsettled = {name for name, each in self._known.items() if now - each.changed < self._settle}
        overdue = {name for name, each in self._known.items() if now - each.seen >= self.patience}
        if unsettled and not overdue:
            return []
        for entry in [entry for entry in entries if entry.name not in unsettled][-FILES_TRIED:]:
            arrival = self._known[entry.name]
            arrival.readable = arrival.readable or self._is_readable(entry)
            if not arrival.readable and now - arrival.changed < self.patience:
                unsettled.add(entry.name)
        if unsettled - overdue and not overdue - unsettled:
            return []

        ready = []
        for entry in entries:
            if entry.name not in unsettled:
                ready.append(entry)
            elif entry.name not in overdue:  # It may be the data page of those after it. A log is never finished.
                break
        return ready

    def _follow(self, entry: Entry, now: float) -> _Arrival:
        before = self._known.get(entry.name)
        if before and entry.mark and entry.mark == before.mark:
            return before
        return _Arrival(entry.mark, before.seen if before else now, now)

"""Keeping one bundle or case that raises an error from holding up all that come after it."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, true
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from .tables import Bundle, Case

SECONDS_ASIDE = 10
TRIES = 3


class Setbacks:
    """The rows that this process has lately failed on. They stay due, and are tried again after a while."""

    def __init__(self) -> None:
        self._until: dict[tuple[type, int], float] = {}
        self._failures: Counter[tuple[type, int]] = Counter()

    def leaving_out(self, table: type[Bundle | Case]) -> ColumnElement[bool]:
        self._until = {row: until for row, until in self._until.items() if until > time.monotonic()}
        ids = [row_id for kind, row_id in self._until if kind is table]
        return table.id.not_in(ids) if ids else true()

    def is_hopeless(self, row: Bundle | Case) -> bool:
        return self._failures[type(row), row.id] >= TRIES

    @contextmanager
    def blaming(self, session: Session, row: Bundle | Case) -> Iterator[None]:
        key = type(row), row.id
        try:
            yield
            session.flush()
            del self._failures[key]
        except Exception as error:
            self._until[key] = time.monotonic() + SECONDS_ASIDE
            self._failures[key] += not isinstance(error, OperationalError | OSError)  # which are not its fault
            error.add_note(f"{key[0].__name__} {key[1]} is set aside.")
            raise

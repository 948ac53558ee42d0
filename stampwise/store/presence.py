"""Which dispatchers and workers are running.

Each holds a shared advisory lock. Postgres drops it with the connection, so a killed process is gone at once.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select, text
from sqlalchemy.orm import Session

from .database import Lock, Store, wake_dispatchers

_HOLDERS = text("""
    SELECT coalesce(sum(objid::bigint) FILTER (WHERE classid = :dispatcher), 0),
           coalesce(sum(objid::bigint) FILTER (WHERE classid = :worker), 0)
    FROM pg_locks
    WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
""").bindparams(dispatcher=int(Lock.DISPATCHER), worker=int(Lock.WORKER))


@dataclass(frozen=True)
class Running:
    dispatchers: int
    workers: int
    """Worker processes, on all machines."""


def running(store: Store) -> Running:
    with store.transaction() as session:
        return count_running(session)


def count_running(session: Session) -> Running:
    dispatchers, workers = session.execute(_HOLDERS).one()
    return Running(int(dispatchers), int(workers))


def announce(connection: Connection, role: Lock, processes: int = 1) -> None:
    """Be counted for as long as the connection lasts."""
    connection.execute(select(func.pg_advisory_lock_shared(int(role), processes)))
    wake_dispatchers(connection)

"""Which dispatchers and workers are running.

Each holds a shared advisory lock. Postgres drops it with the connection, so a killed process is gone at once.
"""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, Integer, func, literal_column, select, text
from sqlalchemy.orm import Session

from .database import Lock, Store, wake_dispatchers


def _processes(role: Lock) -> ColumnElement[int]:
    holders = f"""(
        SELECT coalesce(sum(objid::bigint), 0)::integer FROM pg_locks
        WHERE locktype = 'advisory' AND classid = {role:d}
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    )"""
    return literal_column(holders, Integer)


WORKER_PROCESSES = _processes(Lock.WORKER)


@dataclass(frozen=True)
class Running:
    dispatchers: int
    workers: int
    """Worker processes, on all machines."""


def running(store: Store) -> Running:
    with store.transaction() as session:
        return count_running(session)


def count_running(session: Session) -> Running:
    return Running(*session.execute(select(_processes(Lock.DISPATCHER), WORKER_PROCESSES)).one())


def runs_here(store: Store, role: Lock) -> bool:
    """Whether one is connected from the same address as we are, and so from this machine or container."""
    holders = text("""
        SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND classid = :role AND datname = current_database()
        AND client_addr IS NOT DISTINCT FROM inet_client_addr()
    """)
    with store.transaction() as session:
        return bool(session.scalar(holders, {"role": int(role)}))


def announce(connection: Connection, role: Lock, processes: int = 1) -> None:
    """Be counted for as long as the connection lasts."""
    connection.execute(select(func.pg_advisory_lock_shared(int(role), processes)))
    wake_dispatchers(connection)

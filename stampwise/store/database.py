"""The connection to Postgres, its locks and its wake-up calls."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from importlib import resources
from typing import Any, Self

import msgspec
import psycopg2
from sqlalchemy import Connection, Engine, create_engine, event, func, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from ..settings import PREFIX, Settings, SettingsError
from .blobs import Blobs, open_blobs
from .setbacks import Setbacks

DISPATCHER_CHANNEL = "stampwise_dispatcher"
NEWEST_REVISION = "0001"
"""That of the last migration. With it, a command need not import Alembic to find that there is nothing to do."""

# Each end gives up on a silent other one within a minute. Until then, a machine that is cut off keeps its locks.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3, "tcp_user_timeout": 60_000}
_SERVER_KEEPALIVES = {f"tcp_{name.removeprefix('tcp_')}": value for name, value in _KEEPALIVES.items()}
# The connection failed, resources ran out, the server is stopping, its disk failed, it is a standby, or it hung up.
_OUTAGE_CODES = ("08", "53", "57P", "58", "25006", "25P03")


class Lock(IntEnum):
    """The first key of each advisory lock, chosen not to meet another program's."""

    MIGRATION = 0x5357_0000
    SETUP = 0x5357_0001
    ADMISSION = 0x5357_0002
    GROUPING = 0x5357_0003
    BATCH = 0x5357_0004
    DISPATCHER = 0x5357_0005
    WORKER = 0x5357_0006
    COMPARISON = 0x5357_0010
    ENROLMENT = 0x5357_0011


@dataclass(frozen=True)
class Store:
    """The database and the blobs. Threads may share one; a forked process needs its own."""

    settings: Settings
    engine: Engine
    blobs: Blobs
    setbacks: Setbacks = field(default_factory=Setbacks)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False, info={"blobs": self.blobs}) as session, session.begin():
            yield session

    @contextmanager
    def snapshot(self) -> Iterator[Session]:
        """For reading: every query sees the same moment."""
        engine = self.engine.execution_options(isolation_level="REPEATABLE READ")
        with Session(engine, info={"blobs": self.blobs}) as session:
            yield session

    @contextmanager
    def own_connection(self, isolation_level: str = "AUTOCOMMIT") -> Iterator[Connection]:
        """A connection that never returns to the pool, so that its locks and subscriptions end with it."""
        with self.engine.connect().execution_options(isolation_level=isolation_level) as connection:
            try:
                yield connection
            finally:
                connection.invalidate()

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(settings: Settings, parameters: Mapping[str, str] | None = None, **engine_options: Any) -> Store:
    """Open the store. No connection is made until one is needed. Each one sets Postgres's `parameters`."""
    try:
        url = make_url(settings.database_url or "").set(drivername="postgresql+psycopg2")
    except (ArgumentError, ValueError):
        raise SettingsError(f"{PREFIX}DATABASE_URL: is not a valid URL") from None
    if "@" in (url.host or ""):  # the end of the password, which an error about the host would show
        raise SettingsError(f"{PREFIX}DATABASE_URL: write an @ in the password as %40")
    engine = create_engine(
        url,
        hide_parameters=True,  # they are holders' data, and exceptions end up in logs
        json_serializer=to_json,
        json_deserializer=msgspec.json.decode,
        connect_args={"connect_timeout": 10, "application_name": "stampwise", **_KEEPALIVES},
        **{"pool_pre_ping": True, **engine_options},
    )
    # In a large archive, estimates pass the cost at which Postgres spends longer compiling a query than running it.
    wanted = {"jit": "off", **_SERVER_KEEPALIVES, **(parameters or {})}

    @event.listens_for(engine, "connect")
    def set_parameters(connection: Any, _: object) -> None:
        with connection, connection.cursor() as cursor:
            cursor.execute(";".join(f"SET {name} = %({name})s" for name in wanted), wanted)

    return Store(settings, engine, open_blobs(settings))


def migrate(store: Store) -> None:
    """Bring the schema up to date, or raise `SettingsError`. Any number of processes may call this at once."""
    try:
        with store.transaction() as session:
            lock(session, Lock.MIGRATION)
            if _revision(session) != NEWEST_REVISION:
                _upgrade(session)
    except DBAPIError as error:
        raise SettingsError(f"Cannot use the database of {PREFIX}DATABASE_URL: {cause(error)}") from None


def _revision(session: Session) -> str | None:
    exists = session.scalar(select(func.to_regclass("alembic_version")))
    return session.scalar(text("SELECT version_num FROM alembic_version")) if exists else None


def _upgrade(session: Session) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": session.connection()})
    config.set_main_option("script_location", str(resources.files("stampwise.migrations")).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise SettingsError(f"The database belongs to a newer stampwise or to another program. {error}") from None


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def is_outage(error: Exception) -> bool:
    """Whether the database cannot be used for now, as against an error that one statement or row is the cause of."""
    original = getattr(error, "orig", error)
    if not isinstance(original, psycopg2.Error):
        return False
    if original.pgcode:
        return bool(original.pgcode.startswith(_OUTAGE_CODES))
    return type(original) in (psycopg2.OperationalError, psycopg2.InterfaceError, psycopg2.DatabaseError)


def cause(error: Exception) -> str:
    """The first line of a server's error. Those after it can quote rows."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def driver_connection(connection: Connection) -> Any:
    """psycopg2's own connection, which `select` can wait on."""
    return connection.connection.driver_connection


def lock(session: Session, name: Lock) -> None:
    """Wait for a lock, and hold it until the transaction ends."""
    session.execute(select(func.pg_advisory_xact_lock(int(name), 0)))


def try_lock(session: Session, name: Lock, key: int = 0) -> bool:
    return bool(session.scalar(select(func.pg_try_advisory_xact_lock(int(name), key))))


def wake_dispatchers(session: Session | Connection) -> None:
    """Takes effect when the transaction commits."""
    session.execute(select(func.pg_notify(DISPATCHER_CHANNEL, "")))

"""Statements that run for every page. Planning one, or taking it through SQLAlchemy, costs more than running it."""

from contextlib import closing
from typing import Any

import psycopg2
from sqlalchemy import ClauseElement, Engine, PoolProxiedConnection
from sqlalchemy.dialects.postgresql.psycopg2 import dialect
from sqlalchemy.exc import DBAPIError

from .database import is_outage


class Prepared:
    """Postgres plans it once for each connection. Values go to the driver as they are, so JSON must be text.

    The SQL in `after` runs first, in the same transaction and on the same trip to the server.
    """

    def __init__(self, name: str, statement: ClauseElement, *, after: str = "") -> None:
        compiled: Any = statement.compile(dialect=dialect(paramstyle="numeric_dollar"))  # type: ignore[no-untyped-call]
        self._preparing = f"PREPARE {name} AS {compiled}"
        self._executing = f"{after}; EXECUTE {name}({', '.join(f'%({each})s' for each in compiled.positiontup)})"
        self._constants = compiled.params

    def run(self, engine: Engine, values: dict[str, Any], *, retry: bool = True) -> Any:
        """In a transaction of its own. Returns the first row, if any. Running it twice must be harmless."""
        try:
            with closing(engine.raw_connection()) as pooled:
                return self._run_on(pooled, values)
        except psycopg2.Error as error:
            if retry and is_outage(error):  # the pooled connections may date from before a restart
                engine.dispose()
                return self.run(engine, values, retry=False)
            raise DBAPIError.instance(None, None, error, psycopg2.Error) from None

    def _run_on(self, pooled: PoolProxiedConnection, values: dict[str, Any]) -> Any:
        connection: Any = pooled.driver_connection
        try:
            connection.autocommit = True  # BEGIN and COMMIT would be two more trips
            with connection.cursor() as cursor:
                if self not in pooled.info:
                    cursor.execute(self._preparing)
                    pooled.info[self] = True
                cursor.execute(self._executing, self._constants | values)
                row = cursor.fetchone()
            connection.autocommit = False
        except BaseException:
            pooled.invalidate()
            raise
        return row

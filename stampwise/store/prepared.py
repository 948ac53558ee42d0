"""Statements that run for every stage of every page. Planning one costs more than running it."""

from typing import Any

from sqlalchemy import ClauseElement, Engine
from sqlalchemy.dialects.postgresql.psycopg2 import dialect
from sqlalchemy.exc import DBAPIError


class Prepared:
    """Postgres plans it once for each connection. Values go to the driver as they are, so JSON must be text."""

    def __init__(self, name: str, statement: ClauseElement) -> None:
        compiled: Any = statement.compile(dialect=dialect(paramstyle="numeric_dollar"))  # type: ignore[no-untyped-call]
        self._preparing = f"PREPARE {name} AS {compiled}"
        self._executing = f"EXECUTE {name}({', '.join(f'%({each})s' for each in compiled.positiontup)})"
        self._constants = compiled.params

    def run(self, engine: Engine, values: dict[str, Any], *, retry: bool = True) -> Any:
        """In a transaction of its own. Returns the first row, if any. Running it twice must be harmless."""
        try:
            with engine.begin() as connection:
                if self not in connection.info:
                    connection.exec_driver_sql(self._preparing)
                    connection.info[self] = True
                return connection.exec_driver_sql(self._executing, self._constants | values).first()
        except DBAPIError as error:
            if retry and error.connection_invalidated:  # the pooled connection may date from before a restart
                return self.run(engine, values, retry=False)
            raise

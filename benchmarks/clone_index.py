"""The cost of looking for clones in a large archive: `python -m benchmarks.clone_index DATABASE_URL`."""

import time

import click
import numpy as np
from sqlalchemy import func, select, text

from stampwise.authenticity.fingerprints import MOST_HOLDERS
from stampwise.settings import Settings
from stampwise.store import connect, tables
from stampwise.store.clones import look_up
from stampwise.store.database import migrate

_KEYS = 72
_LOOK_UPS = 200
_FILL = """
    INSERT INTO fingerprints (case_id, page_id, box, spots, keys)
    SELECT :case, :page, '[0, 0, 1, 1]', :spots,
           ARRAY(SELECT (((n::bigint * (2 * k + 1) * 7919) % :stamps / :holders) * :keys + k)::int
                 FROM generate_series(0, :keys - 1) AS k)
    FROM generate_series(1, :stamps) AS n
"""


@click.command()
@click.argument("database_url")
@click.option("--stamps", default=3_000_000)
def main(database_url: str, stamps: int) -> None:
    """Fill an empty database so that every key is as common as a key can be, which is the dearest case."""
    chance = np.random.default_rng(0)
    with connect(Settings().model_copy(update={"database_url": database_url})) as store:
        migrate(store)
        with store.transaction() as session:
            if session.scalar(select(func.count()).select_from(tables.Case)):
                raise click.UsageError("The database must be empty.")
            session.add(tables.File(digest="0" * 64))
            session.flush()
            case = tables.Case(name="", state="clear", rank=0, batch_ids=[])
            session.add_all([case, page := tables.Page(digest="0" * 64, number=1, state="done")])
            session.flush()
            sizes = {"stamps": stamps, "holders": MOST_HOLDERS, "keys": _KEYS}
            session.execute(text(_FILL), {"case": case.id, "page": page.id, "spots": chance.bytes(960), **sizes})
            session.execute(text("ANALYZE fingerprints"))
        seconds = []
        with store.snapshot() as session:
            for _ in range(_LOOK_UPS):
                keys = chance.integers(stamps // MOST_HOLDERS, size=_KEYS) * _KEYS + np.arange(_KEYS)
                start = time.perf_counter()
                look_up(session, keys.tolist())
                seconds.append(time.perf_counter() - start)
            size = session.scalar(select(func.pg_total_relation_size("fingerprints"))) or 0
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    click.echo(f"{median:.1f} ms a stamp, {slow:.1f} at the 95th percentile; {size / stamps:,.0f} bytes a stamp")


if __name__ == "__main__":
    main()

"""The cost of looking for a case's clones, in a small and a large archive: `python -m benchmarks.clone_index`."""

import math
import random
import statistics
import time
from collections.abc import Sequence
from itertools import count, islice

import click
from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from stampwise.authenticity.fingerprints import MOST_HOLDERS, keys_of
from stampwise.findings import Booklet
from stampwise.readings import Stamp
from stampwise.report import PageReport
from stampwise.store import Store, tables
from stampwise.store.clones import index_stamps
from stampwise.store.ranking import new_case
from stampwise.store.scans import Scans

from .costs import exact_cpu_seconds
from .invented_cases import STAMPS_PER_PAGE, invent_pages
from .large_archive import bulk_loading
from .sites import scratch_site
from .tables import table

_CASES, _PAGES = 30, 10
_KEYS = 72
_HOLDERS = MOST_HOLDERS - 1
"""The dearest case: a key names as many stamps as it can while a new one is still stored under it."""
_FEWEST = _CASES * _PAGES * STAMPS_PER_PAGE * _HOLDERS

# Each of a stamp's keys comes from another shuffle of the stamps. The first keys are those that will be sought.
_FILL = text("""
    INSERT INTO fingerprints (case_id, page_id, box, spots, keys)
    SELECT :case, :page, '[0, 0, 1, 1]', :spots, ARRAY(
        SELECT coalesce((CAST(:sought AS int[]))[place + 1], place * 2654435761 % 2147483648)::int
        FROM unnest(:strides) WITH ORDINALITY AS shuffles (stride, k),
             LATERAL (SELECT n::bigint * stride % :stamps / :holders * :keys + k - 1 AS place) AS places
    )
    FROM generate_series(1, :stamps) AS n
""")


def _add_case(session: Session, number: int) -> tuple[int, int]:
    """Its id, and that of a page."""
    session.add(file := tables.File(digest=f"{number:064}"))
    session.flush()
    case, page = new_case("", []), tables.Page(digest=file.digest, number=1, state=tables.PageState.DONE)
    session.add_all([case, page])
    session.flush()
    return case.id, page.id


def _fill(store: Store, stamps: int, sought: Sequence[int], spots: bytes) -> None:
    with store.transaction() as session:
        case, page = _add_case(session, 0)
    strides = list(islice((each for each in count(7919, 1009) if math.gcd(each, stamps) == 1), _KEYS))
    sizes = {"stamps": stamps, "holders": _HOLDERS, "keys": _KEYS}
    # As text, since Postgres would parse an array of 60,000 expressions slowly.
    keys = {"sought": f"{{{','.join(map(str, sought))}}}", "strides": strides}
    with bulk_loading(store) as connection:
        connection.execute(_FILL, {"case": case, "page": page, "spots": spots, **sizes, **keys})


def _seconds(store: Store, number: int, stamps: tuple[Stamp, ...]) -> tuple[float, float]:
    """To look up and store one case's stamps as assessment does: in all, and of Postgres's CPU."""
    with store.transaction() as session:
        case, page = _add_case(session, number)
        backend = session.scalars(select(func.pg_backend_pid())).one()
        cpu, start = exact_cpu_seconds(backend), time.perf_counter()
        index_stamps(session, Scans(session), case, [Booklet({page: PageReport("page", stamps=stamps)})])
        return time.perf_counter() - start, exact_cpu_seconds(backend) - cpu


def _row(stamps: int) -> list[str]:
    chance = random.Random(0)
    cases = [tuple(each for page in invent_pages(chance, _PAGES) for each in page.stamps) for _ in range(_CASES)]
    sought = {key for case in cases for each in case for key in keys_of(each.fingerprint or b"", each.date)}
    with scratch_site() as site:
        _fill(site.store, stamps, list(sought), chance.randbytes(len(cases[0][0].fingerprint or b"")))
        with site.store.snapshot() as session:
            size = session.scalars(select(func.pg_total_relation_size("fingerprints"))).one()
        times = [_seconds(site.store, number, case) for number, case in enumerate(cases, 1)]
    medians = (f"{1000 * statistics.median(each):.0f}" for each in zip(*times, strict=True))
    return [f"{stamps:,}", *medians, f"{size / stamps:,.0f}"]


@click.command()
@click.option("--stamps", "sizes", multiple=True, type=click.IntRange(_FEWEST), default=[30_000, 1_500_000])
def main(sizes: tuple[int, ...]) -> None:
    """Each --stamps gives a row. It needs Linux."""
    click.echo(table(["Stamps stored", "Median ms a case", "Postgres's CPU ms", "Bytes a stamp"], map(_row, sizes)))


if __name__ == "__main__":
    main()

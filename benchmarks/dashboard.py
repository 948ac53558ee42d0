"""Time the dashboard, the API and exports on a large invented archive: `python -m benchmarks.dashboard`."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import click
from sqlalchemy import func, select

from stampwise.store import Store, tables

from .auditor import Auditor, Timed
from .costs import Cost
from .large_archive import CASES_PER_BATCH, fill
from .sites import STAMPWISE, scratch_site
from .tables import table
from .visiting import create_account, serving

EXPORTS = {
    "cases": ("--format", "csv"),
    "trips": ("--format", "csv", "--table", "trips"),
    "whole": ("--format", "jsonl"),
    "workbook": ("--format", "xlsx"),
}


def milliseconds(step: Callable[[], Timed], count: int) -> list[str]:
    """The median and the 95th percentile, after one request that compiles the templates."""
    step()()
    times = []
    for _ in range(count):
        timed, start = step(), time.perf_counter()
        timed()
        times.append(1000 * (time.perf_counter() - start))
    return [f"{statistics.median(times):.0f}", f"{statistics.quantiles(times, n=20, method='inclusive')[-1]:.0f}"]


def export_cost(arguments: list[str], environment: dict[str, str]) -> list[str]:
    (cost := Cost()).run([STAMPWISE, "export", *arguments], environment)
    return cost.cells()


def prepare(store: Store, cases: int) -> int:
    """Fill the database unless that was done before, and return how many cases it has."""
    start = time.perf_counter()
    if user_id := create_account(store):
        fill(store, cases, user_id=user_id)
    stamps = select(func.sum(func.jsonb_array_length(tables.Reading.value)))
    with store.snapshot() as session:
        cases, pages = (session.scalars(select(func.count(each.id))).one() for each in (tables.Case, tables.Page))
        stamp_count = session.scalar(stamps.where(tables.Reading.stage == int(tables.Stage.VERIFY_AUTHENTICITY)))
        size = session.scalars(select(func.pg_database_size(func.current_database()))).one()
    seconds = time.perf_counter() - start
    click.echo(
        f"{cases:,} cases, {pages:,} pages and {stamp_count:,} stamps in {size / 10**9:.1f} GB, after {seconds:.0f} s"
    )
    return cases


@click.command()
@click.option("--cases", default=100_000, type=click.IntRange(CASES_PER_BATCH), help="Each takes about 270 kB of disk.")
@click.option("--requests", "count", default=200, type=click.IntRange(2), help="Of each kind.")
@click.option("--export", "exports", multiple=True, type=click.Choice(list(EXPORTS)), default=list(EXPORTS))
@click.option(
    "--home", type=click.Path(path_type=Path), help="A folder of its own, which keeps the archive for next time."
)
def main(cases: int, count: int, exports: tuple[str, ...], home: Path | None) -> None:
    """Print the dashboard's tables of docs/benchmarks.md."""
    with scratch_site(home) as site:
        cases = prepare(site.store, cases)
        with serving(site.environment, "--only", "web") as (_, address):
            rows = [[name, *milliseconds(step, count)] for name, step in Auditor(address, cases).steps().items()]
        click.echo(f"\n{table(['Request', 'Median ms', '95th percentile'], rows)}\n")
        rows = [
            [
                f"`{' '.join(arguments)}`",
                *(
                    cost
                    for part in (["--batch", "1"], [])
                    for cost in export_cost([*arguments, *part], site.environment)
                ),
            ]
            for arguments in map(EXPORTS.__getitem__, exports)
        ]
        click.echo(table(["`export`", f"{CASES_PER_BATCH} cases: seconds", "Peak MB", "All: seconds", "Peak MB"], rows))


if __name__ == "__main__":
    main()

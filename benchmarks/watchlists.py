"""Screening invented holders against an invented list in Postgres: `python -m benchmarks.watchlists`."""

import random
import statistics
import time

import click
import psutil
from sqlalchemy import func, select

from stampwise.mrz import Zone
from stampwise.screening.entries import grounds, zone_keys
from stampwise.screening.lists import read_list
from stampwise.store import Store
from stampwise.store.comparisons import find_listings
from stampwise.store.watchlists import import_list

from .costs import cpu_seconds
from .invented_lists import Population, as_list, passport
from .sites import scratch_site
from .tables import share, table


def _screen(store: Store, zones: list[Zone]) -> tuple[list[set[int]], list[float], float]:
    """As assessment does it: the rows that each zone matches, each one's time, and their mean CPU time, in ms."""
    rows, times = [], []
    with store.transaction() as session:
        server = psutil.Process(session.scalar(select(func.pg_backend_pid())))
        before = time.process_time() + cpu_seconds(server)
        for zone in zones:
            start = time.perf_counter()
            listings = find_listings(session, zone_keys(zone))
            rows.append({listing.entry.row for listing in listings if grounds(zone, listing.entry)})
            times.append((time.perf_counter() - start) * 1000)
        return rows, times, (time.process_time() + cpu_seconds(server) - before) / len(zones) * 1000


@click.command()
@click.option("--entries", default=1_000_000, show_default=True)
@click.option("--planted", default=2_000, show_default=True, help="Holders who are on the list.")
@click.option("--strangers", default=20_000, show_default=True, help="Holders who are not.")
@click.option("--seed", default="watchlists")
def main(entries: int, planted: int, strangers: int, seed: str) -> None:
    chance = random.Random(seed)
    population = Population(chance)
    listed = [population.person() for _ in range(entries)]
    file = read_list(as_list(listed))
    wanted = [passport(person, chance) for person in listed[:planted]]
    others = [passport(population.person(), chance) for _ in range(strangers)]
    with scratch_site() as site:
        start = time.perf_counter()
        import_list(site.store, file, file_name="invented.csv", name=None, photos=lambda _: None, user_id=None)
        seconds = time.perf_counter() - start
        rows, times, cpu = _screen(site.store, [*wanted, *others])

    found = sum(row in matched for row, matched in enumerate(rows[:planted], 2))
    cuts = statistics.quantiles(times, n=100)
    percentiles = f"{cuts[49]:.1f}, {cuts[94]:.1f} and {cuts[98]:.1f} ms"
    figures = [
        (f"Time to import {entries:,} entries", f"{seconds:.0f} s"),
        ("Time to screen a case: median, 95th and 99th percentile", percentiles),
        ("Its CPU time, Postgres included", f"{cpu:.1f} ms"),
        ("Listed holders found", share(found, planted, 1)),
        ("Other holders with a hit", share(sum(map(bool, rows[planted:])), strangers, 3)),
    ]
    click.echo(table(["Measure", "Result"], figures))


if __name__ == "__main__":
    main()

"""Running a dispatcher and a worker, and measuring their rate and what each part costs."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click
import psutil
from sqlalchemy import select

from stampwise.cli.site import MODULES
from stampwise.store.tables import Page, PageState

from ..costs import cpu_seconds
from ..sites import ScratchSite, until
from ..tables import table
from .timed_worker import spent_seconds

DONE = Page.state == PageState.DONE


@contextmanager
def running(site: ScratchSite, worker: list[str]) -> Iterator[list[psutil.Process]]:
    with ExitStack() as stack:
        modules = [MODULES["dispatcher"]], worker
        yield [stack.enter_context(site.start(sys.executable, "-m", *module)) for module in modules]


def wait_for(site: ScratchSite, processes: list[psutil.Process], condition: Callable[[], bool]) -> None:
    while not condition():
        if any(each.status() == psutil.STATUS_ZOMBIE for each in processes):
            raise click.ClickException(f"A process has ended:\n{site.log.read_text()}")
        time.sleep(0.5)


def measure(site: ScratchSite, worker: list[str], *, after: int, pages: int) -> tuple[float, dict[str, float]]:
    """Pages a second, and each part's CPU milliseconds a page, between the start-up and the end of the queue."""

    def sample(goal: int) -> tuple[int, dict[str, float]]:
        wait_for(site, processes, lambda: site.pages(DONE) >= goal)
        seconds = until(lambda: {name: cpu_seconds(part) for name, part in parts.items()})
        timed = spent_seconds(site.store.settings)
        seconds["Workers, outside the stages"] -= sum(timed.values())
        return site.pages(DONE), seconds | timed

    with running(site, worker) as processes:
        parts = {"Postgres": site.postgres(), "Redis": site.redis()}
        parts |= zip(["Dispatcher", "Workers, outside the stages"], processes, strict=True)
        (first, before), (last, later) = sample(after), sample(after + pages)
    with site.store.snapshot() as session:
        ends = [at for at in session.scalars(select(Page.finished_at).order_by(Page.finished_at)) if at]
    seconds = (ends[after + pages - 1] - ends[after - 1]).total_seconds()
    return pages / seconds, {part: 1000 * (later[part] - before.get(part, 0)) / (last - first) for part in later}


def print_rates(unit: str, results: dict[int, tuple[float, dict[str, float]]]) -> None:
    rates, costs = zip(*results.values(), strict=True)
    rows = [
        ["Pages a second", *(f"{rate:.2f}" for rate in rates)],
        ["Times one", *(f"{rate / rates[0]:.2f}" for rate in rates)],
        *([f"CPU ms a page: {part}", *(f"{each[part]:.1f}" for each in costs)] for part in costs[0]),
    ]
    click.echo(table([unit, *map(str, results)], rows))

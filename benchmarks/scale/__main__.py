"""Each command prints one table of docs/benchmarks.md. They need Linux."""

import io
import math
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click
import PIL.Image
import psutil
from sqlalchemy import func, select, text, update

from stampwise.cli.site import MODULES
from stampwise.pages import walk, walk_uploads
from stampwise.store import leases
from stampwise.store.database import Lock, wake_dispatchers
from stampwise.store.intake import ingest
from stampwise.store.presence import announce
from stampwise.store.tables import Page, PageState

from ..sites import ScratchSite, scratch_site, until
from ..tables import table
from .passports import PAGES_EACH, passports
from .timed_worker import spent_seconds

PAGES_A_BOOKLET = 10
ADMISSIONS = 200
DONE = Page.state == PageState.DONE
WARM_UP_PASSPORTS = 4

_QUEUE_PAGES = text("""
    WITH made AS (INSERT INTO files (digest) SELECT md5(n::text) FROM generate_series(1, :pages) n RETURNING digest)
    INSERT INTO pages (digest, number, state) SELECT digest, 1, 'queued' FROM made
""")


@click.group()
def main() -> None:
    """How the queue scales."""


@main.command()
@click.option("--slots", default=64)
@click.option("--wait", default=2.0, help="Seconds for a page's five stages together.")
@click.option("--rounds", default=20, help="The pages that are timed for each slot.")
def slots(slots: int, wait: float, rounds: int) -> None:
    """Many worker slots against one, with the stages replaced by waits."""
    results = {}
    for count in (1, slots):
        with _site(workers=count) as site:
            _queue_tiny_pages(site, (rounds + 6) * count)
            command = [f"{__package__}.waiting_worker", str(wait)]
            results[count] = _measure(site, command, after=2 * count, pages=rounds * count)
    _print_rates("Slots", results)


@main.command()
@click.option("--pages", default=300, help="How many are timed.")
def workers(pages: int) -> None:
    """Two worker processes against one, and what each part costs."""
    folders = passports(WARM_UP_PASSPORTS + math.ceil(pages / PAGES_EACH) + 2)  # the last keep the queue full
    results = {}
    for count in (1, 2):
        with _site(workers=count) as site:
            began = time.process_time()
            ingest(site.store, walk(folders), name="passports")
            sender = 1000 * (time.process_time() - began) / (len(folders) * PAGES_EACH)
            command = [f"{__package__}.timed_worker"]
            rate, costs = _measure(site, command, after=WARM_UP_PASSPORTS * PAGES_EACH, pages=pages)
            results[count] = rate, {"Sender": sender, **costs}
    _print_rates("Workers", results)


@main.command()
@click.option("--queued", default=1_000_000)
def admission(queued: int) -> None:
    """The CPU time to admit one page from a long queue, against a queue of 1,000."""
    rows = []
    for pages in (1000, queued):
        with _site(window=1) as site, site.store.own_connection() as connection:
            connection.execute(_QUEUE_PAGES, {"pages": pages + ADMISSIONS})
            announce(connection, Lock.WORKER)
            with site.store.engine.connect() as pooled:  # the pool's only one, and so the one that admits
                backend = pooled.execute(select(func.pg_backend_pid())).scalar_one()
            times = []
            for _ in range(ADMISSIONS):
                began = time.thread_time() + _exact_cpu_seconds(backend)
                [ticket] = leases.admit(site.store)
                times.append(1000 * (time.thread_time() + _exact_cpu_seconds(backend) - began))
                connection.execute(update(Page).where(Page.id == ticket.page_id).values(state=PageState.DONE))
        rows.append([f"{pages:,}", f"{statistics.median(times):.2f}", f"{statistics.quantiles(times)[-1]:.2f}"])
    click.echo(table(["Pages queued", "Median CPU ms to admit one", "Upper quartile"], rows))


@main.command()
@click.option("--pages", default=20_000)
@click.option("--scans", type=click.Path(exists=True, path_type=Path), help="[default: 20 rendered passports]")
def memory(pages: int, scans: Path | None) -> None:
    """The memory of one worker process, which reads the scans over and over."""
    again = update(Page).where(DONE).values(state=PageState.QUEUED, stage=0)
    read = 0

    def has_read(goal: int) -> bool:
        nonlocal read
        with site.store.engine.begin() as connection:
            read += connection.execute(again).rowcount
            wake_dispatchers(connection)
        return read >= goal

    rows = []
    with _site(workers=1) as site, _running(site, [MODULES["worker"]]) as processes:
        ingest(site.store, walk([scans] if scans else passports(20)), name="scans")
        [reader] = until(processes[-1].children)
        for goal in (pages // 100, pages // 10, pages // 2, pages):
            _wait(site, processes, partial(has_read, goal))
            status = Path(f"/proc/{reader.pid}/status").read_text()  # which fails if the process was replaced
            sizes = dict(re.findall(r"(VmRSS|VmHWM):\s+(\d+)", status))
            rows.append([f"{read:,}", *(round(int(sizes[name]) * 1024 / 1e6) for name in ("VmRSS", "VmHWM"))])
    click.echo(table(["Pages read", "Resident MB", "Peak MB"], rows))


@contextmanager
def _site(**settings: Any) -> Iterator[ScratchSite]:
    with tempfile.TemporaryDirectory() as home, scratch_site(Path(home), **settings) as site:
        yield site


@contextmanager
def _running(site: ScratchSite, worker: list[str]) -> Iterator[list[psutil.Process]]:
    with ExitStack() as stack:
        modules = [MODULES["dispatcher"]], worker
        yield [stack.enter_context(site.start(sys.executable, "-m", *module)) for module in modules]


def _wait(site: ScratchSite, processes: list[psutil.Process], condition: Callable[[], bool]) -> None:
    while not condition():
        if any(each.status() == psutil.STATUS_ZOMBIE for each in processes):
            raise click.ClickException(f"A process has ended:\n{site.log.read_text()}")
        time.sleep(0.5)


def _queue_tiny_pages(site: ScratchSite, pages: int) -> None:
    picture = io.BytesIO()
    PIL.Image.new("L", (8, 8)).save(picture, "PNG")
    files = ((f"{n // PAGES_A_BOOKLET}/{n}.png", io.BytesIO(picture.getvalue() + b"%d" % n)) for n in range(pages))
    ingest(site.store, walk_uploads(files), name="waits")


def _measure(site: ScratchSite, worker: list[str], *, after: int, pages: int) -> tuple[float, dict[str, float]]:
    """Pages a second, and each part's CPU milliseconds a page, between the start-up and the end of the queue."""

    def sample(goal: int) -> tuple[int, dict[str, float]]:
        _wait(site, processes, lambda: site.pages(DONE) >= goal)
        seconds = until(lambda: {name: _cpu_seconds(part) for name, part in parts.items()})
        timed = spent_seconds(site.store.settings)
        seconds["Workers, outside the stages"] -= sum(timed.values())
        return site.pages(DONE), seconds | timed

    with _running(site, worker) as processes:
        parts = {"Postgres": site.postgres(), "Redis": site.redis()}
        parts |= zip(["Dispatcher", "Workers, outside the stages"], processes, strict=True)
        (first, before), (last, later) = sample(after), sample(after + pages)
    with site.store.snapshot() as session:
        ends = [at for at in session.scalars(select(Page.finished_at).order_by(Page.finished_at)) if at]
    seconds = (ends[after + pages - 1] - ends[after - 1]).total_seconds()
    return pages / seconds, {part: 1000 * (later[part] - before.get(part, 0)) / (last - first) for part in later}


def _cpu_seconds(process: psutil.Process) -> float:
    """With its descendants, living and dead."""
    return float(sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True))))


def _exact_cpu_seconds(pid: int) -> float:
    """psutil's come in steps of 10 ms."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def _print_rates(unit: str, results: dict[int, tuple[float, dict[str, float]]]) -> None:
    rates, costs = zip(*results.values(), strict=True)
    rows = [
        ["Pages a second", *(f"{rate:.2f}" for rate in rates)],
        ["Times one", *(f"{rate / rates[0]:.2f}" for rate in rates)],
        *([f"CPU ms a page: {part}", *(f"{each[part]:.1f}" for each in costs)] for part in costs[0]),
    ]
    click.echo(table([unit, *map(str, results)], rows))


if __name__ == "__main__":
    main()

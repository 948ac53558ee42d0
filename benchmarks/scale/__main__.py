"""Each command prints one table of docs/benchmarks.md. They need Linux."""

import io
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
from sqlalchemy import select, text, update

from stampwise.cli.site import MODULES
from stampwise.pages import walk, walk_uploads
from stampwise.store import leases
from stampwise.store.database import Lock, wake_dispatchers
from stampwise.store.intake import ingest
from stampwise.store.presence import announce
from stampwise.store.tables import Page, PageState

from ..sites import ScratchSite, scratch_site, until
from ..speed import EXAMPLES, copy_examples
from ..tables import table

PAGES_A_BOOKLET = 10
ADMISSIONS = 200
DONE = Page.state == PageState.DONE
PARTS = ["Postgres", "Redis", "Dispatcher", "Workers"]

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
@click.option("--copies", default=20, help="How many copies of the examples are timed.")
def workers(copies: int) -> None:
    """Two worker processes against one, on the examples."""
    results = {}
    for count in (1, 2):
        with _site(workers=count) as site:
            each = _queue_examples(site, copies + 2) // (copies + 2)
            results[count] = _measure(site, [MODULES["worker"]], after=each, pages=copies * each)
    _print_rates("Workers", results)


@main.command()
@click.option("--queued", default=1_000_000)
def admission(queued: int) -> None:
    """The time to admit one page from a long queue, against a queue of 1,000."""
    rows = []
    for pages in (1000, queued):
        with _site(window=1) as site, site.store.own_connection() as connection:
            connection.execute(_QUEUE_PAGES, {"pages": pages + ADMISSIONS})
            announce(connection, Lock.WORKER)
            times = []
            for _ in range(ADMISSIONS):
                began = time.perf_counter()
                [ticket] = leases.admit(site.store)
                times.append(1000 * (time.perf_counter() - began))
                connection.execute(update(Page).where(Page.id == ticket.page_id).values(state=PageState.DONE))
        rows.append([f"{pages:,}", f"{statistics.median(times):.2f}", f"{statistics.quantiles(times)[-1]:.2f}"])
    click.echo(table(["Pages queued", "Median ms to admit one", "Upper quartile"], rows))


@main.command()
@click.option("--pages", default=20_000)
@click.option("--scans", type=click.Path(exists=True, path_type=Path), default=EXAMPLES, help="[default: examples]")
def memory(pages: int, scans: Path) -> None:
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
        ingest(site.store, walk([scans]), name="scans")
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


def _queue_examples(site: ScratchSite, copies: int) -> int:
    pages = copy_examples(scans := site.store.settings.home / "scans", copies)
    ingest(site.store, walk([scans]), name="examples")
    return pages


def _measure(site: ScratchSite, worker: list[str], *, after: int, pages: int) -> tuple[float, list[float]]:
    """Pages a second, and each part's CPU milliseconds a page, between the start-up and the end of the queue."""

    def sample(goal: int) -> tuple[int, list[float]]:
        _wait(site, processes, lambda: site.pages(DONE) >= goal)
        return site.pages(DONE), until(lambda: [_cpu_seconds(part) for part in parts])

    with _running(site, worker) as processes:
        parts = [site.postgres(), site.redis(), *processes]
        (first, before), (last, later) = sample(after), sample(after + pages)
    with site.store.snapshot() as session:
        ends = [at for at in session.scalars(select(Page.finished_at).order_by(Page.finished_at)) if at]
    seconds = (ends[after + pages - 1] - ends[after - 1]).total_seconds()
    return pages / seconds, [1000 * (end - start) / (last - first) for start, end in zip(before, later, strict=True)]


def _cpu_seconds(process: psutil.Process) -> float:
    """With its descendants, living and dead."""
    return float(sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True))))


def _print_rates(unit: str, results: dict[int, tuple[float, list[float]]]) -> None:
    one, _ = results[1]
    rows = (
        [count, f"{rate:.2f}", f"{rate / one:.2f}", *(f"{ms:.1f}" for ms in costs)]
        for count, (rate, costs) in results.items()
    )
    click.echo(table([unit, "Pages a second", "Times one", *(f"{part}, CPU ms a page" for part in PARTS)], rows))


if __name__ == "__main__":
    main()

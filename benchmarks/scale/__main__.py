"""Each command prints one table of docs/benchmarks.md. They need Linux."""

import io
import math
import re
import statistics
import time
from functools import partial
from pathlib import Path

import click
import PIL.Image
from sqlalchemy import func, select, text, update

from stampwise.cli.site import MODULES
from stampwise.pages import walk, walk_uploads
from stampwise.store import leases
from stampwise.store.database import Lock, wake_dispatchers
from stampwise.store.intake import ingest
from stampwise.store.presence import announce
from stampwise.store.tables import Page, PageState

from ..costs import exact_cpu_seconds
from ..sites import ScratchSite, scratch_site, until
from ..tables import table
from .passports import PAGES_EACH, passports
from .rates import DONE, measure, print_rates, running, wait_for

PAGES_A_BOOKLET = 10
ADMISSIONS = 200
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
        with scratch_site(workers=count) as site:
            _queue_tiny_pages(site, (rounds + 6) * count)
            command = [f"{__package__}.waiting_worker", str(wait)]
            results[count] = measure(site, command, after=2 * count, pages=rounds * count)
    print_rates("Slots", results)


@main.command()
@click.option("--pages", default=300, help="How many are timed.")
def workers(pages: int) -> None:
    """Two worker processes against one, and what each part costs."""
    folders = passports(WARM_UP_PASSPORTS + math.ceil(pages / PAGES_EACH) + 2)  # the last keep the queue full
    results = {}
    for count in (1, 2):
        with scratch_site(workers=count) as site:
            began = time.process_time()
            ingest(site.store, walk(folders), name="passports")
            sender = 1000 * (time.process_time() - began) / (len(folders) * PAGES_EACH)
            command = [f"{__package__}.timed_worker"]
            rate, costs = measure(site, command, after=WARM_UP_PASSPORTS * PAGES_EACH, pages=pages)
            results[count] = rate, {"Sender": sender, **costs}
    print_rates("Workers", results)


@main.command()
@click.option("--queued", default=1_000_000)
def admission(queued: int) -> None:
    """The CPU time to admit one page from a long queue, against a queue of 1,000."""
    rows = []
    for pages in (1000, queued):
        with scratch_site(window=1) as site, site.store.own_connection() as connection:
            connection.execute(_QUEUE_PAGES, {"pages": pages + ADMISSIONS})
            announce(connection, Lock.WORKER)
            with site.store.engine.connect() as pooled:  # the pool's only one, and so the one that admits
                backend = pooled.execute(select(func.pg_backend_pid())).scalar_one()
            times = []
            for _ in range(ADMISSIONS):
                began = time.thread_time() + exact_cpu_seconds(backend)
                [ticket] = leases.admit(site.store)
                times.append(1000 * (time.thread_time() + exact_cpu_seconds(backend) - began))
                connection.execute(update(Page).where(Page.id == ticket.page_id).values(state=PageState.DONE))
        rows.append([f"{pages:,}", f"{statistics.median(times):.2f}", f"{statistics.quantiles(times)[-1]:.2f}"])
    click.echo(
        table(["Pages queued", "Median CPU ms to admit one, in the dispatcher and Postgres", "Upper quartile"], rows)
    )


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
    with scratch_site(workers=1) as site, running(site, [MODULES["worker"]]) as processes:
        ingest(site.store, walk([scans] if scans else passports(20)), name="scans")
        [reader] = until(processes[-1].children)
        for goal in (pages // 100, pages // 10, pages // 2, pages):
            wait_for(site, processes, partial(has_read, goal))
            status = Path(f"/proc/{reader.pid}/status").read_text()  # which fails if the process was replaced
            sizes = dict(re.findall(r"(VmRSS|VmHWM):\s+(\d+)", status))
            rows.append([f"{read:,}", *(round(int(sizes[name]) * 1024 / 1e6) for name in ("VmRSS", "VmHWM"))])
    click.echo(table(["Pages read", "Resident MB", "Peak MB"], rows))


def _queue_tiny_pages(site: ScratchSite, pages: int) -> None:
    picture = io.BytesIO()
    PIL.Image.new("L", (8, 8)).save(picture, "PNG")
    files = ((f"{n // PAGES_A_BOOKLET}/{n}.png", io.BytesIO(picture.getvalue() + b"%d" % n)) for n in range(pages))
    ingest(site.store, walk_uploads(files), name="waits")


if __name__ == "__main__":
    main()

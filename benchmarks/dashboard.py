"""Time the dashboard, the API and exports on a large invented archive: `python -m benchmarks.dashboard`."""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import click
from sqlalchemy import func, select

from stampwise.cli.servers import private_servers
from stampwise.settings import PREFIX, Settings
from stampwise.store import Store, connect, migrate, tables
from stampwise.store.blobs import FolderBlobs

from .costs import Cost
from .invented_cases import NATIONALITIES
from .itineraries import MEMBERS, OTHERS
from .large_archive import CASES_PER_BATCH, fill
from .sites import STAMPWISE
from .tables import table
from .visiting import Visitor, create_account, serving

FINDINGS = ("overstay", "copied-stamp", "entry-refused", "needs-reading", "watchlist-match")
EXPORTS = {
    "cases": ("--format", "csv"),
    "trips": ("--format", "csv", "--table", "trips"),
    "whole": ("--format", "jsonl"),
    "workbook": ("--format", "xlsx"),
}

Timed = Callable[[], object]


class Auditor(Visitor):
    """Each method that returns a `Timed` chooses what to ask for. Only the asking is timed."""

    def __init__(self, address: str, cases: int) -> None:
        super().__init__(address)
        self.cases, self.chance = cases, random.Random(0)

    def steps(self) -> dict[str, Callable[[], Timed]]:
        return {
            "Queue": lambda: partial(self.get, "/"),
            "Queue, a later page": lambda: partial(self.get, "/", after=f"3000000_{self._case_id()}"),
            "Queue, one to three filters": lambda: partial(self.get, "/", **self._filters("batch_id")),
            "Search": lambda: partial(self.post, "/search", data={"q": self._sought()}),
            "Next case": lambda: partial(self.post, "/next"),
            "Case": lambda: partial(self.get, f"/cases/{self._case_id()}"),
            "Correction, and the case with its new findings": self._correction,
            "Report": lambda: partial(self.get, f"/cases/{self._case_id()}/report"),
            "Batch": lambda: partial(self.get, f"/batches/{self._batch_id()}"),
            "Batches": lambda: partial(self.get, "/batches"),
            "Overview": lambda: partial(self.get, "/overview", span=self.chance.choice(["hour", "day", "month"])),
            "API: list with filters": lambda: partial(self.get, "/api/v1/cases", **self._filters("batch")),
            "API: poll a batch": lambda: partial(self.get, f"/api/v1/batches/{self._batch_id()}"),
            "API: fetch a case": lambda: self._case,
            "API: correct": self._api_correction,
            "API: decide": self._api_decision,
        }

    def _case_id(self) -> int:
        return self.chance.randint(1, self.cases)

    def _batch_id(self) -> int:
        return self.chance.randint(1, self.cases // CASES_PER_BATCH)

    def _case(self) -> Any:
        return self.get(f"/api/v1/cases/{self._case_id()}").json()

    def _filters(self, batch: str) -> dict[str, Any]:
        filters = {
            "state": self.chance.choice(["flagged", "incomplete", "clear", "decided"]),
            "finding": self.chance.choice(FINDINGS),
            batch: self._batch_id(),
            "nationality": self.chance.choice(NATIONALITIES),
            "visited": self.chance.choice([*MEMBERS, *OTHERS]),
            "added_from": date.today() - timedelta(self._batch_id()),
        }
        return dict(self.chance.sample(list(filters.items()), self.chance.randint(1, 3)))

    def _sought(self) -> str:
        """A stored holder's surname, its beginning, the whole name, the same with a slip, or the number."""
        holder = self._case()["holder"]
        surname, name = holder["surname"], f"{holder['given_names']} {holder['surname']}"
        slip = self.chance.randrange(len(name))
        return self.chance.choice(
            [surname, surname[:3], name, name[:slip] + name[slip + 1 :], holder["document_number"]]
        )

    def _stamp(self) -> tuple[Any, dict[str, Any]]:
        """A case, and a correction that gives one of its stamps another date."""
        case = self._case()
        page = self.chance.choice(case["pages"][1:])
        values = {"date": str(date(2020, 1, 1) + timedelta(self.chance.randrange(1000)))}
        return case, {"type": "stamp", "page": page["id"], "box": page["stamps"][0]["box"], "values": values}

    def _correction(self) -> Timed:
        case, change = self._stamp()
        path = f"/cases/{case['id']}/pages/{change['page']}/{'-'.join(map(str, change['box']))}/stamp"
        unchanged = {"kind": "crossing", "country": "FRA", "direction": "exit", "mode": "air", "confirmed": ""}
        form = {"version": case["version"], **unchanged, **change["values"]}
        return lambda: self.get(self.post(path, data=form).headers["Location"])

    def _api_correction(self) -> Timed:
        case, change = self._stamp()
        body = {"version": case["version"], "change": change}
        return partial(self.post, f"/api/v1/cases/{case['id']}/corrections", json=body)

    def _api_decision(self) -> Timed:
        case = self._case()
        body = {"version": case["version"], "verdict": "cleared"}
        return partial(self.post, f"/api/v1/cases/{case['id']}/decision", json=body)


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


def _leave_one_blob(store: Store) -> None:
    """With none at all, the product takes the storage for unmounted and refuses corrections."""
    with store.snapshot() as session:
        path = FolderBlobs(store.settings.blobs).path(session.scalars(select(func.min(tables.File.digest))).one())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()


def prepare(store: Store, cases: int) -> int:
    """Fill the database unless that was done before, and return how many cases it has."""
    migrate(store)
    start = time.perf_counter()
    if user_id := create_account(store):
        fill(store, cases, user_id=user_id)
    _leave_one_blob(store)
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
    for name in [name for name in os.environ if name.upper().startswith(PREFIX)]:
        del os.environ[name]
    with ExitStack() as stack:
        home = home or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = stack.enter_context(private_servers(home))
        settings = Settings(home=home, database_url=servers.database_url, broker_url=servers.broker_url)
        cases = prepare(stack.enter_context(connect(settings)), cases)
        environment = os.environ | settings.environment()
        with serving(environment, "--only", "web") as (_, address):
            rows = [[name, *milliseconds(step, count)] for name, step in Auditor(address, cases).steps().items()]
        click.echo(f"\n{table(['Request', 'Median ms', '95th percentile'], rows)}\n")
        rows = [
            [
                f"`{' '.join(arguments)}`",
                *(cost for part in (["--batch", "1"], []) for cost in export_cost([*arguments, *part], environment)),
            ]
            for arguments in map(EXPORTS.__getitem__, exports)
        ]
        click.echo(table(["`export`", f"{CASES_PER_BATCH} cases: seconds", "Peak MB", "All: seconds", "Peak MB"], rows))


if __name__ == "__main__":
    main()

"""Each function has a folder of scans read through one interface, and returns the seconds and the megabytes."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ..costs import Cost
from ..sites import EXAMPLES, STAMPWISE, ScratchSite, scratch_site
from ..visiting import Visitor, create_account, serving

_FILES_AN_UPLOAD = 500


def library(scans: Path) -> list[str]:
    (cost := Cost()).run(
        [sys.executable, "-c", "import stampwise, sys; stampwise.inspect(sys.argv[1])", scans], os.environ
    )
    return cost.cells()


def inspect(scans: Path) -> list[str]:
    (cost := Cost()).run([STAMPWISE, "inspect", "--json", scans], os.environ)
    return cost.cells()


def audit(scans: Path) -> list[str]:
    with _running() as (site, _, cost):
        cost.run([STAMPWISE, "audit", scans], site.environment)
        return cost.cells()


def api(scans: Path) -> list[str]:
    with _running() as (_, visitor, cost):
        batch = _read(visitor, "/api/v1/batches", scans, cost)
        visitor.get(f"/api/v1/cases/{_first_case(visitor, batch)}")
        return cost.cells()


def dashboard(scans: Path) -> list[str]:
    with _running() as (_, visitor, cost):
        batch = _read(visitor, "/upload", scans, cost)
        case = visitor.get(f"/cases/{_first_case(visitor, batch)}").text
        for picture in dict.fromkeys(re.findall(r'src="(/pages/[^"]+)"', case)):
            visitor.get(picture)
            cost.sample()
        return cost.cells()


@contextmanager
def _running() -> Iterator[tuple[ScratchSite, Visitor, Cost]]:
    """`stampwise serve` in a new home, with its models loaded."""
    with scratch_site() as site:
        create_account(site.store)
        with serving(site.environment) as (pid, address):
            _read(visitor := Visitor(address), "/upload", EXAMPLES / "clean", Cost())
            yield site, visitor, Cost(pid)


def _read(visitor: Visitor, route: str, scans: Path, cost: Cost) -> str:
    """Upload them and wait until they are read. Returns the last batch's id."""
    paths, batches = sorted(path for path in scans.rglob("*") if path.is_file()), []
    for start in range(0, len(paths), _FILES_AN_UPLOAD):
        part = paths[start : start + _FILES_AN_UPLOAD]
        files = [("files", (path.relative_to(scans).as_posix(), path.read_bytes())) for path in part]
        batches.append(visitor.post(route, files=files).headers["Location"].rpartition("/")[2])
    for batch in batches:
        while not (progress := visitor.get(f"/api/v1/batches/{batch}").json())["done"]:
            cost.wait()
        if progress["failures"]:
            raise click.ClickException(str(progress["failures"]))
    return batches[-1]


def _first_case(visitor: Visitor, batch: str) -> int:
    return int(visitor.get("/api/v1/cases", batch=batch).json()["items"][0]["id"])


INTERFACES: dict[str, Callable[[Path], list[str]]] = {
    "Library": library,
    "`inspect`": inspect,
    "`audit`": audit,
    "API": api,
    "Dashboard": dashboard,
}

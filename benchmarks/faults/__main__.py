"""Read the same pages twice, once under seeded faults, and compare the results."""

import json
import math
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from sqlalchemy import func, select

from stampwise.store.batches import recent_batches
from stampwise.store.tables import Base, Page, PageState

from ..sites import EXAMPLES, STAMPWISE, ScratchSite, scratch_site, until
from ..tables import table
from .injuries import Victims, can_make_namespace

COUNTED = ("pages", "readings", "cases", "booklets", "booklet_pages", "trips", "findings")
BY_ARRIVAL = {"id", "booklet", "page"}


def _outcome(site: ScratchSite) -> tuple[dict[str, int], Counter[str]]:
    """The numbers of rows, and each case without the ids that follow from the order of arrival."""
    with site.store.snapshot() as session:
        rows = {
            name: session.scalars(select(func.count()).select_from(Base.metadata.tables[name])).one()
            for name in COUNTED
        }
    cases: Counter[str] = Counter()
    for line in subprocess.check_output([STAMPWISE, "export"], env=site.environment).splitlines():
        case = json.loads(line, object_hook=lambda fields: {name: fields[name] for name in fields.keys() - BY_ARRIVAL})
        codes = sorted(finding["code"] for finding in case["findings"])  # their messages name other cases by id
        parts = [case[name] for name in ("name", "state", "holder", "pages", "trips")]
        cases[json.dumps([*parts, codes], sort_keys=True)] += 1
    return rows | {"failed pages": site.pages(Page.state == PageState.FAILED)}, cases


def _read_undisturbed(site: ScratchSite, folders: Sequence[Path]) -> None:
    with site.start(STAMPWISE, "serve", "--only", "dispatcher"), site.start(STAMPWISE, "worker"):
        subprocess.run([STAMPWISE, "audit", *folders], env=site.environment, capture_output=True, check=True)


def _read_under_faults(site: ScratchSite, folders: Sequence[Path], faults: int, chance: random.Random) -> None:
    if not (namespace := can_make_namespace()):
        click.echo("No worker is cut off, since no network namespace can be made here.", err=True)
    with Victims(site, chance, namespace=namespace) as victims:
        kinds = (victims.kinds * faults)[:faults]
        chance.shuffle(kinds)
        met_work = Counter(kind for at, kind in enumerate(kinds) if victims.send_and_hurt(folders[at::faults], kind))
        until(
            lambda: all(batch.done for batch in recent_batches(site.store, limit=3 * faults)),
            pause=0.5,
            seconds=300 + 10 * len(folders),
        )
    rows = ([kind, kinds.count(kind), met_work[kind]] for kind in victims.kinds)
    click.echo(table(["Fault", "Times", "With work in progress"], rows) + "\n")


def _copy_examples(folder: Path, times: int) -> None:
    """Each copy gets other bytes after the image's end, since a file that was sent before is not read again."""
    for number in range(times):
        for path in EXAMPLES.glob("*/*.jpg"):
            copy = folder / f"{number}-{path.parent.name}" / path.name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes() + str(number).encode())


@click.command()
@click.option("--pages", default=2000, help="Rounded up to whole copies of the examples.")
@click.option("--faults", default=100, help="Each gets its share of the passports, so at most one for three pages.")
@click.option("--seed", default=1, help="Decides the order of the faults, their victims and their delays.")
@click.option("--lease", default=10, help="STAMPWISE_LEASE_SECONDS under the faults.")
@click.option("--keep", type=click.Path(path_type=Path), help="Work in this new folder, and leave it with the logs.")
def main(pages: int, faults: int, seed: int, lease: int, keep: Path | None) -> None:
    """The exit status is 1 if anything was lost, doubled or read otherwise."""
    with tempfile.TemporaryDirectory() as temporary:
        scratch = keep.absolute() if keep else Path(temporary)
        _copy_examples(scratch / "scans", math.ceil(pages / len(list(EXAMPLES.glob("*/*.jpg")))))
        folders = sorted((scratch / "scans").iterdir())
        if not 0 < faults <= len(folders):
            raise click.BadParameter(f"must be from 1 to {len(folders)} for so many pages.", param_hint="--faults")
        began = time.monotonic()
        with scratch_site(scratch / "undisturbed", workers=2) as site:
            _read_undisturbed(site, folders)
            calm_seconds = time.monotonic() - began
            calm_rows, calm_cases = _outcome(site)
            calm_repeats = site.pages(Page.attempt > 1)
        began = time.monotonic()
        with scratch_site(scratch / "disturbed", workers=1, lease_seconds=lease) as site:
            _read_under_faults(site, folders, faults, random.Random(seed))
            seconds = time.monotonic() - began
            rows, cases = _outcome(site)
            repeats = site.pages(Page.attempt > 1)
    figures = {name.replace("_", " ").capitalize(): (calm_rows[name], rows[name]) for name in rows} | {
        "Cases with the undisturbed result": (calm_cases.total(), (cases & calm_cases).total()),
        "Pages admitted more than once": (calm_repeats, repeats),
        "Seconds": (round(calm_seconds), round(seconds)),
    }
    cells = ([name, *map("{:,}".format, pair)] for name, pair in figures.items())
    click.echo(table(["", "Undisturbed", "Under faults"], cells))
    sys.exit((rows, cases) != (calm_rows, calm_cases))


if __name__ == "__main__":
    main()

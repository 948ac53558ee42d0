"""Whole synthetic passports, from scans to findings: `python -m benchmarks.passports FOLDER`."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

import click
import cv2
from joblib import Parallel, delayed

import stampwise
from stampwise.findings import Booklet, assess
from stampwise.travel.schengen import AREA
from training.synth import booklets, chance
from training.synth.holders import any_holder, zone_lines

from .itineraries import Passport, invent
from .tables import share, table

_SHARE_ABROAD = 0.4
_OVERSTAY_EVERY = 4
_EXPIRES = date(2025, 12, 31)


def _render(name: str, passport: Passport, folder: Path) -> None:
    chance.seed(name)  # training's seeds all begin with "training"
    holder = replace(any_holder(), country="UTO", born=date(1980, 5, 17), expires=_EXPIRES)
    crossings = [
        booklets.Crossing(stamp.date, stamp.direction, stamp.country)
        for stamp in passport.stamps
        if stamp.date and stamp.direction and stamp.country
    ]
    draft = folder.with_name(f"{folder.name}.draft")  # or an interrupted run would leave half a passport to the next
    booklets.Booklet(holder, care=chance.uniform(0, 1)).save(zone_lines(holder), crossings, draft)
    draft.rename(folder)


def _measure(name: str, folder: Path, *, overstay: bool) -> Counter[str]:
    cv2.setNumThreads(1)
    passport = invent(random.Random(name), _SHARE_ABROAD, overstay=overstay)
    if not folder.exists():
        _render(name, passport, folder)
    reports = stampwise.inspect(folder)
    result = assess([Booklet(dict(enumerate(reports)))])
    trips = Counter((trip.entered, trip.left) for trip in result.trips if trip.area == AREA)
    counts = Counter(trips=len(passport.stays), right=(trips & Counter(passport.stays)).total())
    read = Counter((stamp.country, stamp.direction, stamp.date) for report in reports for stamp in report.stamps)
    for stamp in passport.stamps:
        kind = "foreign" if stamp.category == "foreign" else "schengen"
        counts.update({kind: 1, f"{kind} read": read[stamp.country, stamp.direction, stamp.date] > 0})
    if overstay:
        codes = {finding.code for finding in result.findings}
        counts.update(planted=1, proved="overstay" in codes, shown=bool(codes & {"overstay", "possible-overstay"}))
    else:
        counts.update(["honest", result.state])
    return counts


@click.command()
@click.argument("folder", type=Path)
@click.option("--passports", default=200)
@click.option("--seed", default="benchmark", help="Choose thresholds on another one.")
@click.option("--jobs", default=-1)
def main(folder: Path, passports: int, seed: str, jobs: int) -> None:
    """Render the passports into FOLDER, unless they are there already, and read them."""
    names = [f"{seed}-{number}" for number in range(passports)]
    work = (delayed(_measure)(name, folder / name, overstay=i % _OVERSTAY_EVERY == 0) for i, name in enumerate(names))
    counts: Counter[str] = sum(Parallel(jobs)(work), Counter())
    rows = {
        "Schengen trips exactly right": ("right", "trips"),
        "Planted overstays found": ("proved", "planted"),
        "Found, or shown as possible": ("shown", "planted"),
        "Honest passports flagged": ("flagged", "honest"),
        "Honest passports clear": ("clear", "honest"),
        "Schengen stamps: country, direction and date right": ("schengen read", "schengen"),
        "Other stamps: the same": ("foreign read", "foreign"),
    }
    click.echo(table(["", "Share"], ([name, share(counts[hits], counts[of])] for name, (hits, of) in rows.items())))


if __name__ == "__main__":
    main()

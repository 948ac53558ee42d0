"""The ink check by the passport, on synthetic ones: `python -m benchmarks.reprints`."""

import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import click
import cv2
from joblib import Parallel, delayed

from stampwise import stages
from stampwise.geometry import Image
from stampwise.readings import Stamp
from training.synth import chance
from training.synth.booklets import DPI, STAMPS_A_SPREAD, Booklet, Crossing
from training.synth.holders import any_holder
from training.synth.wear import jpeg

from .clones import Index
from .impressions import Sample
from .itineraries import MEMBERS, OTHERS
from .tables import share, table

_STAMPS = 40


def _crossing() -> Crossing:
    day = datetime.date(2016, 1, 1) + datetime.timedelta(chance.whole(0, 3000))
    return Crossing(day, chance.pick(["entry", "exit"]), chance.pick(chance.pick([MEMBERS, OTHERS])))


def _verdicts(page: Image, passport: Index) -> Iterator[str]:
    """The stamps are found as in the chain. Their words are not read, so any two may be compared as clones."""
    page = jpeg(page, chance.whole(80, 95), full_colour=chance.chance(0.5))
    found = tuple(Stamp(region.box) for region in stages.segment(page).stamps)
    for each in stages.verify_stamps(page, found):
        cloned = passport.has_clone(Sample(page, each, DPI), keep=True)
        yield "clone" if cloned else "photocopied" if each.photocopied else each.authenticity


def _measure(name: str) -> Counter[str]:
    """An honest passport, and one more spread of it on which a stamp is reprinted."""
    cv2.setNumThreads(1)
    chance.seed(name)
    booklet, crossings = Booklet(any_holder(), care=chance.uniform(0, 1)), [_crossing() for _ in range(_STAMPS)]
    spreads = [crossings[start : start + STAMPS_A_SPREAD] for start in range(0, _STAMPS, STAMPS_A_SPREAD)]
    index = Index(one_case=True)
    counts = Counter(verdict for spread in spreads for verdict in _verdicts(booklet.spread(4, spread), index))
    forged = booklet.spread(4, [replace(_crossing(), reprinted=True), *spreads[0][1:]])
    caught = "copy" in _verdicts(forged, Index())
    if counts["copy"] or counts["clone"]:
        click.echo(f"{name}: {dict(counts)}", err=True)
    outcomes = {"accused": counts["copy"] + counts["clone"], "remarked": counts["photocopied"], "caught": caught}
    return counts + Counter(stamps=counts.total(), **{name: int(bool(value)) for name, value in outcomes.items()})


@click.command()
@click.option("--passports", default=200)
@click.option("--seed", default="benchmark", help="Choose thresholds on another one.")
@click.option("--jobs", default=-1)
def main(passports: int, seed: str, jobs: int) -> None:
    work = (delayed(_measure)(f"reprints {seed} {number}") for number in range(passports))
    counts: Counter[str] = sum(Parallel(jobs)(work), Counter())
    rows = [
        ("Honest passports with a `copy` or a clone", share(counts["accused"], passports)),
        ("Honest passports with a page taken for a photocopy", share(counts["remarked"], passports)),
        ("Their stamps called `ink`", share(counts["ink"], counts["stamps"])),
        ("Passports with one reprint that get a `copy`", share(counts["caught"], passports)),
    ]
    click.echo(table(["", "Share"], rows))


if __name__ == "__main__":
    main()

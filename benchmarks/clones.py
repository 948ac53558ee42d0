"""Clones among true impressions: `python -m benchmarks.clones [FOLDER...]`."""

import datetime
import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import cv2

from stampwise.authenticity.clones import clone_evidence
from stampwise.authenticity.fingerprints import MOST_HOLDERS, fingerprint_of, keys_of, likeliest, suspects
from training.synth import chance
from training.synth.ink import set_date
from training.synth.plate import resized

from .impressions import Sample, any_die, inked, pasted, real_designs, scanned_again, stamped, visa_page
from .tables import share, table

_DAY = datetime.date(2020, 1, 1)
_STAMPS_A_PASSPORT = 40


def _are_clones(one: Sample, other: Sample) -> bool:
    return bool((agreement := clone_evidence(one.page, one.stamp, other.page, other.stamp)) and agreement.apart)


class Index:
    """The store's search, in memory. Within `one_case`, every stamp is a candidate."""

    def __init__(self, *, one_case: bool = False) -> None:
        self._one_case = one_case
        self._stamps: list[Sample] = []
        self._holders: dict[int, list[int]] = defaultdict(list)
        self.pages_compared = 0

    def has_clone(self, sample: Sample, *, keep: bool = False) -> bool:
        if not (fingerprint := fingerprint_of(sample.page, sample.stamp)):
            return False
        keys = keys_of(fingerprint, sample.stamp.date)
        indexed = likeliest([(key, at) for key in keys for at in self._holders[key]])
        found = self._stamps if self._one_case else [self._stamps[place] for place in indexed]
        sample = replace(sample, stamp=replace(sample.stamp, fingerprint=fingerprint))
        others = [found[place] for place in suspects(sample.stamp, [each.stamp for each in found])]
        self.pages_compared += len(others)
        if keep:
            for key in keys:
                self._holders[key] += [len(self._stamps)] * (len(self._holders[key]) < MOST_HOLDERS)
            self._stamps.append(sample)
        return any(_are_clones(sample, other) for other in others)


def _dated(sample: Sample) -> Sample:
    return replace(sample, stamp=replace(sample.stamp, date=_DAY))


def _synthetic(dies: int, impressions: int, forged: int) -> Counter[str]:
    """All are of one day, so each die's impressions differ in nothing but their ink."""
    index, counts, originals = Index(), Counter[str](), []
    for _ in range(dies):
        die = any_die()
        date = set_date(die)[0]
        originals += [_dated(stamped(die, inked(die, date))) for _ in range(impressions)]
    chance.arrays().shuffle(originals)
    accused = [index.has_clone(sample, keep=True) for sample in originals]
    passports = [accused[start : start + _STAMPS_A_PASSPORT] for start in range(0, len(accused), _STAMPS_A_PASSPORT)]
    counts.update(true=len(accused), accused=sum(accused), compared=index.pages_compared)
    counts.update(passports=len(passports), flagged=sum(map(any, passports)))
    for sample in originals[:forged]:
        page = resized(visa_page(500), *sample.page.shape[1::-1])
        counts.update(forged=1, found=index.has_clone(_dated(pasted(sample, page))))
        counts.update(rescans=1, mistaken=index.has_clone(_dated(scanned_again(sample))))
    return counts


def _real(groups: Sequence[list[Sample]]) -> Counter[str]:
    """Every two impressions of a design are also compared on their pages, whatever the index says."""
    index, counts, samples = Index(), Counter[str](), [sample for group in groups for sample in group]
    for sample in samples:
        counts.update(true=1, accused=index.has_clone(sample, keep=True))
    counts.update(compared=index.pages_compared)
    for one, other in (pair for group in groups for pair in itertools.combinations(group, 2)):
        counts.update(pairs=1, confused=_are_clones(one, other))
    for sample in samples:
        others = [each.page for each in samples if each.page is not sample.page and each.dpi == sample.dpi]
        page = chance.pick(others or [each.page for each in samples if each.page is not sample.page])
        counts.update(forged=1, found=index.has_clone(pasted(sample, page)))
        counts.update(rescans=1, mistaken=index.has_clone(scanned_again(sample)))
    return counts


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--dies", default=20, help="Synthetic ones, without FOLDERS.")
@click.option("--impressions", default=40, help="Of each die. Each takes up to 3 MB of memory.")
@click.option("--forged", default=200, help="How many of those are cloned, and scanned again.")
def main(folders: tuple[Path, ...], dies: int, impressions: int, forged: int) -> None:
    """FOLDERS hold labelled pages."""
    cv2.setNumThreads(1)
    chance.seed("benchmark of clones")
    counts = _real(list(real_designs(folders).values())) if folders else _synthetic(dies, impressions, forged)
    rows = {
        "Clones found": ("found", "forged"),
        "True impressions called clones": ("accused", "true"),
        "Pairs of one design called clones, without the index": ("confused", "pairs"),
        "Honest passports of 40 stamps flagged": ("flagged", "passports"),
        "Second scans called clones": ("mistaken", "rescans"),
        "Comparisons of pages, for the true impressions": ("compared", "true"),
    }
    shown = ([name, share(counts[hits], counts[of])] for name, (hits, of) in rows.items() if counts[of])
    click.echo(table(["", "Share"], shown))


if __name__ == "__main__":
    main()

"""True impressions and imitations against references: `python -m benchmarks.references [FOLDER...]`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import click
import cv2
from joblib import Parallel, delayed

from stampwise.authenticity.parts import parts_of
from stampwise.authenticity.references import Reference, fit
from training.synth import chance
from training.synth.die import Die
from training.synth.foreign import foreign_die
from training.synth.schengen import schengen_die

from .impressions import Sample, any_die, inked, real_designs, redrawn, rescaled, stamped
from .tables import share, table

_DRAWING_ERROR = 0.015
_RESCALING = 0.05
_VERDICTS = "matches", "differs", "unclear"
_STAMPS_A_PASSPORT = 40
_DIES: dict[str, Callable[[], Die]] = {"any": any_die, "foreign": foreign_die, "schengen": schengen_die}


def synthetic_designs(count: int, impressions: int, dies: Callable[[], Die] = any_die) -> Iterator[list[Sample]]:
    """Each impression comes from another officer's die, on another day."""
    for die in islice((die for die in iter(dies, None) if die.date_slot), count):
        yield [stamped(each, inked(each)) for each in (die, *(die.reissued() for _ in range(impressions)))]


def _reference(sample: Sample) -> Reference:
    """With the lines that the dashboard suggests as varying."""
    varying = [part.outline for part in parts_of(sample.page, sample.stamp) if part.varies]
    return Reference.of(sample.page, sample.stamp, varying, sample.dpi)


def verdicts(designs: Iterable[list[Sample]], *, forge: bool) -> dict[str, list[str]]:
    """By kind of stamp. A design's first usable impression is its reference."""
    found: dict[str, list[str]] = defaultdict(list)
    stranger = None
    for samples in designs:
        references = ((sample, _reference(sample)) for sample in samples)
        example, reference = next((pair for pair in references if pair[1].is_usable), (None, None))
        if reference is None:
            click.echo(f"A design of {len(samples)} impressions has none that can be a reference.")
            continue
        for sample in (sample for sample in samples if sample is not example):
            tried = {"True impressions": sample}
            if forge:
                tried["Redrawn"] = redrawn(sample, _DRAWING_ERROR)
                size = 1 + chance.pick([-1, 1]) * _RESCALING
                tried |= {"Rescaled by 5%": rescaled(sample, size)} if sample.dpi else {}
                tried |= {"Of another design": stranger} if stranger else {}
            for kind, each in tried.items():
                found[kind].append(fit(reference, each.page, each.stamp, each.dpi).comparison.verdict)
        stranger = example
    return found


def _is_flagged(seed: str) -> bool:
    """An honest passport in which every stamp has a reference, and ten stamps share one."""
    cv2.setNumThreads(1)
    chance.seed(seed)
    return "differs" in verdicts(synthetic_designs(_STAMPS_A_PASSPORT // 10, 10), forge=False)["True impressions"]


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--designs", default=100, help="Synthetic ones, without FOLDERS.")
@click.option("--dies", type=click.Choice(list(_DIES)), default="any", help="Of the synthetic designs.")
@click.option("--passports", default=0, help="Instead, count the honest synthetic passports that would be flagged.")
def main(folders: tuple[Path, ...], designs: int, dies: str, passports: int) -> None:
    """FOLDERS hold labelled pages, whose `dpi` is taken as known."""
    cv2.setNumThreads(1)
    chance.seed("references")
    if passports:
        flagged = Parallel(-1)(delayed(_is_flagged)(f"references {number}") for number in range(passports))
        click.echo(table(["", "Share"], [["Honest passports flagged", share(sum(flagged), passports)]]))
        return
    groups = (group for group in real_designs(folders).values() if len(group) > 1)
    found = verdicts(groups if folders else synthetic_designs(designs, 2, _DIES[dies]), forge=True)
    rows = ([kind, *(share(Counter(given)[name], len(given)) for name in _VERDICTS)] for kind, given in found.items())
    click.echo(table(["Stamps", *map(str.capitalize, _VERDICTS)], rows))


if __name__ == "__main__":
    main()

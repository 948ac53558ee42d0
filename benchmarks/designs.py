"""Teach one impression of every design at once, and recognise the rest: `python -m benchmarks.designs FOLDER...`."""

import random
from collections import Counter
from pathlib import Path

import click

from stampwise.stamps.designs import Design, recognise

from .impressions import real_designs
from .tables import share, table

_ROUNDS = 10


def signatures(folders: tuple[Path, ...]) -> dict[str, list[bytes]]:
    """Of the stamps that are found, by their label's `design`."""
    found = {
        design: [each.stamp.signature for each in samples if each.stamp.signature]
        for design, samples in real_designs(folders).items()
    }
    return {design: group for design, group in found.items() if group}


def outcomes(groups: dict[str, list[bytes]]) -> Counter[str]:
    """Each round draws other examples. A stamp is also tried with its own design left untaught."""
    chance, counts = random.Random(0), Counter[str]()
    for _ in range(_ROUNDS):
        designs = [Design(chance.choice(group), name, None, 0) for name, group in groups.items()]
        for own, group in zip(designs, groups.values(), strict=True):
            for signature in (signature for signature in group if signature is not own.signature):
                given, forced = (
                    recognise(signature, designs),
                    recognise(signature, [d for d in designs if d is not own]),
                )
                counts.update(tried=1, right=given is own, wrong=given not in (own, None), forced=forced is not None)
    return counts


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    """FOLDERS hold labelled pages."""
    groups = signatures(folders)
    counts = outcomes(groups)
    click.echo(f"{len(groups)} designs, {sum(map(len, groups.values()))} impressions, {_ROUNDS} rounds")
    names = {"right": "Recognised", "wrong": "Given a wrong design", "forced": "Given one while its own is untaught"}
    click.echo(table(list(names.values()), [[share(counts[key], counts["tried"]) for key in names]]))


if __name__ == "__main__":
    main()

"""Fuzzes the targets one after another, and prints their table."""

import re
import subprocess
import sys

import click

from ..sites import ROOT
from ..tables import table
from .targets import TARGETS

FOLDER = ROOT / "runs/fuzz"
MEMORY_MB = 2048
SECONDS_AN_INPUT = 10


def _fuzz(target: str, seconds: int) -> tuple[int, bool]:
    """How many inputs were tried, and whether the last of them failed."""
    (corpus := FOLDER / target).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(TARGETS[target][1]):
        (corpus / f"seed-{number}").write_bytes(seed)
    limits = {"max_total_time": seconds, "timeout": SECONDS_AN_INPUT, "rss_limit_mb": MEMORY_MB}
    options = limits | {"artifact_prefix": f"{corpus}-", "print_final_stats": 1}
    arguments = [target, str(corpus), *(f"-{name}={value}" for name, value in options.items())]
    with (log := corpus.with_suffix(".log")).open("wb") as file:
        done = subprocess.run([sys.executable, "-m", f"{__package__}.engine", *arguments], stdout=file, stderr=file)
    if not (tried := re.search(rb"stat::number_of_executed_units: (\d+)", log.read_bytes())):
        raise click.ClickException(f"The fuzzer did not run to an end. {log} says why.")
    if done.returncode:
        click.echo(f"An input made {target} fail. {log} names it.", err=True)
    return int(tried[1]), done.returncode != 0


@click.command()
@click.argument("targets", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=120, type=click.IntRange(1), help="For each target.")
def main(targets: tuple[str, ...], seconds: int) -> None:
    """Fuzz those named, or all, going on from the inputs that earlier runs found. The exit status is 1 if one fails."""
    results = {target: _fuzz(target, seconds) for target in targets or TARGETS}
    rows = ([f"`{target}`", f"{tried:,}", int(failed)] for target, (tried, failed) in results.items())
    click.echo(table(["Target", "Inputs", "Crashes, hangs or wrong refusals"], rows))
    sys.exit(any(failed for _, failed in results.values()))


if __name__ == "__main__":
    main()

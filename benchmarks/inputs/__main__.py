"""Prints two tables of docs/benchmarks.md: the seconds, and the megabytes."""

import re
import tempfile
from pathlib import Path

import click

from ..tables import table
from .interfaces import INTERFACES
from .shapes import SHAPES


@click.command()
@click.option("--inputs", default="", help="Only those whose names match this pattern.")
@click.option("--interfaces", default="", help="Likewise.")
def main(inputs: str, interfaces: str) -> None:
    chosen = {name: read for name, read in INTERFACES.items() if re.search(interfaces, name)}
    results = {}
    for name in filter(re.compile(inputs).search, SHAPES):
        with tempfile.TemporaryDirectory() as folder:
            SHAPES[name](Path(folder))
            results[name] = [read(Path(folder)) for read in chosen.values()]
        click.echo(f"{name}: {results[name]}", err=True)
    for index, measure in enumerate(("Seconds", "Peak MB")):
        rows = ([name, *(cells[index] for cells in row)] for name, row in results.items())
        click.echo(table([measure, *chosen], rows) + "\n")


if __name__ == "__main__":
    main()

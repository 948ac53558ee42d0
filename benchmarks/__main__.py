"""Runs the benchmarks one after another, and writes their tables into docs/benchmarks.md: `python -m benchmarks`."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from string import Template

import click

from .page import commands, with_tables
from .sites import ROOT

PAGE = ROOT / "docs/benchmarks.md"
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("pattern", default="")
@click.option("--corpus", type=FOLDER, help="Holds the labelled folders mrz, stamps, documents, copies and faces.")
@click.option("--training", type=FOLDER, help="Holds the labelled folders documents and stamps.")
@click.option("--models", type=FOLDER, help="A folder of face models.")
def main(pattern: str, **folders: Path | None) -> None:
    """Run those whose commands match PATTERN, or all. One that needs a folder that is not given is left out."""
    given = {name.upper(): shlex.quote(str(folder)) for name, folder in folders.items() if folder}
    failed = []
    for command in filter(re.compile(pattern).search, commands(PAGE.read_text(encoding="utf-8"))):
        if lacking := set(Template(command).get_identifiers()) - set(given):
            click.echo(f"Left out, for want of --{min(lacking).lower()}: {command}", err=True)
            continue
        click.echo(command, err=True)
        arguments = shlex.split(Template(command).substitute(given))
        done = subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True)
        click.echo(done.stdout)
        if done.returncode:
            failed.append(command)
        else:
            PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), command, done.stdout), encoding="utf-8")
    if failed:
        raise click.ClickException(f"These failed, and their tables are unchanged: {'; '.join(failed)}")


if __name__ == "__main__":
    main()

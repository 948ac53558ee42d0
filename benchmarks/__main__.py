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

FILE = click.Path(exists=True, dir_okay=False, writable=True, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def _run(command: str, folders: dict[str, str], page: Path) -> None:
    arguments = shlex.split(Template(command).substitute(folders))
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    click.echo(done.stdout)
    done.check_returncode()
    # Read anew, since the page may have been edited during the hours of a run.
    page.write_text(with_tables(page.read_text(encoding="utf-8"), command, done.stdout), encoding="utf-8")


@click.command()
@click.argument("pattern", default="")
@click.option("--corpus", type=FOLDER, help="Holds the labelled folders mrz, stamps, documents, copies and faces.")
@click.option("--training", type=FOLDER, help="Holds the labelled folders documents and stamps.")
@click.option("--models", type=FOLDER, help="A folder of face models.")
@click.option("--page", type=FILE, default=ROOT / "docs/benchmarks.md", help="Such as a copy, for a trial.")
def main(pattern: str, page: Path, **folders: Path | None) -> None:
    """Run those whose commands match PATTERN, or all. One that needs a folder that is not given is left out."""
    given = {name.upper(): shlex.quote(str(folder)) for name, folder in folders.items() if folder}
    if not (chosen := list(filter(re.compile(pattern).search, commands(page.read_text(encoding="utf-8"))))):
        raise click.UsageError(f"No command on the page matches {pattern}.")
    failed = []
    for command in chosen:
        if lacking := set(Template(command).get_identifiers()) - set(given):
            click.echo(f"Left out, for want of --{min(lacking).lower()}: {command}", err=True)
            continue
        click.echo(command, err=True)
        try:
            _run(command, given, page)
        except (subprocess.CalledProcessError, ValueError) as error:
            click.echo(error, err=True)
            failed.append(command)
    if failed:
        raise click.ClickException(f"These failed, and their tables are unchanged: {'; '.join(failed)}")


if __name__ == "__main__":
    main()

"""The commands for watchlists and portraits."""

import sys
from pathlib import Path
from typing import Literal

import click

from .parameters import EXISTING_FOLDER

group = click.Group()


@group.group()
def watchlist() -> None:
    """Import, list and remove the lists that holders are screened against."""


@watchlist.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="The list's name. A list of that name is replaced.  [default: the file's name]")
@click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first", "year-first"]),
    help="How a date such as 03/04/1980 is meant.  [default: as the column's other dates show]",
)
def watchlist_import(
    file: Path, name: str | None, dates: Literal["day-first", "month-first", "year-first"] | None
) -> None:
    """Import a list, and screen the stored cases against it.

    FILE is a CSV or xlsx file with columns such as surname, given names, birth date, document number, issuer and
    reason, or OpenSanctions' targets.simple.csv.
    """
    from ..screening import import_watchlist

    sys.exit(import_watchlist(file, name=name, order=dates))


@watchlist.command("list")
def watchlist_list() -> None:
    """Print each list's name, edition, size and number of matching cases."""
    from ..screening import print_watchlists

    print_watchlists()


@watchlist.command("remove")
@click.argument("name")
def watchlist_remove(name: str) -> None:
    """Remove a list and its findings."""
    from ..screening import remove_watchlist

    remove_watchlist(name)


@group.group()
def portraits() -> None:
    """Turn the comparison of portraits on or off. It stores biometric data, and is off at first."""


@portraits.command("on")
@click.option(
    "--models",
    metavar="DIR",
    type=EXISTING_FOLDER,
    help="A folder of face models.  [default: YuNet and SFace, from the Hugging Face hub]",
)
def portraits_on(models: Path | None) -> None:
    """Make a template of every stored portrait and watchlist photo, and of all that follow."""
    from ..screening import turn_on_portraits

    turn_on_portraits(models)


@portraits.command("off")
def portraits_off() -> None:
    """Delete every face template, and the findings that came from them."""
    from ..screening import turn_off_portraits

    turn_off_portraits()


@portraits.command("status")
def portraits_status() -> None:
    """Say whether portraits are compared, and how many are stored."""
    from ..screening import print_portraits

    print_portraits()

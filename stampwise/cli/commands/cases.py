"""The commands that print stored cases, or erase them."""

import sys
from pathlib import Path
from typing import Any

import click

from .parameters import batch_option, case_option, cases_argument

group = click.Group()


@group.command()
@click.option(
    "--format", type=click.Choice(["jsonl", "csv", "xlsx"]), help="[default: by the suffix of --output, or else jsonl]"
)
@click.option(
    "--table",
    type=click.Choice(["cases", "stamps", "trips", "findings"]),
    help="What each row is.  [default: cases, and in xlsx a sheet for each]",
)
@case_option
@batch_option
@click.option(
    "--output",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True),
    default="-",
    help="Write to this file instead of standard output.",
)
def export(**options: Any) -> None:
    """Print cases, or their stamps, trips or findings.

    In JSON Lines, a case's line holds all of these.
    """
    from ..export import export_file

    export_file(**options)


@group.command()
@cases_argument
@click.option(
    "--home",
    metavar="COUNTRY",
    help="A country's name or three-letter code, or Schengen.  [default: the case's home area]",
)
@click.option("--from", "first", metavar="DATE", help="The period's first day.  [default: the first stamp's]")
@click.option("--to", "last", metavar="DATE", help="The period's last day.  [default: the last stamp's]")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write a .csv, .xlsx or .jsonl file instead of printing a table.",
)
def trips(**options: Any) -> None:
    """List a holder's stays in a country and absences from it.

    CASE is a case's number: give each of the holder's cases. Days are counted both with and without the travel days.
    A DATE is a day, a month or a year, such as 2019-03-14, "14 March 2019" or 2019.
    """
    from ..trips import list_trips

    list_trips(**options)


@group.command()
@cases_argument
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(case_ids: tuple[int, ...], yes: bool) -> None:
    """Erase cases with their files and all personal data, for good.

    CASE is a case's number. A file that another case uses stays, and the trail keeps the fact of the erasure.
    """
    from ..erase import erase_cases

    sys.exit(erase_cases(case_ids, ask=not yes))

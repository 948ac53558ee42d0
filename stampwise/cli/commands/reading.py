"""The commands that read pages."""

import sys
from pathlib import Path
from typing import Literal

import click

from .parameters import FOLDER, batch_option, case_option

group = click.Group()


@group.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON a page.")
@click.option("--only", type=click.Choice(["mrz", "stamps"]), help="Read only this. Stamps include their authenticity.")
@click.option(
    "--masks",
    metavar="DIR",
    type=FOLDER,
    help="Write each page's stamp ink, white on black, to DIR/<file stem>-<page>.png.",
)
@click.option(
    "--crops",
    metavar="DIR",
    type=FOLDER,
    help="Write each stamp upright, and its own ink, to DIR/<file stem>-<page>-stamp<N>.png and ...-ink.png.",
)
@click.option(
    "--jobs", metavar="N", type=click.IntRange(1, 1024), help="Pages to read at once.  [default: one for each core]"
)
def inspect(
    files: tuple[str, ...],
    as_json: bool,
    only: Literal["mrz", "stamps"] | None,
    masks: Path | None,
    crops: Path | None,
    jobs: int | None,
) -> None:
    """Read pages and print what is on them.

    A FILE is an image, a PDF, a ZIP or a folder. Needs no server and stores nothing.
    """
    if (masks or crops) and only == "mrz":
        raise click.UsageError(f"{'--masks' if masks else '--crops'} needs the stamps, which --only mrz leaves out.")
    from ..inspect import print_reports

    sys.exit(print_reports(files, as_json=as_json, only=only, masks=masks, crops=crops, jobs=jobs))


@group.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--no-wait", is_flag=True, help="Only store the pages and queue them.")
@click.option("--watch", is_flag=True, help="Keep taking new files from these folders, until stopped.")
def audit(paths: tuple[str, ...], no_wait: bool, watch: bool) -> None:
    """Store passports as cases, read them and print a summary.

    A PATH is an image, a PDF, a ZIP or a folder. Give each passport a folder or a multi-page file of its own, or scan
    each data page ahead of its passport's other pages. Sending the same files again makes no second case.
    """
    if watch:
        from ..watch import watch_folders

        watch_folders(paths, wait=not no_wait)
    else:
        from ..audit import audit_paths

        sys.exit(audit_paths(paths, wait=not no_wait))


@group.command()
@case_option
@batch_option
@click.option("--all", "everything", is_flag=True, help="Also the pages that the installed models have read.")
@click.option("--no-wait", is_flag=True, help="Only queue the pages.")
def reprocess(case_id: int | None, batch_id: int | None, everything: bool, no_wait: bool) -> None:
    """Read stored pages again that other models have read.

    Their cases are assessed again, and corrections and decisions stay. New pages go first.
    """
    from ..reprocess import reprocess_pages

    sys.exit(reprocess_pages(case_id=case_id, batch_id=batch_id, everything=everything, wait=not no_wait))


@group.command()
@click.option("--reset", is_flag=True, help="Go back to the shipped check.")
def calibrate(reset: bool) -> None:
    """Fit the check of ink or copy to your scanner, from stamps that auditors confirmed.

    It prints cross-validated rates, and adopts the fitted check only if they are better.
    """
    from ..calibrate import calibrate_site

    calibrate_site(reset=reset)

"""The `stampwise` command. Each subcommand imports its code when it runs, so that the others start quickly."""

import logging
import os
import signal
import sys
import warnings
from pathlib import Path
from typing import Any, Literal

import click

from .errors import INTERRUPTED

LARGEST_ID = 2**63 - 1


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would complain when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(0)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stampwise")
def main() -> None:
    """Audit scanned passports in bulk: border stamps, machine-readable zones and travel history.

    Settings are STAMPWISE_* environment variables. The exit status is 0 when the work is done, whatever was found; 1
    when some input could not be read and the rest was done; 2 for wrong usage or settings.
    """
    logging.basicConfig(format="%(message)s")
    warnings.filterwarnings("ignore", module="PIL")  # what matters of a damaged file is said with its name
    # Both stop a command in good order, even where a script that starts it in the background has it ignore SIGINT.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)


@main.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON a page.")
@click.option("--only", type=click.Choice(["mrz", "stamps"]), help="Read only this. Stamps include their authenticity.")
@click.option(
    "--masks",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each page's stamp ink, white on black, to DIR/<file stem>-<page>.png.",
)
@click.option(
    "--crops",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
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
    from .inspect import print_reports

    sys.exit(
        print_reports(files, as_json=as_json, only=only, masks=masks, crops=crops, jobs=jobs or os.cpu_count() or 1)
    )


@main.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--no-wait", is_flag=True, help="Only store the pages and queue them.")
@click.option("--watch", is_flag=True, help="Keep taking new files from these folders, until stopped.")
def audit(paths: tuple[str, ...], no_wait: bool, watch: bool) -> None:
    """Store passports as cases, read them and print a summary.

    A PATH is an image, a PDF, a ZIP or a folder. Give each passport a folder or a multi-page file of its own, or scan
    each data page ahead of its passport's other pages. Sending the same files again makes no second case.
    """
    if watch:
        from .watch import watch_folders

        watch_folders(paths, wait=not no_wait)
    else:
        from .audit import audit_paths

        sys.exit(audit_paths(paths, wait=not no_wait))


@main.command()
@click.option("--case", "case_id", metavar="ID", type=click.IntRange(0, LARGEST_ID), help="Only this case.")
@click.option("--batch", "batch_id", metavar="ID", type=click.IntRange(0, LARGEST_ID), help="Only this batch's cases.")
@click.option("--all", "everything", is_flag=True, help="Also the pages that the installed models have read.")
@click.option("--no-wait", is_flag=True, help="Only queue the pages.")
def reprocess(case_id: int | None, batch_id: int | None, everything: bool, no_wait: bool) -> None:
    """Read stored pages again that other models have read.

    Their cases are assessed again, and corrections and decisions stay. New pages go first.
    """
    from .reprocess import reprocess_pages

    sys.exit(reprocess_pages(case_id=case_id, batch_id=batch_id, everything=everything, wait=not no_wait))


@main.command()
@click.option("--reset", is_flag=True, help="Go back to the shipped check.")
def calibrate(reset: bool) -> None:
    """Fit the check of ink or copy to your scanner, from stamps that auditors confirmed.

    It prints cross-validated rates, and adopts the fitted check only if they are better.
    """
    from .calibrate import calibrate_site

    calibrate_site(reset=reset)


@main.command()
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65_535),
    help="The dashboard's port; 0 picks a free one.  [default: STAMPWISE_PORT or 8000]",
)
@click.option("--only", type=click.Choice(["web", "dispatcher"]), help="Run only this part.")
def serve(port: int | None, only: Literal["web", "dispatcher"] | None) -> None:
    """Run the dashboard, the dispatcher and workers until stopped.

    Until there is an account, it prints a one-time link that creates the administrator.
    """
    from .serve import serve_parts

    serve_parts([only] if only else ["web", "dispatcher", "worker"], port=port)


@main.command()
def worker() -> None:
    """Read queued pages until stopped, in STAMPWISE_WORKERS processes."""
    from .serve import serve_parts

    serve_parts(["worker"])


@main.command()
@click.option(
    "--format", type=click.Choice(["jsonl", "csv", "xlsx"]), help="[default: by the suffix of --output, or else jsonl]"
)
@click.option(
    "--table",
    type=click.Choice(["cases", "stamps", "trips", "findings"]),
    help="What each row is.  [default: cases, and in xlsx a sheet for each]",
)
@click.option("--case", "case_id", metavar="ID", type=click.IntRange(0, LARGEST_ID), help="Only this case.")
@click.option("--batch", "batch_id", metavar="ID", type=click.IntRange(0, LARGEST_ID), help="Only this batch's cases.")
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
    from .export import export_file

    export_file(**options)


@main.command()
@click.argument("case_id", metavar="CASE", type=click.IntRange(0, LARGEST_ID))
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
def trips(case_id: int, home: str | None, first: str | None, last: str | None, output: Path | None) -> None:
    """List a holder's stays in a country and absences from it.

    CASE is the case's number. Days are counted both with and without the travel days. A DATE is a day, a month or a
    year, such as 2019-03-14, "14 March 2019" or 2019.
    """
    from .trips import list_trips

    list_trips(case_id, home=home, first=first, last=last, output=output)


@main.command()
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@click.option(
    "--check",
    type=click.Choice(["dispatcher", "worker"]),
    help="Only say whether one runs on this machine, and exit with 1 if not.",
)
def status(as_json: bool, check: Literal["dispatcher", "worker"] | None) -> None:
    """Print the backlog, the rate, the workers and the failures."""
    if as_json and check:
        raise click.UsageError("--check answers by its exit status, and takes no --json.")
    from .status import check_part, print_status

    if check:
        sys.exit(check_part(check))
    print_status(as_json=as_json)


@main.command()
@click.option("--deep", is_flag=True, help="Also read every original, and compare it with its checksum.")
def doctor(deep: bool) -> None:
    """Check the settings, the models, the servers and the originals.

    The exit status is 1 if it finds a fault.
    """
    from .doctor import examine

    sys.exit(examine(deep=deep))


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def backup(folder: Path) -> None:
    """Copy the database and the originals to a folder, while work goes on.

    An earlier backup in FOLDER is brought up to date: only new originals are copied, and erased ones are removed.
    """
    from .backup import back_up_to

    sys.exit(back_up_to(folder))


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def restore(folder: Path) -> None:
    """Fill a new home, or an empty database, from a backup."""
    from .backup import restore_from

    sys.exit(restore_from(folder))


@main.command()
def migrate() -> None:
    """Create or upgrade the tables, as every other command does first."""
    from .status import migrate_database

    migrate_database()


@main.group()
def account() -> None:
    """List the dashboard's accounts, or let a locked-out user back in."""


@account.command("list")
def account_list() -> None:
    """Print each account's name, role and state."""
    from .accounts import print_accounts

    print_accounts()


@account.command("reset")
@click.argument("name")
def account_reset(name: str) -> None:
    """Print a one-time link with which NAME chooses a new password.

    The old password, the sessions and the API tokens end at once. A disabled account is enabled.
    """
    from .accounts import reset_account

    reset_account(name)


@main.command()
@click.argument("case_ids", metavar="CASE...", nargs=-1, required=True, type=click.IntRange(0, LARGEST_ID))
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(case_ids: tuple[int, ...], yes: bool) -> None:
    """Erase cases with their files and all personal data, for good.

    CASE is a case's number. A file that another case uses stays, and the trail keeps the fact of the erasure.
    """
    from .erase import erase_cases

    sys.exit(erase_cases(case_ids, ask=not yes))


@main.group()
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
    from .screening import import_watchlist

    sys.exit(import_watchlist(file, name=name, order=dates))


@watchlist.command("list")
def watchlist_list() -> None:
    """Print each list's name, edition, size and number of matching cases."""
    from .screening import print_watchlists

    print_watchlists()


@watchlist.command("remove")
@click.argument("name")
def watchlist_remove(name: str) -> None:
    """Remove a list and its findings."""
    from .screening import remove_watchlist

    remove_watchlist(name)


@main.group()
def portraits() -> None:
    """Turn the comparison of portraits on or off. It stores biometric data, and is off at first."""


@portraits.command("on")
@click.option(
    "--models",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of face models.  [default: YuNet and SFace, from the Hugging Face hub]",
)
def portraits_on(models: Path | None) -> None:
    """Make a template of every stored portrait and watchlist photo, and of all that follow."""
    from .screening import turn_on_portraits

    turn_on_portraits(models)


@portraits.command("off")
def portraits_off() -> None:
    """Delete every face template, and the findings that came from them."""
    from .screening import turn_off_portraits

    turn_off_portraits()


@portraits.command("status")
def portraits_status() -> None:
    """Say whether portraits are compared, and how many are stored."""
    from .screening import print_portraits

    print_portraits()

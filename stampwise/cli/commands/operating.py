"""The commands that run an installation, check it and back it up."""

import sys
from pathlib import Path
from typing import Literal

import click

from .parameters import EXISTING_FOLDER, FOLDER

group = click.Group()


@group.command()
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
    from ..serve import serve_parts

    serve_parts([only] if only else ["web", "dispatcher", "worker"], port=port)


@group.command()
def worker() -> None:
    """Read queued pages until stopped, in STAMPWISE_WORKERS processes."""
    from ..serve import serve_parts

    serve_parts(["worker"])


@group.command()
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
    from ..status import check_part, print_status

    if check:
        sys.exit(check_part(check))
    print_status(as_json=as_json)


@group.command()
@click.option("--deep", is_flag=True, help="Also read every original, and compare it with its checksum.")
def doctor(deep: bool) -> None:
    """Check the settings, the models, the servers and the originals.

    The exit status is 1 if it finds a fault.
    """
    from ..doctor import examine

    sys.exit(examine(deep=deep))


@group.command()
@click.argument("folder", type=FOLDER)
def backup(folder: Path) -> None:
    """Copy the database and the originals to a folder, while work goes on.

    An earlier backup in FOLDER is brought up to date: only new originals are copied, and erased ones are removed.
    """
    from ..backup import back_up_to

    sys.exit(back_up_to(folder))


@group.command()
@click.argument("folder", type=EXISTING_FOLDER)
def restore(folder: Path) -> None:
    """Fill a new home, or an empty database, from a backup."""
    from ..backup import restore_from

    sys.exit(restore_from(folder))


@group.command()
def migrate() -> None:
    """Create or upgrade the tables, as every other command does first."""
    from ..status import migrate_database

    migrate_database()


@group.group()
def account() -> None:
    """List the dashboard's accounts, or let a locked-out user back in."""


@account.command("list")
def account_list() -> None:
    """Print each account's name, role and state."""
    from ..accounts import print_accounts

    print_accounts()


@account.command("reset")
@click.argument("name")
def account_reset(name: str) -> None:
    """Print a one-time link with which NAME chooses a new password.

    The old password, the sessions and the API tokens end at once. A disabled account is enabled.
    """
    from ..accounts import reset_account

    reset_account(name)

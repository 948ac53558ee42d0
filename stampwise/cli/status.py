"""`stampwise status` and `stampwise migrate`."""

import datetime
from typing import Literal

import click

from ..store.database import NEWEST_REVISION, Lock, to_json
from ..store.presence import runs_here
from ..store.status import Status, load_status
from ..wording import counted
from .settings import load_settings
from .site import open_site
from .terminal import command, say, visible


def print_status(*, as_json: bool) -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        status = load_status(site.store)
    click.echo(to_json(status) if as_json else _in_words(status))
    if advice := what_holds_up(status):
        say(advice)


def check_part(part: Literal["dispatcher", "worker"]) -> int:
    """Returns the exit status."""
    with open_site(load_settings(), needs_broker=False) as site:
        found = runs_here(site.store, Lock[part.upper()])
    click.echo(f"{'A' if found else 'No'} {part} is running on this machine.")
    return 0 if found else 1


def migrate_database() -> None:
    with open_site(load_settings(), needs_broker=False):
        click.echo(f"The database is at revision {NEWEST_REVISION}.")


def what_holds_up(status: Status) -> str | None:
    if status.trouble:
        return f"A dispatcher keeps meeting the error {visible(status.trouble)}. Its log has the details."
    if (status.backlog or status.cases_to_assess) and not status.dispatchers:
        return f"Work is waiting, and no dispatcher is running. Start `{command()} serve`."
    if status.backlog and not status.workers:
        return f"Pages are waiting, and no worker is running. Start `{command()} worker`."
    return None


def _in_words(status: Status) -> str:
    rate = f"{status.pages_a_second:.1f} pages a second in the last minute"
    if status.backlog and status.pages_a_second and status.workers:
        rate += f", which leaves {datetime.timedelta(seconds=round(status.backlog / status.pages_a_second))}"
    lines = [
        f"Pages     {', '.join(f'{count:,} {state}' for state, count in status.pages.items())}",
        f"Rate      {rate}",
        f"Cases     {status.cases_to_assess:,} to assess",
        f"Running   {counted(status.dispatchers, 'dispatcher')}, {counted(status.workers, 'worker')}",
        *(f"Failed    {counted(count, 'page')}: {visible(cause)}" for cause, count in status.failures.items()),
    ]
    return "\n".join(lines)

"""`stampwise reprocess`."""

import click

from .. import stages
from ..store import Store
from ..store.calibration import site_check
from ..store.reprocessing import failures_since, queue_again, remaining
from ..store.tables import Batch, Case
from ..wording import counted
from .crew import Crew
from .errors import SOME_INPUT_UNREADABLE
from .progress import PageProgress
from .settings import load_settings
from .site import open_site
from .stall import StallWatch
from .terminal import say, say_unreadable


def reprocess_pages(*, case_id: int | None, batch_id: int | None, everything: bool, wait: bool) -> int:
    """Return the exit status."""
    stall = StallWatch()

    def is_done() -> bool:
        left = remaining(site.store)
        progress.show("Read", max(0, total - left.pages), total)
        if not left.done:
            stall.check(site.store, unread=left.pages)
        return left.done

    with open_site(load_settings(), needs_broker=True) as site, Crew(site, works=wait) as crew:
        _check_exists(site.store, Case, case_id)
        _check_exists(site.store, Batch, batch_id)
        versions = None if everything else stages.model_versions(site_check(site.store))
        began = queue_again(site.store, unless_read_by=versions, case_id=case_id, batch_id=batch_id)
        total = remaining(site.store).pages
        if not total:
            click.echo("No page needs reading again.")
            return 0
        if not wait:
            crew.patrol()
            click.echo(f"{counted(total, 'page')} queued.")
            return 0
        try:
            with PageProgress() as progress:
                crew.until(is_done)
        except KeyboardInterrupt:
            say("Interrupted. The rest stays queued.")
            raise
        failures = failures_since(site.store, began)
        for failure in failures:
            say_unreadable(failure.file, failure.page, f"{failure.error}; its earlier reading stays")
        click.echo(f"{counted(max(0, total - len(failures)), 'page')} read again.")
        return SOME_INPUT_UNREADABLE if failures else 0


def _check_exists(store: Store, table: type[Case | Batch], row_id: int | None) -> None:
    kind = table.__name__.lower()
    with store.snapshot() as session:
        if row_id is not None and session.get(table, row_id) is None:
            raise click.BadParameter(f"there is no {kind} {row_id}", param_hint=f"--{kind}")

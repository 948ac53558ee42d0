"""`stampwise audit`."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain

import click
from sqlalchemy.exc import OperationalError

from ..pages import ScanFile, walk
from ..store.batches import batch_progress, batch_summary
from ..store.intake import ingest
from ..store.presence import running
from .children import Child
from .errors import SOME_INPUT_UNREADABLE, NoFilesError, SetupError
from .progress import PageProgress
from .settings import load_settings
from .site import Part, Site, open_site
from .summary import print_summary
from .terminal import command, counted, say, say_unreadable

POLL_SECONDS = 0.1
PATROL_SECONDS = 1.0
FAILURES_BEFORE_GIVING_UP = 3


def audit_paths(paths: Sequence[str], *, wait: bool) -> int:
    """Return the exit status."""
    settings = load_settings()
    files = walk(paths)
    first = next(files, None)
    if first is None:
        raise NoFilesError
    with open_site(settings, needs_broker=True) as site, Crew(site) as crew:
        try:
            with PageProgress() as progress:
                announced = _announced(chain([first], files), progress, crew if wait else None)
                batch_id = ingest(site.store, announced, name=_batch_name(paths))
                if wait:
                    _wait_for(batch_id, site, progress, crew)
        except KeyboardInterrupt:
            say("Interrupted. Nothing is lost: run the same command again to go on.")
            raise
        summary = batch_summary(site.store, batch_id)
        for failure in summary.failures:
            say_unreadable(failure.file, failure.page, failure.error)
        if wait:
            print_summary(site.store, batch_id, summary)
        else:
            click.echo(f"Batch {batch_id}: {counted(summary.pages, 'page')} queued.")
            if missing := _missing_parts(site):
                say(_nobody_works(missing))
        return SOME_INPUT_UNREADABLE if summary.failures else 0


class Crew(ExitStack):
    """Sees to it that somebody works: on private servers, it runs the parts that no other command does."""

    def __init__(self, site: Site) -> None:
        super().__init__()
        self._site = site
        self._children: dict[Part, Child] = {}
        self._reported: list[Part] = []
        self._next_patrol = 0.0

    def patrol(self) -> None:
        if time.monotonic() < self._next_patrol:
            return
        self._next_patrol = time.monotonic() + PATROL_SECONDS
        self._site.check()
        for child in self._children.values():
            child.revive()
            if child.failures >= FAILURES_BEFORE_GIVING_UP:
                raise SetupError(f"The {child.name} keeps failing. The stored pages stay queued.")
        missing = _missing_parts(self._site)
        if self._site.private:
            for part in missing:
                if part not in self._children:
                    self._children[part] = self.enter_context(self._site.child(part))
        elif missing and missing != self._reported:
            say(_nobody_works(missing))
        self._reported = missing


def _announced(files: Iterable[ScanFile], progress: PageProgress, crew: Crew | None) -> Iterator[ScanFile]:
    pages = 0
    for file in files:
        if crew:
            crew.patrol()
        yield file
        pages += file.pages or 1
        progress.show("Stored", pages)


def _wait_for(batch_id: int, site: Site, progress: PageProgress, crew: Crew) -> None:
    while True:
        with suppress(OperationalError):  # Postgres is restarting, and the workers wait for it too
            batch = batch_progress(site.store, batch_id)
            assert batch
            progress.show("Read", batch.pages_finished, batch.pages)
            if batch.done:
                return
        with suppress(OperationalError):
            crew.patrol()
        time.sleep(POLL_SECONDS)


def _missing_parts(site: Site) -> list[Part]:
    present = running(site.store)
    counts: dict[Part, int] = {"dispatcher": present.dispatchers, "worker": present.workers}
    return [part for part, count in counts.items() if not count]


def _nobody_works(missing: Sequence[Part]) -> str:
    remedy = "worker" if list(missing) == ["worker"] else "serve"
    return f"No {' or '.join(missing)} is running. The pages stay queued until you start `{command()} {remedy}`."


def _batch_name(paths: Sequence[str]) -> str:
    return paths[0] if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1:,} more"

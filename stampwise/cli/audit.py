"""`stampwise audit`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import click

from ..pages import ScanFile, list_paths, read_listings
from ..store import Store
from ..store.batches import batch_progress, batch_summary
from ..store.intake import ingest
from ..store.originals import find_copy
from ..wording import counted
from .crew import Crew
from .errors import SOME_INPUT_UNREADABLE, NoFilesError
from .progress import PageProgress
from .settings import load_settings
from .site import open_site
from .stall import StallWatch
from .summary import print_summary
from .terminal import say, say_unreadable


def audit_paths(paths: Sequence[str], *, wait: bool) -> int:
    """Return the exit status."""
    settings = load_settings()
    missing: dict[str, str] = {}  # a mistyped name must not leave a case behind
    listings = list_paths(paths, missing)
    first = next(listings, None)
    for path, cause in missing.items():
        say_unreadable(path, None, cause)
    if not (paths := [path for path in paths if path not in missing]):
        return SOME_INPUT_UNREADABLE
    if first is None:
        raise NoFilesError
    begun, stall = [chain([first], listings)], StallWatch()

    def store_files() -> int:
        """After a lost server this begins again, and passes quickly over what is stored."""
        files = read_listings(begun.pop() if begun else list_paths(paths), partial(find_copy, site.store))
        return send(site.store, files, paths, crew, progress)

    def is_done() -> bool:
        batch = batch_progress(site.store, batch_id)
        assert batch
        progress.show("Read", batch.pages_finished, batch.pages)
        if not batch.done:
            stall.check(site.store, unread=batch.pages - batch.pages_finished)
        return batch.done

    with open_site(settings, needs_broker=True) as site, Crew(site, works=wait) as crew:
        try:
            with PageProgress() as progress:
                batch_id = crew.until(store_files)
                if wait:
                    crew.until(is_done)
        except KeyboardInterrupt:
            say("Interrupted. Nothing is lost: run the same command again to go on.")
            raise
        return report(site.store, batch_id, waited=wait) or (SOME_INPUT_UNREADABLE if missing else 0)


def send(store: Store, files: Iterable[ScanFile], paths: Sequence[str], crew: Crew, progress: PageProgress) -> int:
    """Store the files as a batch, which is named after the `paths`, and return its id."""

    def announced() -> Iterator[ScanFile]:
        pages = 0
        for file in files:
            crew.patrol()
            yield file
            pages += file.pages or 1
            progress.show("Stored", pages)

    return ingest(store, announced(), name=paths[0] if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1:,} more")


def report(store: Store, batch_id: int, *, waited: bool) -> int:
    """Print what came of a batch, and return the exit status."""
    summary = batch_summary(store, batch_id)
    for failure in summary.failures:
        say_unreadable(failure.file, failure.page, failure.error)
    if waited:
        print_summary(store, batch_id, summary)
    else:
        click.echo(f"Batch {batch_id}: {counted(summary.pages, 'page')} queued.")
    return SOME_INPUT_UNREADABLE if summary.failures else 0

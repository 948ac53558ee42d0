"""`stampwise audit --watch`."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import click

from ..settings import Settings
from ..store.batches import batch_progress
from ..store.watching import HotFolders
from .audit import report, send
from .crew import Crew
from .progress import PageProgress
from .settings import load_settings
from .site import Site, open_site
from .stall import StallWatch
from .terminal import say, say_unreadable, visible


def watch_folders(paths: Sequence[str], *, wait: bool) -> None:
    """Run until SIGINT or SIGTERM."""
    settings = load_settings()
    for path in paths:
        _check_folder(path, settings)
    with suppress(KeyboardInterrupt), open_site(settings, needs_broker=True) as site, Crew(site, works=wait) as crew:
        say(f"Watching {', '.join(map(visible, paths))}. Ctrl-C stops it.")
        # The files stay where they are, so even a full disk is only a reason to wait.
        crew.until(_Watch(site, crew, paths, wait=wait).look, waits_out=OSError)


def _check_folder(path: str, settings: Settings) -> None:
    folder = Path(path).resolve()
    if not folder.is_dir():
        raise click.UsageError(f"--watch needs folders, and {visible(path)} is none.")
    for ours in (settings.home, settings.blobs):
        if ours.resolve().is_relative_to(folder):
            raise click.UsageError(f"{visible(path)} cannot be watched, since stampwise writes to {ours} within it.")


class _Watch:
    def __init__(self, site: Site, crew: Crew, paths: Sequence[str], *, wait: bool) -> None:
        self._store, self._crew, self._paths, self._wait = site.store, crew, paths, wait
        self._folders = HotFolders(site.store, paths)
        self._unreported: deque[int] = deque()
        self._problems: dict[str, str] = {}
        self._stall = StallWatch()

    def look(self) -> None:
        files = self._folders.new_files()
        if first := next(files, None):
            with PageProgress() as progress:
                self._unreported.append(send(self._store, chain([first], files), self._paths, self._crew, progress))
        self._folders.commit()
        for name, problem in self._folders.problems.items() - self._problems.items():
            say_unreadable(name, None, problem)
        self._problems = self._folders.problems
        while self._unreported and (not self._wait or self._is_done(self._unreported[0])):
            report(self._store, self._unreported[0], waited=self._wait)
            self._unreported.popleft()
            self._stall = StallWatch()

    def _is_done(self, batch_id: int) -> bool:
        batch = batch_progress(self._store, batch_id)
        if batch and not batch.done:
            self._stall.check(self._store, unread=batch.pages - batch.pages_finished)
        return batch is not None and batch.done

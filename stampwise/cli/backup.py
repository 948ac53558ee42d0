"""`stampwise backup` and `stampwise restore`."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from ..store import Store
from ..store.backup import BackupError, Tally, back_up, restore
from ..wording import counted
from . import locks
from .errors import SOME_INPUT_UNREADABLE, SetupError
from .settings import load_settings
from .site import open_site
from .terminal import say, visible


def back_up_to(folder: Path) -> int:
    """Returns the exit status."""
    return _transfer(_back_up_alone, folder, "Backed up the database and {} to")


def restore_from(folder: Path) -> int:
    """Returns the exit status."""
    return _transfer(restore, folder, "Restored the database and {} from")


def _back_up_alone(store: Store, folder: Path) -> Tally:
    """Two backups at once would remove each other's files."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        if not locks.take(descriptor):
            raise BackupError("Another backup is being written to this folder.")
        return back_up(store, folder)
    finally:
        os.close(descriptor)


def _transfer(step: Callable[[Store, Path], Tally], folder: Path, outcome: str) -> int:
    name = visible(str(folder))
    with open_site(load_settings(), needs_broker=False) as site:
        try:
            tally = step(site.store, folder)
        except BackupError as error:
            raise SetupError(f"{name}: {error}") from None
    for digest in tally.lost:
        say(f"The original {digest} is missing or damaged.")
    click.echo(f"{outcome.format(counted(tally.files, 'file'))} {name}.")
    return SOME_INPUT_UNREADABLE if tally.lost else 0

"""`stampwise watchlist` and `stampwise portraits`."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
from rich.console import Console

from ..screening.births import Order
from ..screening.embedders import ModelError
from ..screening.lists import read_list
from ..screening.sheets import ListError, check_size
from ..store import Store, portraits, watchlists
from ..store.assessment import assess_told_cases
from ..store.enrolment import Enroller
from ..store.images import photo_jpeg
from ..wording import counted
from .errors import SOME_INPUT_UNREADABLE, SetupError
from .settings import load_settings
from .site import open_site
from .terminal import command, say, visible

PATIENCE_SECONDS = 0.2


def import_watchlist(path: Path, *, name: str | None, order: Order | None) -> int:
    """Returns the exit status."""
    settings = load_settings()
    try:
        check_size(path.stat().st_size)
        file = read_list(path.read_bytes(), order=order)
        with open_site(settings, needs_broker=False) as site:
            with Console(stderr=True).status("Reading the list"):
                photos = partial(_photo_beside, path)
                imported = watchlists.import_list(
                    site.store, file, file_name=path.name, name=name, photos=photos, user_id=None
                )
            click.echo(imported.summary)
            for warning in imported.warnings:
                say(visible(warning))
            _catch_up(site.store)
            cases = sum(each.case_count for each in watchlists.stored_lists(site.store) if each.name == imported.name)
    except ListError as error:
        say(f"Cannot import {visible(str(path))}, so nothing has changed.")
        for line in str(error).split("\n"):
            say(visible(line))
        if error.option:
            say(f"See {error.option} in {command()} watchlist import --help.")
        return SOME_INPUT_UNREADABLE
    click.echo(f"It matches {counted(cases, 'stored case')}.")
    return 0


def print_watchlists() -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        for each in watchlists.stored_lists(site.store):
            imported = f"edition {each.edition} of {each.imported_at.astimezone():%Y-%m-%d}"
            click.echo(f"{each.name}\t{imported}\t{each.entries}\t{counted(each.case_count, 'case')}")


def remove_watchlist(name: str) -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        found = [each for each in watchlists.stored_lists(site.store) if each.name == name]
        if not (found and watchlists.remove_list(site.store, found[0].id, user_id=None)):
            raise click.BadParameter(f"there is no such list. See {command()} watchlist list.", param_hint="NAME")
        _catch_up(site.store)
    say(f"The list {name} and its findings are removed.")


def turn_on_portraits(folder: Path | None) -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        try:
            portraits.turn_on(site.store, folder, user_id=None)
        except ModelError as error:
            raise SetupError(visible(str(error))) from None
        _catch_up(site.store)
        _print_portraits(site.store)


def turn_off_portraits() -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        portraits.turn_off(site.store, user_id=None)
        _catch_up(site.store)
        _print_portraits(site.store)


def print_portraits() -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        _print_portraits(site.store)


def _print_portraits(store: Store) -> None:
    click.echo(visible(portraits.portrait_status(store).summary))


def _catch_up(store: Store) -> None:
    """Do what a dispatcher would, beside any that runs. If this is interrupted, the next dispatcher goes on."""
    steps = Enroller().step, watchlists.sweep_watchlists, assess_told_cases
    with Console(stderr=True).status("Screening the stored cases"):
        while watchlists.is_screening(store):
            if not any([step(store) for step in steps]):  # noqa: C419 - each must run
                time.sleep(PATIENCE_SECONDS)


def _photo_beside(listed_in: Path, name: str) -> bytes | None:
    """Only from the list's own folder or below it, since the list may be somebody else's work."""
    folder = listed_in.parent.resolve()
    with suppress(OSError):
        path = (folder / name.replace("\\", "/")).resolve()
        if path.is_relative_to(folder) and path.is_file():
            with path.open("rb") as file:
                return photo_jpeg(file)
    return None

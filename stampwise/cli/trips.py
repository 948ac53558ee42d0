"""`stampwise trips`."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TypeVar

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table

from .. import spreadsheets
from ..spreadsheets import Cell
from ..store.cases import StoredCase, load_crossings
from ..travel import Crossing, home_area, schengen, trips_of, unplaced
from ..travel.history import History, Kind, Passage, Spell, history_of
from ..typed import parse_days, parse_home
from ..wording import counted, joined
from .holders import cases_of_one_holder, further_cases
from .settings import load_settings
from .site import open_site
from .terminal import command, say, visible, wrapped

T = TypeVar("T")

COLUMNS = ("kind", "area", "from", "to", "from_bound", "to_bound", "days", "full_days", "count", "countries", "note")
TOTALS: dict[Kind, str] = {"stay": "present", "absence": "absent"}
INPUT_GAPS = {"unreadable-file", "no-data-page", "ownership-unsure"}


def list_trips(
    case_ids: Sequence[int], *, home: str | None, first: str | None, last: str | None, output: Path | None
) -> None:
    country = None if home is None else _parsed(parse_home, home, "--home")
    first_day, last_day = _period(first, last)
    format = spreadsheets.format_of(output) if output else None
    if output and not format:
        raise click.BadParameter("the name must end in .csv, .xlsx or .jsonl.", param_hint="--output")

    with open_site(load_settings(), needs_broker=False) as site:
        cases = cases_of_one_holder(site.store, case_ids)
        left_out = further_cases(site.store, cases)
        country = cases[0].home if home is None else country
        area = home_area(country)
        crossings = [crossing for case in cases for crossing in load_crossings(site.store, case.id, country)]
        history = history_of(crossings, area, first_day, last_day)
        if output and format:
            os.umask(0o077)  # the file holds personal data
            table = spreadsheets.Table("Stays", COLUMNS, _rows(history, area) if history else [])
            with output.open("wb") as file:
                file.writelines(spreadsheets.encoded(table, format))
        elif history:
            _print_table(cases, history, area)
    for warning in _warnings(cases, crossings, area):
        say(wrapped(warning, ""))
    if left_out:
        together = " ".join(map(str, [*case_ids, *left_out]))
        say(f"The list leaves out the same holder's {_numbered(left_out)}. Try `{command()} trips {together}`.")


def _parsed(parse: Callable[[str], T], text: str, option: str) -> T:
    try:
        return parse(text)
    except ValueError as error:
        raise click.BadParameter(f"'{visible(text[:60])}'. {error}", param_hint=option) from None


def _period(first: str | None, last: str | None) -> tuple[date | None, date | None]:
    first_day = None if first is None else _parsed(parse_days, first, "--from")[0]
    last_day = None if last is None else _parsed(parse_days, last, "--to")[1]
    if first_day and last_day and last_day < first_day:
        raise click.UsageError(f"The period would end on {last_day}, before it begins on {first_day}.")
    return first_day, last_day


def _rows(history: History, area: str) -> Iterator[list[Cell]]:
    for spell in history.spells:
        start, end = spell.start, spell.end
        days: list[Cell] = [None if each is None else len(each) for each in (spell.days, spell.full_days)]
        words = [_count(spell), " ".join(spell.countries) or None, " ".join(spell.notes) or None]
        yield [spell.kind, area, start.stamped, end.stamped, start.bound, end.bound, *days, *words]
    period: list[Cell] = [area, history.first, history.last, None, None]
    for kind, name in TOTALS.items():
        total = history.total(kind)
        yield [
            f"total {name}",
            *period,
            total.days,
            total.full_days,
            "exact" if history.is_exact else "estimated",
            None,
            None,
        ]
    yield ["total unknown", *period, history.unknown_days, history.unknown_days, None, None, None]


def _count(spell: Spell) -> str:
    if spell.days is None:
        return "unknown"
    return "exact" if spell.exact else "at most" if spell.kind == "stay" else "at least"


def _numbered(case_ids: Sequence[int]) -> str:
    return f"{'case' if len(case_ids) == 1 else 'cases'} {joined(map(str, case_ids))}"


def _print_table(cases: Sequence[StoredCase], history: History, area: str) -> None:
    which = _numbered([case.id for case in cases]).capitalize()
    name = visible(next((case.holder.name for case in cases if case.holder), cases[0].name))
    click.secho(f"{which}, {name}: {area}, {history.first} to {history.last}\n", bold=True)
    dates = [Column(heading, no_wrap=True) for heading in ("", "From", "To")]
    numbers = [Column(heading, justify="right", no_wrap=True) for heading in ("Days", "Full days")]
    table = Table(*dates, *numbers, "Countries", "Notes", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    notes = list(dict.fromkeys(note for spell in history.spells for note in spell.notes))
    for spell in history.spells:
        sign = {"at most": "≤", "at least": "≥"}.get(_count(spell), "")
        early, late = ("≥", "≤") if spell.kind == "stay" else ("≤", "≥")
        table.add_row(
            spell.kind,
            _day(spell.start, early),
            _day(spell.end, late),
            *("?" if days is None else f"{sign}{len(days):,}" for days in (spell.days, spell.full_days)),
            " ".join(spell.countries),
            " ".join(str(notes.index(note) + 1) for note in spell.notes),
        )
    Console(highlight=False, markup=False).print(table)
    click.echo()
    for kind, label in TOTALS.items():
        total = history.total(kind)
        click.echo(f"{label.title():<9}{counted(total.days, 'day')} with the travel days, {total.full_days:,} without")
    if history.unknown_days:
        click.echo(f"Unknown  {counted(history.unknown_days, 'day')}, in neither total")
    if not history.is_exact:
        click.echo("The totals are estimates: they take each ≤ and ≥ as its bound, and leave out each ?.")
    if notes:
        click.echo()
    for number, note in enumerate(notes, 1):
        click.echo(wrapped(note, f"{number:>2}  "))


def _day(passage: Passage, sign: str) -> str:
    return str(passage.stamped or (f"{sign}{passage.bound}" if passage.bound else "?"))


def _warnings(cases: Sequence[StoredCase], crossings: list[Crossing], area: str) -> Iterator[str]:
    if not any(trip.area == area for trip in trips_of(crossings)):
        yield f"No stamp of {area} was read with its direction and date."
    if unread := unplaced(crossings):
        yield f"The list leaves out {counted(len(unread), 'partly read stamp')} that may be of {area}."
    if area in schengen.MEMBER_SINCE:
        yield f"Borders within the Schengen area are not stamped, so the stamps do not show every stay in {area}."
    yield from dict.fromkeys(each.message for case in cases for each in case.findings if each.code in INPUT_GAPS)

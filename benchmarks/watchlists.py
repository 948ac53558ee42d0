"""Screening invented holders against an invented list in Postgres: `python -m benchmarks.watchlists`."""

import csv
import io
import random
import statistics
import tempfile
import time
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

import click
import psutil
from sqlalchemy import func, select

from stampwise.cli.site import open_site
from stampwise.geometry import Box
from stampwise.mrz import Zone
from stampwise.mrz.layouts import TD3
from stampwise.screening.entries import grounds, zone_keys
from stampwise.screening.lists import read_list
from stampwise.settings import Settings
from stampwise.store import Store
from stampwise.store.comparisons import find_listings
from stampwise.store.watchlists import import_list

from .tables import table

_COUNTRIES = ("DEU", "ESP", "IND", "IRN", "NGA", "NOR", "TUR", "UKR")
_ONSETS = [*"bdfghjklmnprstvz" * 2, "ch", "sh", "kh", "br", "tr", "st", "w", "y", "ñ", "ß", ""]
_VOWELS = [*"aeiou" * 6, *"äöüåøé", "ai", "ou"]
_CODAS = [*"nrlsmk", *[""] * 8]
_SPELLINGS = [
    str.maketrans(dict(zip("äöüåøéñß", letters.split(), strict=True)) | {"-": "<", " ": "<", "'": ""})
    for letters in ("ae oe ue aa oe e n ss", "a o u a oe e n ss", "ae oe uxx aa oe e nxx ss")
]
_FIRST_BIRTH, _BIRTH_DAYS = date(1945, 1, 1), 60 * 365


@dataclass(frozen=True)
class Person:
    surname: str
    given_names: list[str]
    born: date
    number: str
    country: str
    year_only: bool
    """The list knows no more of the birth."""
    number_listed: bool


class Population:
    """Each country has its own names. One in 80 has its commonest surname, and one in 55 its commonest given name."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._surnames = {country: [self._word() for _ in range(20_000)] for country in _COUNTRIES}
        self._given_names = {country: [self._word() for _ in range(2_000)] for country in _COUNTRIES}
        self._shares = {size: list(accumulate(1 / (rank + 10) for rank in range(size))) for size in (2_000, 20_000)}

    def person(self) -> Person:
        chance = self._chance
        country = chance.choice(_COUNTRIES)
        surname = chance.choice("- '").join(self._draw(self._surnames[country], 1 + (chance.random() < 0.15)))
        given_names = self._draw(self._given_names[country], chance.choice([1, 1, 1, 1, 1, 2, 2, 2, 2, 3]))
        born = _FIRST_BIRTH + timedelta(chance.randrange(_BIRTH_DAYS))
        if chance.random() < 0.03:  # Where the day is not known, registries write the first of January.
            born = born.replace(month=1, day=1)
        number = f"{chance.choice('ABCEKLMNPRSTUXYZ')}{chance.randrange(10**8):08}"
        return Person(surname, given_names, born, number, country, chance.random() < 0.15, chance.random() < 0.3)

    def _draw(self, names: list[str], count: int) -> list[str]:
        return self._chance.choices(names, cum_weights=self._shares[len(names)], k=count)

    def _word(self) -> str:
        pick = self._chance.choice
        return "".join(pick(_ONSETS) + pick(_VOWELS) + pick(_CODAS) for _ in range(pick([1, 2, 2, 2, 3, 3, 4])))


def _as_list(people: list[Person]) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["surname", "given names", "birth date", "document number", "issuer", "reason"])
    for each in people:
        born, number = each.born.year if each.year_only else each.born, each.number if each.number_listed else ""
        writer.writerow([each.surname, " ".join(each.given_names), born, number, each.country, "Invented"])
    return text.getvalue().encode()


def _passport(person: Person, chance: random.Random) -> Zone:
    """Spelt in any state's way, cut to fit, and sometimes without the middle names or with its parts swapped."""
    shortened = len(person.given_names) > 1 and chance.random() < 0.2
    parts = [person.surname, " ".join(person.given_names[: 1 if shortened else None])]
    if chance.random() < 0.1:
        parts.reverse()
    spelling = chance.choice(_SPELLINGS)
    fields = {
        "document_code": "P",
        "issuer": person.country,
        "name": "<<".join(part.translate(spelling).upper() for part in parts),
        # Half of the listed have had a new passport since.
        "document_number": person.number if chance.random() < 0.5 else f"W{chance.randrange(10**8):08}",
        "birth_date": f"{person.born:%y%m%d}",
        "expiry_date": "310622",
    }
    return Zone.from_lines(TD3.compose(fields), box=Box(0, 0, 1, 1), certain=True)


def _screen(store: Store, zones: list[Zone]) -> tuple[list[set[int]], list[float], float]:
    """As assessment does it: the rows that each zone matches, each one's time, and their mean CPU time, in ms."""
    rows, times = [], []
    with store.transaction() as session:
        server = psutil.Process(session.scalar(select(func.pg_backend_pid())))
        before = _cpu_seconds(server)
        for zone in zones:
            start = time.perf_counter()
            listings = find_listings(session, zone_keys(zone))
            rows.append({listing.entry.row for listing in listings if grounds(zone, listing.entry)})
            times.append((time.perf_counter() - start) * 1000)
        return rows, times, (_cpu_seconds(server) - before) / len(zones) * 1000


def _cpu_seconds(server: psutil.Process) -> float:
    return float(time.process_time() + sum(server.cpu_times()[:2]))


@click.command()
@click.option("--entries", default=1_000_000, show_default=True)
@click.option("--planted", default=2_000, show_default=True, help="Holders who are on the list.")
@click.option("--strangers", default=20_000, show_default=True, help="Holders who are not.")
@click.option("--seed", default="watchlists")
def main(entries: int, planted: int, strangers: int, seed: str) -> None:
    chance = random.Random(seed)
    population = Population(chance)
    listed = [population.person() for _ in range(entries)]
    file = read_list(_as_list(listed))
    wanted = [_passport(person, chance) for person in listed[:planted]]
    others = [_passport(population.person(), chance) for _ in range(strangers)]
    with tempfile.TemporaryDirectory() as home, open_site(Settings(home=Path(home)), needs_broker=False) as site:
        start = time.perf_counter()
        import_list(site.store, file, file_name="invented.csv", name=None, photos=lambda _: None, user_id=None)
        seconds = time.perf_counter() - start
        rows, times, cpu = _screen(site.store, [*wanted, *others])

    found = sum(row in matched for row, matched in enumerate(rows[:planted], 2))
    cuts = statistics.quantiles(times, n=100)
    figures = [
        ("Entries", f"{entries:,}"),
        ("Import", f"{seconds:.0f} s"),
        ("Screening a case: median, 95th and 99th percentile", f"{cuts[49]:.1f}, {cuts[94]:.1f} and {cuts[98]:.1f} ms"),
        ("Its mean CPU time, Postgres included", f"{cpu:.1f} ms"),
        ("Planted holders found", f"{found:,}/{planted:,} ({found / planted:.1%})"),
        ("Other holders with a hit", f"{sum(map(bool, rows[planted:]))}/{strangers:,}"),
    ]
    click.echo(table(["Measure", "Result"], figures))


if __name__ == "__main__":
    main()

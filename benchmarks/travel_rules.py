"""Scores the travel rules on simulated readings, with no images: `python -m benchmarks.travel_rules`."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import click

from stampwise.findings import Assessment, Booklet, assess
from stampwise.mrz import Zone
from stampwise.mrz.layouts import TD3
from stampwise.readings import Stamp
from stampwise.report import PageReport
from stampwise.travel.schengen import AREA

from .itineraries import BOX, Passport, invent
from .tables import table

MISSED = 1 / 200
MISREAD_DATE = 1 / 300
HOME_VALUE_NULL = 1 / 50
FOREIGN_VALUE_NULL = 1 / 4
SHARES_ABROAD = (0.0, 0.25, 0.5)
"""The chances that a journey leads to another country than a member of the Schengen area."""

HOLDER = {
    "document_code": "P",
    "issuer": "UTO",
    "name": "MARROWBY<<ILSE",
    "document_number": "KT5520816",
    "nationality": "UTO",
    "birth_date": "790203",
    "sex": "F",
    "expiry_date": "251231",
}
DATA_PAGE = PageReport("data page", mrz=Zone.from_lines(TD3.compose(HOLDER), box=BOX, certain=True))


def as_read(stamps: list[Stamp], chance: random.Random) -> Iterator[Stamp]:
    for stamp in chance.sample(stamps, len(stamps)):
        is_foreign = stamp.category == "foreign"
        if stamp.date and chance.random() < MISREAD_DATE:
            stamp = replace(stamp, date=_misread(stamp.date, chance))
        if chance.random() < (FOREIGN_VALUE_NULL if is_foreign else HOME_VALUE_NULL):
            category = stamp.category if is_foreign else None
            stamp = chance.choice(
                [
                    replace(stamp, country=None, category=category),
                    replace(stamp, direction=None, category=category),
                    replace(stamp, date=None),
                ]
            )
        if chance.random() >= MISSED:
            yield stamp


def _misread(day: date, chance: random.Random) -> date:
    """Another possible date that differs in one digit of the day, the month or the year's last place."""
    while True:
        text, place = day.isoformat(), chance.choice((3, 5, 6, 8, 9))
        try:
            other = date.fromisoformat(f"{text[:place]}{chance.randrange(10)}{text[place + 1 :]}")
        except ValueError:
            continue
        if other != day:
            return other


def assessed(passport: Passport, chance: random.Random) -> Assessment:
    pages = [DATA_PAGE, *(PageReport("page", stamps=(stamp,)) for stamp in as_read(passport.stamps, chance))]
    return assess([Booklet(dict(enumerate(pages)))])


def score(passports: int, share_abroad: float) -> dict[str, float]:
    """Shares of `passports` honest holders, and of as many who overstayed."""
    chance = random.Random(0)
    counts: Counter[str] = Counter()
    for _ in range(passports):
        honest = invent(chance, share_abroad, overstay=False)
        result = assessed(honest, chance)
        found = Counter((trip.entered, trip.left) for trip in result.trips if trip.area == AREA)
        counts.update([result.state], stays=len(honest.stays), right=(found & Counter(honest.stays)).total())
        codes = {each.code for each in assessed(invent(chance, share_abroad, overstay=True), chance).findings}
        counts.update(proved="overstay" in codes, shown=bool(codes & {"overstay", "possible-overstay"}))
    return {
        "Honest passports that are `clear`": counts["clear"] / passports,
        "Honest passports that are `flagged`": counts["flagged"] / passports,
        "Schengen trips exactly right": counts["right"] / counts["stays"],
        "Overstays that give `overstay`": counts["proved"] / passports,
        "Overstays that give `overstay` or `possible-overstay`": counts["shown"] / passports,
    }


@click.command()
@click.option("--passports", default=2000, help="Honest ones for each column, and as many with an overstay.")
def main(passports: int) -> None:
    columns = [score(passports, share) for share in SHARES_ABROAD]
    rows = ([name, *(f"{column[name]:.1%}" for column in columns)] for name in columns[0])
    click.echo(table(["Journeys to other countries", *(f"{share:.0%}" for share in SHARES_ABROAD)], rows))


if __name__ == "__main__":
    main()

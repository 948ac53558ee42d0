"""Scores the travel rules on simulated readings, with no images: python benchmarks/travel_rules.py [PASSPORTS]"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from stampwise.findings import Assessment, Booklet, assess
from stampwise.geometry import Box
from stampwise.lexicon import stamps_entries_only
from stampwise.mrz import Zone
from stampwise.mrz.layouts import TD3
from stampwise.readings import Direction, Stamp
from stampwise.report import PageReport
from stampwise.travel import days_used
from stampwise.travel.schengen import AREA

MISSED = 1 / 200
MISREAD_DATE = 1 / 300
HOME_VALUE_NULL = 1 / 50
FOREIGN_VALUE_NULL = 1 / 4
STAMPS = (10, 30)
SHARES_ABROAD = (0.0, 0.25, 0.5)
"""The chances that a journey leads to another country than a member of the Schengen area."""

MEMBERS = ("DEU", "ESP", "FRA", "ITA", "NLD")
OTHERS = ("ARE", "GBR", "MAR", "THA", "TUR", "USA")
BOX = Box(0, 0, 430, 300)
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


@dataclass(frozen=True)
class Passport:
    stays: list[tuple[date, date]]
    """In the Schengen area."""
    stamps: list[Stamp]


def invent(chance: random.Random, share_abroad: float, *, overstay: bool) -> Passport:
    """A third of the planted overstays are two stays that are each lawful alone."""
    passport = Passport([], [])
    wanted, today = chance.randint(*STAMPS), date(2016, 1, 1) + timedelta(chance.randrange(365))
    plant_at = chance.randrange(wanted - 2) if overstay else None
    while len(passport.stamps) < wanted:
        # One journey in six follows straight on the last, and one in ten is a transit.
        today += timedelta(0 if chance.random() < 1 / 6 else chance.randint(7, 240))
        length = 0 if chance.random() < 0.1 else min(round(chance.lognormvariate(2.4, 0.9)), 89)
        if plant_at is not None and len(passport.stamps) >= plant_at:
            plant_at, length = None, chance.randint(92, 200)
            if chance.random() < 1 / 3:
                today = _stay(passport, chance, today, chance.randint(50, 75)) + timedelta(chance.randint(5, 25))
                length = chance.randint(50, 75)
            today = _stay(passport, chance, today, length) + timedelta(180)
        elif chance.random() < share_abroad:
            country = chance.choice(OTHERS)
            passport.stamps.append(Stamp(BOX, "crossing", "foreign", country, "entry", today))
            today += timedelta(length)
            if not stamps_entries_only(country):
                passport.stamps.append(Stamp(BOX, "crossing", "foreign", country, "exit", today))
        elif _is_lawful([*passport.stays, (today, today + timedelta(length))]):
            today = _stay(passport, chance, today, length)
    return passport


def _stay(passport: Passport, chance: random.Random, entered: date, length: int) -> date:
    left = entered + timedelta(length)
    passport.stays.append((entered, left))
    ends: dict[Direction, date] = {"entry": entered, "exit": left}
    passport.stamps.extend(Stamp(BOX, "crossing", way, chance.choice(MEMBERS), way, day) for way, day in ends.items())
    return left


def _is_lawful(stays: list[tuple[date, date]]) -> bool:
    """The count never falls during a stay, so its last day decides."""
    return days_used(stays, on=stays[-1][1]) <= 90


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
        "honest, clear": counts["clear"] / passports,
        "honest, flagged": counts["flagged"] / passports,
        "trips right": counts["right"] / counts["stays"],
        "overstay": counts["proved"] / passports,
        "overstay or possible-overstay": counts["shown"] / passports,
    }


if __name__ == "__main__":
    for share in SHARES_ABROAD:
        figures = score(int(sys.argv[1]) if sys.argv[1:] else 2000, share)
        print(f"{share:.0%} of journeys abroad:", "; ".join(f"{name} {value:.1%}" for name, value in figures.items()))

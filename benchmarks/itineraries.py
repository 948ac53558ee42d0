"""Invented travel, as the stamps that it leaves in a passport."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

from stampwise.geometry import Box
from stampwise.lexicon import stamps_entries_only
from stampwise.readings import Direction, Stamp
from stampwise.travel import days_used
from stampwise.travel.schengen import MEMBER_SINCE

STAMPS = (10, 30)
FIRST_DAY, LAST_DAY = date(2016, 1, 1), date(2025, 9, 30)
MEMBERS = sorted(country for country, since in MEMBER_SINCE.items() if since < FIRST_DAY and country != "LIE")
OTHERS = ("ARE", "BRA", "CHN", "EGY", "GBR", "IND", "JPN", "KEN", "MAR", "MEX", "THA", "TUR", "USA", "VNM", "ZAF")
BOX = Box(0, 0, 430, 300)


@dataclass(frozen=True)
class Passport:
    stays: list[tuple[date, date]]
    """In the Schengen area."""
    stamps: list[Stamp]


def invent(chance: random.Random, share_abroad: float, *, overstay: bool) -> Passport:
    """A third of the planted overstays are two stays that are each lawful alone."""
    passport = Passport([], [])
    wanted, today = chance.randint(*STAMPS), FIRST_DAY + timedelta(chance.randrange(365))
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
    return passport if today <= LAST_DAY else invent(chance, share_abroad, overstay=overstay)


def _stay(passport: Passport, chance: random.Random, entered: date, length: int) -> date:
    left = entered + timedelta(length)
    passport.stays.append((entered, left))
    ends: dict[Direction, date] = {"entry": entered, "exit": left}
    passport.stamps.extend(Stamp(BOX, "crossing", way, chance.choice(MEMBERS), way, day) for way, day in ends.items())
    return left


def _is_lawful(stays: list[tuple[date, date]]) -> bool:
    """The count never falls during a stay, so its last day decides."""
    return days_used(stays, on=stays[-1][1]) <= 90

"""Invented holders, and readings of their passports that are as large as the real ones."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import msgspec

from stampwise.geometry import Box, Frame
from stampwise.mrz import Zone
from stampwise.mrz.layouts import TD3
from stampwise.networks.vocabulary import GIST_LENGTH
from stampwise.readings import Direction, Layout, Portrait, Stamp, StampRegion
from stampwise.stamps.signatures import SIDE
from stampwise.store.readings import size_to_json, zones_to_json

from .itineraries import FIRST_DAY, LAST_DAY, MEMBERS, OTHERS

NATIONALITIES = (
    *["IND", "CHN", "TUR"] * 3,
    "MAR",
    "NGA",
    "PAK",
    "EGY",
    "VNM",
    "PHL",
    "IDN",
    "ZAF",
    "KEN",
    "BRA",
    "USA",
)
WIDTH, HEIGHT = 2100, 1500
STAMPS_PER_PAGE = 3

_FINGERPRINT_BYTES = 960
_COMMON_SURNAMES = "WANG KUMAR NGUYEN KHAN SINGH YILMAZ ALI SILVA ZHANG HASSAN OKAFOR SANTOS".split()  # noqa: SIM905
_COMMON_NAMES = "MOHAMMED MARIA WEI FATIMA AHMED ANNA JOSE PRIYA".split()  # noqa: SIM905
_SYLLABLES = [start + vowel + end for start in "BDFGHJKLMNPRSTVZ" for vowel in "AEIOU" for end in ("", "N", "R", "SH")]
_ZONE_BOX, _PORTRAIT = Box(60, 1290, 2040, 1440), Portrait(Box(90, 420, 560, 1040))
_BOXES = [
    Box(60 + 500 * across, 80 + 340 * down, 490 + 500 * across, 380 + 340 * down)
    for down in range(4)
    for across in range(4)
]


@dataclass(frozen=True)
class Page:
    stamps: tuple[Stamp, ...] = ()
    zone: Zone | None = None

    def readings(self) -> list[Any]:
        """What each stage stores, in their order."""
        regions = tuple(StampRegion(stamp.box, 0.123456789, 0.987654321) for stamp in self.stamps)
        layout = Layout(regions, portrait=_PORTRAIT if self.zone else None)
        unverified = [
            replace(each, authenticity="undetermined", authenticity_reason=None, fingerprint=None)
            for each in self.stamps
        ]
        zones = zones_to_json([self.zone] if self.zone else [])
        return list(msgspec.to_builtins([size_to_json(WIDTH, HEIGHT), layout, unverified, self.stamps, zones]))


def invent_zone(chance: random.Random, serial: int, nationality: str) -> Zone:
    """A third of all names are common ones, which is the hard case for a search. No two serials give one number."""
    names = [_name(chance, _COMMON_NAMES) for _ in range(chance.randint(1, 2))]
    fields = {
        "document_code": "P",
        "issuer": nationality,
        "nationality": nationality,
        "name": f"{_name(chance, _COMMON_SURNAMES)}<<{'<'.join(names)}",
        "document_number": f"{chance.choice('ACEKNPUZ')}{serial * 7_654_321 % 10**8:08}",
        "birth_date": f"{chance.randint(50, 99)}{chance.randint(1, 12):02}{chance.randint(1, 28):02}",
        "sex": chance.choice("FM"),
        "expiry_date": f"{LAST_DAY + timedelta(chance.randrange(300)):%y%m%d}",
    }
    return Zone.from_lines(TD3.compose(fields), box=_ZONE_BOX, certain=True)


def invent_pages(chance: random.Random, count: int) -> list[Page]:
    """A data page, and stamped ones."""
    zone = invent_zone(chance, chance.randrange(10**8), chance.choice(NATIONALITIES))
    zone = replace(
        zone, confidences=tuple(tuple(round(chance.uniform(0.95, 1), 3) for _ in line) for line in zone.lines)
    )
    stamps = list(_stamps(chance, STAMPS_PER_PAGE * count))
    stamped = [zip(stamps[page :: count - 1], _BOXES, strict=False) for page in range(count - 1)]
    return [Page(zone=zone), *(Page(tuple(_placed(chance, *each) for each in page)) for page in stamped)]


def _name(chance: random.Random, common: list[str]) -> str:
    if chance.random() < 1 / 3:
        return chance.choices(common, [1 / rank for rank in range(1, len(common) + 1)])[0]
    return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3)))


def _stamps(chance: random.Random, count: int) -> Iterator[Stamp]:
    """A third are foreign. Some stays are too long, and some stamps are half read, refusals or copies."""
    trips = (count + 1) // 2
    spacing = (LAST_DAY - FIRST_DAY).days // trips
    for number in range(count):
        direction: Direction = "exit" if number % 2 else "entry"
        if direction == "entry":
            abroad, day = chance.random() < 1 / 3, FIRST_DAY + timedelta(spacing * (number // 2) + chance.randrange(9))
            country = chance.choice(OTHERS if abroad else MEMBERS)
        else:
            day += timedelta(min(spacing - 10, 120 if chance.random() < 0.02 else chance.randint(2, 20)))
        is_copy = chance.random() < 0.001
        yield Stamp(
            _BOXES[0],
            kind="refused" if direction == "entry" and chance.random() < 0.001 else "crossing",
            category="foreign" if abroad else direction,
            country=None if abroad and chance.random() < 0.2 else country,
            direction=direction,
            date=None if chance.random() < (0.3 if abroad else 0.01) else day,
            mode="air",
            authenticity="copy" if is_copy else "ink",
            authenticity_reason=f"its strokes have the grain of {'a printer' if is_copy else 'ink on paper'}",
            place="International Airport",
            code=None if abroad else f"{chance.randrange(100):02}",
            signature=chance.randbytes(GIST_LENGTH + SIDE * SIDE // 2) if abroad else None,
            fingerprint=chance.randbytes(_FINGERPRINT_BYTES),
        )


def _placed(chance: random.Random, stamp: Stamp, box: Box) -> Stamp:
    x, y, width, height = (value + chance.random() for value in (*box.centre, 400, 270))
    return replace(stamp, box=box, frame=Frame(x, y, width, height, chance.random() / 10))

"""Invented readings, for testing the rules apart from the models."""

from datetime import date

from stampwise.geometry import Box
from stampwise.mrz import Zone
from stampwise.mrz.layouts import MRV_B, TD3
from stampwise.readings import Stamp

BOX = Box(10, 10, 200, 120)
HOLDER = {
    "document_code": "P",
    "issuer": "UTO",
    "name": "MARROWBY<<ILSE<TAVA",
    "document_number": "KT5520816",
    "nationality": "UTO",
    "birth_date": "790203",
    "sex": "F",
    "expiry_date": "280914",
}


def zone(layout=TD3, *, certain=True, **fields):
    return Zone.from_lines(layout.compose(HOLDER | fields), box=BOX, certain=certain)


def visa(code, expiry, issuer="FRA", **options):
    return zone(MRV_B, document_code=code, issuer=issuer, document_number="601442871", expiry_date=expiry, **options)


def altered(original, *, certain=True):
    """The zone with one digit of its document number changed."""
    first, second = original.lines
    return Zone.from_lines([first, f"{second[:3]}9{second[4:]}"], box=BOX, certain=certain)


UNREADABLE = Zone.from_lines([], box=BOX, certain=False)


def stamp(direction, day, country, /, **values):
    day = date.fromisoformat(day) if isinstance(day, str) else day
    return Stamp(BOX, **{"category": direction, "direction": direction, "date": day, "country": country} | values)


def entry(day, country="DEU", **values):
    return stamp("entry", day, country, **values)


def exit_(day, country="FRA", **values):
    return stamp("exit", day, country, **values)


def foreign(day=None, country=None, direction=None, **values):
    return stamp(direction, day, country, category="foreign", **values)


def stay(entered, left):
    return [entry(entered), exit_(left)]

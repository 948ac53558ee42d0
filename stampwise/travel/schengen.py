"""Who belongs to the Schengen area, and the dates on which its rules changed."""

from datetime import date

AREA = "Schengen"

ROLLING_WINDOW_BEGAN = date(2013, 10, 18)
"""Before this day the limit was three months in the six that follow a first entry."""

STAMPING_ENDED = date(2026, 4, 10)
"""The Entry/Exit System took over. From this day on, a missing stamp means nothing."""

_JOINED = {
    date(1995, 3, 26): "BEL DEU ESP FRA LUX NLD PRT",
    date(1997, 10, 26): "ITA",
    date(1997, 12, 1): "AUT",
    date(2000, 1, 1): "GRC",
    date(2001, 3, 25): "DNK FIN ISL NOR SWE",
    date(2007, 12, 21): "CZE EST HUN LTU LVA MLT POL SVK SVN",
    date(2008, 12, 12): "CHE",
    date(2011, 12, 19): "LIE",
    date(2023, 1, 1): "HRV",
    date(2024, 3, 31): "BGR ROU",
}
MEMBER_SINCE = {country: day for day, countries in _JOINED.items() for country in countries.split()}


def is_member(country: str, on: date) -> bool:
    """Whether days spent in `country` count towards the area's limit on that day."""
    return country in MEMBER_SINCE and MEMBER_SINCE[country] <= on


# The European Union, the EEA, Switzerland, and the small states whose nationals the area's members do not limit.
_FREE_SINCE = {
    date(2002, 6, 1): "CHE",
    date(2004, 5, 1): "CYP CZE EST HUN LTU LVA MLT POL SVK SVN",
    date(2007, 1, 1): "BGR ROU",
    date(2013, 7, 1): "HRV",
}
_FREE_MOVEMENT = {
    **dict.fromkeys([*MEMBER_SINCE, "IRL", "AND", "MCO", "SMR", "VAT"], (date.min, date.max)),
    **{country: (day, date.max) for day, countries in _FREE_SINCE.items() for country in countries.split()},
    "GBR": (date.min, date(2020, 12, 31)),
}

# Their visa waivers kept the older wording until amendments that were signed in April 2018.
_OLDER_WAIVERS = frozenset({"ATG", "BHS", "BRB", "KNA", "MUS", "SYC"})
_WAIVERS_AMENDED = date(2019, 1, 1)


def free_movement(nationality: str | None) -> tuple[date, date] | None:
    """The first and last day on which nationals are outside the limit on short stays, if they ever are."""
    return _FREE_MOVEMENT.get(nationality or "")


def rolling_window_surely_from(nationality: str | None) -> date:
    return _WAIVERS_AMENDED if nationality in _OLDER_WAIVERS else ROLLING_WINDOW_BEGAN

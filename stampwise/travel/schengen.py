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


# The rest of the European Union, and the small states whose nationals the area's members do not limit.
_FREE_TO_STAY = {*MEMBER_SINCE, "CYP", "IRL", "AND", "MCO", "SMR", "VAT"}
_BREXIT_TRANSITION_ENDED = date(2020, 12, 31)


def free_movement_until(nationality: str | None) -> date | None:
    """The last day on which nationals were outside the limit on short stays, or None if they never were."""
    if nationality == "GBR":
        return _BREXIT_TRANSITION_ENDED
    return date.max if nationality in _FREE_TO_STAY else None

"""A zone's YYMMDD dates, which have no century and may have unknown parts."""

import datetime
from typing import TypeAlias

ZoneDate: TypeAlias = datetime.date | str | None
"""A whole date; text such as `1964-07` or `1958` when parts are unknown; None when the year is."""

# Machine readable passports were first issued in 1980, so none expired before then.
_FIRST_EXPIRY_YEAR = 1980
_UNKNOWN = ("<<", "XX")


def expiry_date(text: str) -> ZoneDate:
    """Raises ValueError for a date that cannot exist."""
    if _has_no_year(text):
        return None
    return _in_year(_FIRST_EXPIRY_YEAR + (int(text[:2]) - _FIRST_EXPIRY_YEAR) % 100, text)


def birth_date(text: str, expiry: ZoneDate) -> ZoneDate:
    """The latest date that is neither in the future nor after the expiry. Raises ValueError if it cannot exist."""
    if _has_no_year(text):
        return None
    latest = datetime.date.today()
    if isinstance(expiry, datetime.date):
        latest = min(latest, expiry)
    year = latest.year - (latest.year - int(text[:2])) % 100
    born = _in_year(year, text)
    return born if str(born) <= str(latest) else _in_year(year - 100, text)


def _has_no_year(text: str) -> bool:
    return text[:2] in _UNKNOWN or text == "000000"


def _in_year(year: int, text: str) -> ZoneDate:
    month, day = (None if part in (*_UNKNOWN, "00") else int(part) for part in (text[2:4], text[4:6]))
    date = datetime.date(year, month or 1, day or 1)
    if month is None:
        return str(year)
    return date if day else f"{date:%Y-%m}"

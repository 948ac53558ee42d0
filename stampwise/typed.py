"""Dates and countries as people type them. What could mean two things is refused, with the cause."""

import calendar
import difflib
import re
from datetime import date

from .lexicon import fold, terms
from .mrz.countries import COUNTRIES

YEARS = range(1900, 2200)

_MONTHS = "january february march april may june july august september october november december"
_DATE_FORMS = "Write it as 2019-03-14, 14 March 2019, 2019-03 or 2019."
_SCHENGEN = {"SCHENGEN", "SCHENGEN AREA", "SCHENGEN ZONE"}
_EVERYDAY_NAMES = {
    "ARE": ("UAE", "EMIRATES"),
    "CZE": ("CZECH REPUBLIC",),
    "DEU": ("D",),
    "GBR": ("UK", "GB", "BRITAIN", "GREAT BRITAIN", "ENGLAND", "SCOTLAND", "WALES", "NORTHERN IRELAND"),
    "NLD": ("HOLLAND",),
    "NZL": ("NZ",),
    "TUR": ("TURKEY",),
    "USA": ("US", "AMERICA", "UNITED STATES OF AMERICA"),
}


def check_year(year: int) -> None:
    if year not in YEARS:
        raise ValueError(f"The year must lie between {YEARS[0]} and {YEARS[-1]}.")


def parse_days(text: str) -> tuple[date, date]:
    """The first and last day of the day, month or year that `text` names. Raises ValueError.

    >>> [str(day) for day in parse_days("Feb 2020")]
    ['2020-02-01', '2020-02-29']
    """
    year, month, day = _date_parts(text.strip())
    check_year(year)
    try:
        first = date(year, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        raise ValueError("The calendar has no such day.") from None
    last_month = month or 12
    return first, date(year, last_month, day or calendar.monthrange(year, last_month)[1])


def parse_home(text: str) -> str | None:
    """The code of the country that `text` names, or None for the Schengen area. Raises ValueError."""
    return None if fold(text).removeprefix("THE ") in _SCHENGEN else parse_country(text)


def parse_country(text: str) -> str:
    """The code of the country that `text` names. Raises ValueError."""
    name = fold(text).removeprefix("THE ")
    if name in COUNTRIES:
        return name
    names: dict[str, set[str]] = {each: {code} for code, everyday in _EVERYDAY_NAMES.items() for each in everyday}
    for term in terms():
        if term.kind == "country" and term.country:
            names.setdefault(term.text, set()).add(term.country)
    codes = names.get(name, set())
    if len(codes) == 1:
        return codes.pop()
    alike = [each for each in names if name in each.split()] or difflib.get_close_matches(name, names, cutoff=0.8)
    if candidates := sorted(codes or {code for each in alike for code in names[each]})[:6]:
        raise ValueError(f"It is not one country's name. Did you mean {' or '.join(candidates)}?")
    raise ValueError("No country has this name. Give a name, or a three-letter code such as GBR.")


def _date_parts(text: str) -> tuple[int, int | None, int | None]:
    if text.lower() == "today":
        return date.today().timetuple()[:3]
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return int(compact[1]), int(compact[2]), int(compact[3])
    parts = re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", text.lower()))
    years = [part for part in parts if part.isdecimal() and len(part) == 4]
    numbers = [int(part) for part in parts if part.isdecimal() and len(part) <= 2]
    months = [month for part in parts if (month := _month(part))]
    if not 0 < len(parts) == len(years) + len(numbers) + len(months) <= 3 or len(months) > 1:
        raise ValueError(f"This is not a date. {_DATE_FORMS}")
    if len(years) != 1:
        raise ValueError(f"A date needs one year of four digits. {_DATE_FORMS}")
    if len(numbers) == 2 and parts[0] != years[0]:
        numbers = _month_and_day(*numbers, dotted="." in text)
    month, day, *_ = [*months, *numbers, None, None]
    return int(years[0]), month, day


def _month(word: str) -> int | None:
    names = enumerate(_MONTHS.split(), 1)
    return next((number for number, name in names if len(word) >= 3 and name.startswith(word)), None)


def _month_and_day(first: int, second: int, *, dotted: bool) -> list[int]:
    """Those who write dates with dots put the day first. With slashes or hyphens, both orders are common."""
    if first != second and 0 < first <= 12 and 0 < second <= 12 and not dotted:
        months = _MONTHS.title().split()
        raise ValueError(f"This could be {first} {months[second - 1]} or {second} {months[first - 1]}. {_DATE_FORMS}")
    return [first, second] if second > 12 else [second, first]

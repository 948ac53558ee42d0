"""The day that a date line's text names."""

import contextlib
import datetime

from .months import MONTH_NUMBERS

_EARLIEST_YEAR = 1950


def parse_date(text: str, today: datetime.date) -> datetime.date | None:
    """Read `20 05 06 23` (with a security code), `18 JUN 2007`, `MAR 14 2019` or `2019 03 14`.

    Gives None for any other text, and for a day still to come.
    """
    parts = text.split()
    if len(parts) == 4 and len(parts[0]) == len(parts[2]) == 2 and all(part.isdigit() for part in parts):
        del parts[3]
    if len(parts) != 3:
        return None
    if parts[0] in MONTH_NUMBERS:
        month, day, year = parts
    else:
        day, month, year = reversed(parts) if len(parts[0]) == 4 else parts
    if len(day) > 2 or len(year) not in (2, 4) or (month not in MONTH_NUMBERS and len(month) > 2):
        return None
    with contextlib.suppress(ValueError):
        number = int(year) if len(year) == 4 else today.year - (today.year - int(year)) % 100
        date = datetime.date(number, MONTH_NUMBERS.get(month) or int(month), int(day))
        return date if date.year >= _EARLIEST_YEAR and date <= today else None
    return None

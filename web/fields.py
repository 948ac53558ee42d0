"""Form fields that take countries and days as people type them, and say why when they cannot."""

import datetime
from typing import Any

from wtforms import StringField

from stampwise.typed import parse_country, parse_days


class TypedField(StringField):  # type: ignore[misc]
    """Its data is None when it is left empty. What was typed stays in the form, whether or not it was understood."""

    def parse(self, text: str) -> Any:
        return text

    def process_formdata(self, values: list[str]) -> None:
        if values:
            self.data = None
            if text := " ".join(values[0].split()):
                self.data = self.parse(text)

    def _value(self) -> str:
        return str(self.raw_data[0] if self.raw_data else self.data or "")


class CountryField(TypedField):
    def parse(self, text: str) -> str:
        return parse_country(text[:100])


class DayField(TypedField):
    def parse(self, text: str) -> datetime.date:
        first, last = parse_days(text)
        if first != last:
            raise ValueError("Give the day too, as in 2019-03-14 or 14.3.2019.")
        return first


class PeriodField(TypedField):
    """A day, a month or a year, as its first and last day."""

    def parse(self, text: str) -> tuple[datetime.date, datetime.date]:
        return parse_days(text)

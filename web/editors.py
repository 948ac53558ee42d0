"""The forms in which an auditor corrects a case. Each turns what was typed into one correction."""

from typing import Any, cast

from wtforms import Form, IntegerField, RadioField, SelectChoice, SelectField, SelectMultipleField, TextAreaField
from wtforms.validators import InputRequired, NumberRange, Optional, ValidationError

from stampwise.corrections import ExemptPeriod, ProvedCrossing, StampValues
from stampwise.ids import LARGEST_ID
from stampwise.mrz import parse_mrz
from stampwise.readings import Stamp

from .fields import CountryField, DayField, PeriodField, TypedField

_NOT_SHOWN = SelectChoice("", "Not shown")


def _choices(**labels: str) -> list[SelectChoice]:
    return [SelectChoice(value, label) for value, label in labels.items()]


def _or_none(value: Any) -> Any:
    return value or None


def _given(_: Form, field: TypedField) -> None:
    if field.data is None and not field.errors:
        raise ValidationError("This is needed.")


class StampForm(Form):  # type: ignore[misc]
    date = DayField(description="2019-03-14 or 14.3.2019")
    country = CountryField(description="Its name or code")
    direction = RadioField(choices=[*_choices(entry="Entry", exit="Exit"), _NOT_SHOWN], coerce=_or_none)
    kind = SelectField(
        choices=_choices(crossing="Crossing", refused="Refused entry", annulled="Annulled", other="Visa or other")
    )
    mode = SelectField(
        "By", choices=[_NOT_SHOWN, *_choices(air="Air", sea="Sea", road="Road", rail="Rail")], coerce=_or_none
    )
    place = TypedField("Crossing point")
    code = TypedField()
    confirmed = RadioField(
        "I confirm that it is",
        choices=[*_choices(ink="Ink", copy="A copy"), SelectChoice("", "No opinion")],
        coerce=_or_none,
    )

    def values(self, shown: Stamp) -> StampValues:
        """All that the auditor let stand, too. A blank that was blank stays open to designs and better models."""
        typed = self.data
        confirmed = typed.pop("confirmed")
        values = {name: value for name, value in typed.items() if value or getattr(shown, name)}
        return cast(StampValues, values | ({"authenticity": confirmed} if confirmed else {}))


class ZoneForm(Form):  # type: ignore[misc]
    text = TextAreaField("Its lines", description="Type them as they are printed, even where a check digit is wrong.")

    def validate_text(self, field: TextAreaField) -> None:
        try:
            self.lines = parse_mrz(field.data or "").lines
        except ValueError as error:
            raise ValidationError(str(error)) from None


class CrossingForm(Form):  # type: ignore[misc]
    date = DayField(validators=[_given], description="2019-03-14 or 14.3.2019")
    country = CountryField(validators=[_given], description="The one entered or left")
    direction = RadioField(choices=_choices(entry="Entry", exit="Exit"), validators=[InputRequired("Choose one.")])
    proof = TypedField(validators=[_given], description="Such as a boarding pass and its flight number")

    def correction(self) -> ProvedCrossing:
        return ProvedCrossing(**self.data)


class ExemptionForm(Form):  # type: ignore[misc]
    first = PeriodField("From", [_given], description="A day, a month or a year")
    last = PeriodField("Until", description="Empty if it goes on")
    reason = TypedField(validators=[_given], description="Such as a residence permit, or an EU family member's card")

    def correction(self) -> ExemptPeriod:
        typed = self.data
        return ExemptPeriod(typed["first"][0], typed["last"] and typed["last"][1], typed["reason"])


class MoveForm(Form):  # type: ignore[misc]
    pages = SelectMultipleField(coerce=int, validate_choice=False)
    target = IntegerField(validators=[Optional(), NumberRange(0, LARGEST_ID)])
    """0 stands for a new case."""

"""The form in which an auditor enters a period whose days do not count."""

from flask_wtf import FlaskForm
from wtforms import DateField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, Optional, ValidationError

from stampwise.typed import YEARS


def _plausible(_: FlaskForm, field: DateField) -> None:
    """A browser takes a year typed as 19 for the year 19, which would exempt everything since."""
    if field.data and field.data.year not in YEARS:
        raise ValidationError("Give the year in full.")


class ExemptionForm(FlaskForm):  # type: ignore[misc]
    first = DateField("First day", [InputRequired(), _plausible])
    last = DateField("Last day", [Optional(), _plausible], description="Empty if it goes on.")
    reason = StringField("Reason", [DataRequired(), Length(max=200)], [lambda text: " ".join((text or "").split())])

    def validate_last(self, field: DateField) -> None:
        if field.data and self.first.data and field.data < self.first.data:
            raise ValidationError("This is before the first day.")

    def validate_reason(self, field: StringField) -> None:
        if not str(field.data).isprintable():
            raise ValidationError("Use only visible characters.")

"""The forms for names, passwords and roles."""

import unicodedata

from flask_wtf import FlaskForm
from wtforms import PasswordField, SelectChoice, SelectField, StringField
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length, ValidationError

from stampwise.store.users import ROLES

SHORTEST_PASSWORD = 12
LONGEST_PASSWORD = 1000


def _tidy(name: str | None) -> str:
    return " ".join(unicodedata.normalize("NFC", name or "").split())


def _visible(_: FlaskForm, field: StringField) -> None:
    if not field.data.isprintable():
        raise ValidationError("Use only visible characters.")


def _name_field(label: str = "Name") -> StringField:
    return StringField(label, [DataRequired(), Length(max=100), _visible], [_tidy])


class LoginForm(FlaskForm):  # type: ignore[misc]
    name = _name_field()
    password = PasswordField("Password", [InputRequired(), Length(max=LONGEST_PASSWORD)])


class NewPasswordForm(FlaskForm):  # type: ignore[misc]
    password = PasswordField(
        "Password",
        [InputRequired(), Length(SHORTEST_PASSWORD, LONGEST_PASSWORD)],
        description=f"At least {SHORTEST_PASSWORD} characters.",
    )
    repeated = PasswordField("Password again", [InputRequired(), EqualTo("password", "The two passwords differ.")])


class SetupForm(NewPasswordForm):
    name = _name_field()


class ChangePasswordForm(NewPasswordForm):
    current = PasswordField("Current password", [InputRequired(), Length(max=LONGEST_PASSWORD)])

    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        self.password.label.text, self.repeated.label.text = "New password", "New password again"


class RoleForm(FlaskForm):  # type: ignore[misc]
    role = SelectField("Role", choices=[SelectChoice(role, role.capitalize()) for role in ROLES], default="auditor")


class InviteForm(RoleForm):
    name = _name_field()


class TokenForm(FlaskForm):  # type: ignore[misc]
    name = _name_field("What it is for")

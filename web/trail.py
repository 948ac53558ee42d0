"""Reading the trail."""

import datetime
from typing import Any, get_args

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import Form, IntegerField, SelectChoice, SelectField
from wtforms.validators import NumberRange, Optional

from stampwise.ids import LARGEST_ID
from stampwise.store import trail
from stampwise.store.accounts import list_accounts

from .access import requires
from .context import current_store
from .fields import PeriodField

EVENTS_PER_PAGE = 100

blueprint = Blueprint("trail", __name__)


@blueprint.app_template_filter()
def action_name(action: str) -> str:
    return action.replace("-", " ").capitalize()


def _choices(no_choice: str, labels: dict[Any, str]) -> list[SelectChoice]:
    return [SelectChoice("", no_choice), *(SelectChoice(str(value), label) for value, label in labels.items())]


class Filters(Form):  # type: ignore[misc]
    user = SelectField("Who", [Optional()], coerce=lambda value: int(value) if value else None)
    action = SelectField("What", [Optional()])
    case = IntegerField("Case number", [Optional(), NumberRange(0, LARGEST_ID)])
    first = PeriodField("From")
    last = PeriodField("Until")
    before = IntegerField("Before", [Optional(), NumberRange(0, LARGEST_ID)])

    @property
    def selection(self) -> trail.Selection:
        first, last = self.first.data, self.last.data
        since = first and datetime.datetime.combine(first[0], datetime.time.min).astimezone()
        until = last and datetime.datetime.combine(last[1], datetime.time.max).astimezone()
        return trail.Selection(self.user.data, self.action.data or None, self.case.data, since, until)


@blueprint.get("/trail")
@requires("administrator")
def index() -> ResponseReturnValue:
    store, filters = current_store(), Filters(request.args)
    found = []
    names = {account.id: account.name for account in list_accounts(store)}
    filters.user.choices = _choices("Anybody", names)
    filters.action.choices = _choices("Anything", {each: action_name(each) for each in sorted(get_args(trail.Action))})
    if filters.validate():
        found = trail.events(store, filters.selection, before=filters.before.data, limit=EVENTS_PER_PAGE + 1)
    shown = found[:EVENTS_PER_PAGE]
    return render_template(
        "trail.html",
        filters=filters,
        chosen={field.name: request.args[field.name] for field in filters if field.data and field.name != "before"},
        names=names,
        events=shown,
        older=shown[-1].id if len(found) > len(shown) else None,
    )

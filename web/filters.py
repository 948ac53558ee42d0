"""The form that narrows the queue. It lives in the address, so a narrowed queue can be bookmarked."""

from collections.abc import Mapping
from typing import get_args

from werkzeug.datastructures import MultiDict
from wtforms import Form, IntegerField, SelectChoice, SelectField
from wtforms.validators import NumberRange, Optional

from stampwise.findings.finding import Gap, Suspicion
from stampwise.ids import LARGEST_ID
from stampwise.store.queue import Filters
from stampwise.store.ranking import CaseState, Verdict

from .fields import CountryField, PeriodField
from .wording import finding_name

_ANY = SelectChoice("", "Any")
_VERDICTS = [SelectChoice(verdict, verdict.title()) for verdict in get_args(Verdict)]
_FINDINGS = [
    SelectChoice(code, finding_name(code), optgroup=group)
    for group, codes in (("Suspicions", Suspicion), ("Gaps", Gap))
    for code in sorted(get_args(codes))
]


class FilterForm(Form):  # type: ignore[misc]
    state = SelectField(choices=["", *get_args(CaseState)], default="")
    verdict = SelectField("Decision", choices=[_ANY, *_VERDICTS], default="")
    finding = SelectField(choices=[_ANY, *_FINDINGS], default="")
    batch_id = IntegerField("Batch", [Optional(), NumberRange(1, LARGEST_ID)])
    nationality = CountryField()
    visited = CountryField("Travelled to")
    added_from = PeriodField("Added from")
    added_to = PeriodField("Added until")

    def __init__(self, sent: Mapping[str, str]) -> None:
        super().__init__(MultiDict(sent))
        self.given = {name: value for name, value in sent.items() if name in self and value.strip()}
        self.validate()

    @property
    def filters(self) -> Filters:
        values = {name: value or None for name, value in self.data.items()}
        first, last = values.pop("added_from"), values.pop("added_to")
        return Filters(**values, added_from=first and first[0], added_to=last and last[1])

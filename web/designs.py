"""Teaching a stamp's design, seeing first what it would reach, and undoing it."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from wtforms import Form, RadioField, StringField
from wtforms.validators import DataRequired, ValidationError

from stampwise import networks
from stampwise.geometry import Box
from stampwise.lexicon import terms
from stampwise.readings import Direction
from stampwise.report import Region
from stampwise.stamps.designs import may_be_schengen
from stampwise.stamps.signatures import signature_version
from stampwise.store import designs
from stampwise.store.impressions import Impression
from stampwise.store.preview import CASES_PREVIEWED, is_a_sample, preview
from stampwise.typed import parse_country

from .access import actor, requires
from .context import ID, STAMP, current_store
from .sheets import anchor_of

DIRECTIONS: dict[str, Direction | None] = {"entry": "entry", "exit": "exit", "either": None}

blueprint = Blueprint("designs", __name__)


class DesignForm(Form):  # type: ignore[misc]
    """Sent with GET for a preview, and with POST to teach. The application checks the CSRF token of every POST."""

    country = StringField("Country", [DataRequired()], description="Its name, or its three-letter code.")
    direction = RadioField("Direction", choices=list(DIRECTIONS))

    def __init__(self, example: Impression, sent: MultiDict[str, str]) -> None:
        super().__init__(sent or None, country=example.stamp.country, direction=example.stamp.direction)
        self.example = example

    def validate_country(self, field: StringField) -> None:
        try:
            self.code = parse_country(field.data)
        except ValueError as error:
            raise ValidationError(str(error)) from None
        if may_be_schengen(self.code, self.example.stamp.date):
            raise ValidationError(f"{self.code} is in the Schengen area. Teach it from a stamp dated before it joined.")

    @property
    def answer(self) -> tuple[str, Direction | None]:
        return self.code, DIRECTIONS[self.direction.data]


@blueprint.get("/designs")
@requires("auditor")
def index() -> ResponseReturnValue:
    store = current_store()
    return render_template(
        "designs/index.html",
        catching_up=designs.is_catching_up(store),  # first, so that the counts are final if it is false
        designs=designs.taught_designs(store),
        current_model=signature_version(networks.versions()),
    )


@blueprint.route(f"{STAMP}/teach", methods=["GET", "POST"])
@requires("auditor")
def teach(case_id: int, page_id: int, box: Box) -> ResponseReturnValue:
    store, region = current_store(), Region(page_id, box)
    example = designs.load_example(store, case_id, region) or abort(404, "This case has no foreign stamp there.")
    back = url_for("cases.show", case_id=case_id, _anchor=anchor_of(region))
    sent = request.form if request.method == "POST" else request.args
    form = DesignForm(example, sent)
    named = bool(sent) and form.validate()
    if named and request.method == "POST" and designs.teach(store, example, *form.answer, user_id=actor().id):
        return redirect(back, 303)
    taught = designs.design_taught_from(store, example)
    return render_template(
        "designs/teach.html",
        example=example,
        back=back,
        form=form,
        countries=_country_names(),
        taught=taught,
        sample=CASES_PREVIEWED if is_a_sample(store) else None,
        groups=preview(store, example, *form.answer) if named and not taught else None,
    )


@blueprint.post(f"/designs/<{ID}:design_id>/undo")
@requires("auditor")
def undo(design_id: int) -> ResponseReturnValue:
    if not designs.undo(current_store(), design_id, user_id=actor().id):
        abort(404, "There is no such design. It may have been undone already.")
    return redirect(url_for(".index"), 303)


def _country_names() -> list[tuple[str, str | None]]:
    """The commonest in Latin letters, each with its code, for the form to suggest."""
    common = (term for term in terms() if term.kind == "country" and term.rank == 0 and term.text.isascii())
    return sorted({(term.text.title(), term.country) for term in common})

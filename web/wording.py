"""Template filters that put values into words."""

import datetime
import math
import re

from flask import Blueprint
from markupsafe import Markup, escape

from stampwise.findings import SUSPICIONS
from stampwise.readings import Stamp

from .sheets import anchor_of

blueprint = Blueprint("wording", __name__)
blueprint.add_app_template_filter(anchor_of, "anchor")
blueprint.add_app_template_filter(math.degrees)

_KINDS = {"refused": "Refused entry", "annulled": "Annulled stamp", "other": "Visa or office stamp"}


@blueprint.app_template_filter()
def number(value: int) -> str:
    return f"{value:,}"


@blueprint.app_template_filter()
def counted(value: int, noun: str) -> str:
    return f"{value:,} {noun}{'' if value == 1 else 's'}"


@blueprint.app_template_filter()
def moment(value: datetime.datetime) -> str:
    """In the server's time zone."""
    return f"{value.astimezone():%Y-%m-%d %H:%M}"


@blueprint.app_template_filter()
def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}."


@blueprint.app_template_filter()
def unbroken_dates(text: str) -> Markup:
    """Keeps a line from ending at a date's hyphen."""
    return Markup(re.sub(r"\d{4}-\d\d-\d\d", r"<time>\g<0></time>", str(escape(text))))


@blueprint.app_template_filter()
def finding_name(code: str) -> str:
    return code.replace("-", " ").capitalize().replace("Mrz", "MRZ")


@blueprint.app_template_test()
def suspicion(code: str) -> bool:
    return code in SUSPICIONS


@blueprint.app_template_filter()
def stamp_name(stamp: Stamp) -> str:
    if stamp.kind != "crossing":
        return _KINDS[stamp.kind]
    if stamp.category == "foreign":
        return f"Foreign {stamp.direction or 'stamp'}"
    return (stamp.direction or stamp.category or "stamp").capitalize()


@blueprint.app_template_filter()
def unsure_values(stamp: Stamp) -> list[str]:
    """What a border stamp should say, and the readers could not tell."""
    wanted = () if stamp.kind == "other" else ("country", "direction", "date")
    return [name for name in wanted if getattr(stamp, name) is None]

"""Template filters that put values into words."""

import datetime
import math
import re
from itertools import groupby

from flask import Blueprint
from markupsafe import Markup, escape

from stampwise.corrections import Correction
from stampwise.findings import SUSPICIONS
from stampwise.mrz import Zone
from stampwise.mrz.layouts import LAYOUTS
from stampwise.readings import Stamp
from stampwise.wording import counted

from .sheets import anchor_of

blueprint = Blueprint("wording", __name__)
blueprint.add_app_template_filter(anchor_of, "anchor")
blueprint.add_app_template_filter(counted)
blueprint.add_app_template_filter(math.degrees)

_KINDS = {"refused": "Refused entry", "annulled": "Annulled stamp", "other": "Visa or office stamp"}


@blueprint.app_template_filter()
def number(value: int) -> str:
    return f"{value:,}"


@blueprint.app_template_filter()
def moment(value: datetime.datetime) -> str:
    """In the server's time zone."""
    return f"{value.astimezone():%Y-%m-%d %H:%M}"


@blueprint.app_template_filter()
def roughly(seconds: float) -> str:
    """An estimate of a time, in one unit."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(5 * max(1, round(seconds / 5)), "second")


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
def correction_type(correction: Correction) -> str:
    return str(correction.__struct_config__.tag)


@blueprint.app_template_filter()
def changes(stamp: Stamp, as_read: Stamp) -> list[str]:
    """The values that an auditor replaced."""
    names = ("kind", "date", "country", "direction", "mode", "place", "code")
    return [str(read) for name in names if (read := getattr(as_read, name)) not in (None, getattr(stamp, name))]


@blueprint.app_template_filter()
def marked_lines(zone: Zone) -> list[list[tuple[str, str]]]:
    """Each line in runs of characters, with what is the matter with them: `unsure`, `failing`, both or nothing."""
    if not zone.format:
        return []
    layout, faulty = LAYOUTS[zone.format], {*zone.failed_checks, *zone.impossible_dates}
    spans = [layout.checks[name].digit for name in zone.failed_checks]
    spans += [field.span for name, field in layout.fields.items() if name in faulty]
    matters = {"unsure": set(zone.unsure), "failing": {place for span in spans for place in span.positions}}

    def runs(row: int, line: str) -> list[tuple[str, str]]:
        named = (
            (" ".join(name for name in matters if (row, at) in matters[name]), each) for at, each in enumerate(line)
        )
        return [(name, "".join(each for _, each in run)) for name, run in groupby(named, key=lambda pair: pair[0])]

    return [runs(row, line) for row, line in enumerate(zone.lines)]


@blueprint.app_template_filter()
def unsure_values(stamp: Stamp) -> list[str]:
    """What a border stamp should say, and the readers could not tell."""
    wanted = () if stamp.kind == "other" else ("country", "direction", "date")
    return [name for name in wanted if getattr(stamp, name) is None]

"""`stampwise inspect`. It runs wherever Python does, so it imports nothing that only Unix has."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import msgspec

from ..cores import usable_cores
from ..inspection import Only, inspect_files
from ..mrz import Zone
from ..pages.noise import decoders_silenced
from ..readings import Stamp
from ..report import PageReport
from .errors import SOME_INPUT_UNREADABLE, NoFilesError, SetupError
from .terminal import page_name, say_unreadable


@decoders_silenced()
def print_reports(
    paths: Sequence[str], *, as_json: bool, only: Only | None, masks: Path | None, crops: Path | None, jobs: int | None
) -> int:
    """Return the exit status."""
    pages = unreadable = 0
    jobs = jobs or usable_cores()
    try:
        for report in inspect_files(paths, only, home=_home_country(), masks=masks, crops=crops, jobs=jobs):
            pages += 1
            if as_json:
                click.echo(msgspec.json.encode(report.as_dict()))
            elif not report.error:
                click.echo("\n".join(describe(report, only)))
            if report.error:
                unreadable += 1
                say_unreadable(report.file, report.page, report.error)
    except BrokenPipeError:
        raise
    except OSError as error:  # from writing, since a file that cannot be read gets a report
        raise SetupError(str(error)) from None
    if not pages:
        raise NoFilesError
    return SOME_INPUT_UNREADABLE if unreadable else 0


def describe(report: PageReport, only: Only | None) -> Iterator[str]:
    """The report's lines for people. A question mark stands for an unsure value."""
    yield click.style(f"{page_name(report.file, report.page)} ({report.width} x {report.height})", bold=True)
    if only != "stamps":
        yield from _describe_zone(report.mrz)
    if only != "mrz":
        yield from map(_describe_stamp, report.stamps) if report.stamps else ["  No stamps"]


def _describe_zone(zone: Zone | None) -> Iterator[str]:
    if zone is None or not zone.lines:
        yield "  MRZ    cannot be read" if zone else "  No MRZ"
        return
    faults = [f"wrong check digit for {name}" for name in zone.failed_checks]
    faults += [f"impossible {name}" for name in zone.impossible_dates]
    verdict = "valid" if zone.valid else click.style(f"not valid ({', '.join(faults).replace('_', ' ')})", fg="red")
    yield f"  MRZ    {zone.format}, {verdict}, {'read with certainty' if zone.certain else 'some characters unsure'}"
    name = ", ".join(filter(None, [zone.surname, zone.given_names]))
    holder = f"{name or '?'}; {zone.nationality or '?'}; sex {zone.sex or '?'}; born {zone.birth_date or '?'}"
    document = f"number {zone.document_number or '?'}; issued by {zone.issuer or '?'}"
    if zone.expiry_date:
        document += f"; expires {zone.expiry_date}"
    yield from (f"         {line}" for line in (*zone.lines, holder, document))
    for value in zone.printed:
        if value.differs:
            yield click.style(f"         {value.field.replace('_', ' ')} is printed as {value.differs}", fg="red")


def _describe_stamp(stamp: Stamp) -> str:
    unknown = "foreign" if stamp.category == "foreign" else "?"
    what = (stamp.direction or unknown) if stamp.kind == "crossing" else stamp.kind
    authenticity = click.style(f"{stamp.authenticity:<12}", fg="red" if stamp.authenticity == "copy" else None)
    return (
        f"  Stamp  {stamp.date or '?'!s:<10}  {stamp.country or '?':<3}  {what:<8}  {stamp.mode or '?':<4}  "
        f"{authenticity}  at {stamp.box[0]}, {stamp.box[1]}{f'  {stamp.place}' if stamp.place else ''}"
    )


def _home_country() -> str | None:
    """The one setting that bears on a page's report. Loading the settings takes longer than reading a page."""
    if not os.environ.get("STAMPWISE_HOME_COUNTRY"):
        return None
    from .settings import load_settings

    return load_settings().home_country

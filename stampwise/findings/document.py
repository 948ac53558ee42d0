"""Rules about the machine readable zones."""

from collections.abc import Iterator

from ..mrz import Zone
from ..report import Region
from ..wording import joined
from .case import Case
from .finding import Finding

_WORDS = {
    "document_number": "the document number",
    "surname": "the surname",
    "birth_date": "the date of birth",
    "expiry_date": "the expiry date",
    "optional_data": "the personal number",
    "composite": "the zone as a whole",
}


def mrz_check_failed(case: Case) -> Iterator[Finding]:
    """One finding for each data page and each visa, however often it was scanned."""
    seen = set()
    for page, report in case.pages.items():
        for place, zone in enumerate(report.zones):
            if zone.certain and not zone.valid and zone.lines not in seen:
                seen.add(zone.lines)
                document = "visa" if zone.is_visa else "data page"
                message = f"The {document}'s MRZ is clearly printed, but {_faults(zone)}."
                yield Finding.of("mrz-check-failed", message, [Region(page, zone.box)], about=(page, place))


def mrz_differs_from_print(case: Case) -> Iterator[Finding]:
    """One finding for a data page, however often it was scanned and whichever scan shows the difference."""
    seen = set()
    for page, report in case.pages.items():
        for zone in report.zones:
            if (differing := [value for value in zone.printed if value.differs]) and zone.lines not in seen:
                seen.add(zone.lines)
                differences = "; ".join(
                    f"{_WORDS[value.field]} is {getattr(zone, value.field)} in the MRZ and {value.differs} in print"
                    for value in differing
                )
                evidence = [*(Region(page, each.box) for each in differing), Region(page, zone.box)]
                message = f"The data page contradicts itself: {differences}."
                yield Finding.of("mrz-differs-from-print", message, evidence, about=page)


def unsure_data_page(case: Case) -> Iterator[Finding]:
    """An unsure zone whose check digits hold raises nothing, as they vouch for its number and dates."""
    for booklet in case.booklets:
        zone, region = booklet.zone, booklet.data_page
        if zone and not zone.certain and not zone.valid:
            message = (
                f"The MRZ was not read with certainty, and as read {_faults(zone)}."
                if zone.lines
                else "The MRZ could not be read."
            )
            yield Finding.of("needs-reading", message, [region], about=f"mrz {region.page}")


def _faults(zone: Zone) -> str:
    faults = [f"{_WORDS[name]} cannot exist" for name in zone.impossible_dates]
    if failed := [_WORDS[name] for name in zone.failed_checks]:
        digits, are = ("digits", "are") if len(failed) > 1 else ("digit", "is")
        faults.append(f"the check {digits} for {joined(failed)} {are} wrong")
    return ", and ".join(faults)

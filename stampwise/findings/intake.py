"""Gaps in the input: files that could not be read, and pages whose owner is not known."""

from collections.abc import Iterator
from pathlib import PurePath

from ..authenticity.outcomes import Twin
from ..pages import split_booklets
from ..report import PageReport, Region
from ..screening.holders import differences
from .case import Booklet, Case
from .finding import Counterpart, Finding

_NOTES = {".csv", ".htm", ".html", ".ini", ".json", ".jsonl", ".log", ".md", ".txt", ".xls", ".xlsx", ".xml"}


def unreadable_file(case: Case) -> Iterator[Finding]:
    for page, report in case.pages.items():
        if report.error:
            what = f"Page {report.page} of {report.file}" if (report.page or 1) > 1 else report.file
            message = f"{what} could not be read: {report.error.rstrip('.')}."
            yield Finding.of("unreadable-file", message, [Region(page)], about=page)


def no_data_page(case: Case) -> Iterator[Finding]:
    for booklet in case.booklets:
        if booklet.zone is None and any(not report.error for report in booklet.pages.values()):
            message = "No data page was found, so it is not known whose pages these are."
            yield Finding.of("no-data-page", message, [booklet.data_page], about=booklet.data_page.page)


def ownership_unsure(case: Case) -> Iterator[Finding]:
    for booklet in case.booklets:
        if strays := _stray_stamps(case, booklet):
            message = (
                "Stamps are dated outside this passport's validity. It was scanned together with others, "
                "so their pages may belong to someone else."
            )
            yield Finding.of("ownership-unsure", message, strays, about=booklet.data_page.page)
        elif strangers := _further_data_pages(booklet):
            message = "Another passport's data page lies among this one's pages. Move its pages to their own case."
            yield Finding.of("ownership-unsure", message, strangers, about=booklet.data_page.page)
    if twins := _also_in_another_passport(case):
        message = (
            "A stamp is in another passport too, down to the flaws in its ink. Either one page was scanned into both "
            "cases, or the stamp was copied together with what lies around it."
        )
        others = {twin.other.page: Counterpart(twin.case, twin.other) for twin in twins if twin.case}
        regions = dict.fromkeys(twin.region for twin in twins)
        yield Finding.of("ownership-unsure", message, list(regions), about="twins").against(*others.values())


def ownership_doubt(case: Case) -> str | None:
    """Why some of the stamps may not be the holder's. While there is a reason, travel raises no suspicion."""
    if any(booklet.zone is None for booklet in case.booklets):
        return "no data page says whose stamps these are"
    if any(_stray_stamps(case, booklet) or _further_data_pages(booklet) for booklet in case.booklets):
        return "some pages may belong to someone else"
    if _also_in_another_passport(case):
        return "a page may belong to another passport"
    if any(booklet.cut_short for booklet in case.booklets):
        return "the pages after an unreadable MRZ went to another case, and may be this passport's"
    if any(map(_is_lost_page, case.pages.values())):
        return "a page could not be read"
    if any(map(_has_unexplained_portrait, case.booklets)):
        return "a page with a portrait but no MRZ may be a visa or another person's data page"
    return None


def _also_in_another_passport(case: Case) -> list[Twin]:
    return [twin for twin in case.comparisons.twins if not twin.agreement.apart]


def _stray_stamps(case: Case, booklet: Booklet) -> list[Region]:
    if not booklet.shares_bundle:
        return []
    by_date = case.outside_validity(booklet)
    strays = [crossing for crossings in by_date.values() for crossing in crossings]
    # A foreign stamp's date is easily misread, or is the end of a permitted stay, so one alone shows nothing.
    if len(by_date) == 1 and all(crossing.abroad for crossing in strays):
        return []
    return [crossing.region for crossing in strays]


def _further_data_pages(booklet: Booklet) -> list[Region]:
    """Newer models can find one that was missed when the booklet was formed, and two can lie on one scan."""
    passports = {page: each.mrz for page, each in booklet.pages.items() if each.mrz and each.mrz.format == "TD3"}
    later = [Region(list(passports)[run.start]) for run in split_booklets(list(passports.values()))[1:]]
    beside = [
        Region(page, other.box)
        for page, passport in passports.items()
        for other in booklet.pages[page].other_zones
        if other.format == "TD3" and differences(passport, other)
    ]
    return later + beside


def _is_lost_page(report: PageReport) -> bool:
    return bool(report.error) and PurePath(report.file).suffix.lower() not in _NOTES


def _has_unexplained_portrait(booklet: Booklet) -> bool:
    """Many passports repeat the portrait on the page beside the data page."""
    data_page = list(booklet.pages).index(booklet.data_page.page)
    return any(
        report.portrait and not report.mrz and abs(position - data_page) > 1
        for position, report in enumerate(booklet.pages.values())
    )

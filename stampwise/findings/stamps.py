"""Rules about single stamps."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from operator import itemgetter

from ..mrz import Zone
from ..readings import CONFIRMED
from ..report import Region
from ..screening.holders import is_sure
from ..travel import Crossing
from .case import Booklet, Case
from .finding import Finding


def copied_stamp(case: Case) -> Iterator[Finding]:
    """A photocopied passport is one remark, even if a few of its pages were not known for photocopies."""
    stamps = [(page, stamp) for page, report in case.pages.items() for stamp in report.stamps if not stamp.sticker]
    photocopied = [page for page, stamp in stamps if stamp.photocopied and stamp.authenticity == "undetermined"]
    copies = [(page, stamp) for page, stamp in stamps if stamp.authenticity == "copy"]
    if 2 * len(photocopied) > len(stamps):
        copies = [(page, stamp) for page, stamp in copies if stamp.authenticity_reason == CONFIRMED]
    if photocopied:
        message = "Pages of this passport are photocopies, so their stamps cannot be checked. Scan the original."
        yield Finding.of("photocopied-pages", message, map(Region, photocopied), about="case")
    for page, group in groupby(copies, itemgetter(0)):
        regions = [Region(page, stamp.box) for _, stamp in group]
        subject = "A stamp on this page looks" if len(regions) == 1 else f"{len(regions)} stamps on this page look"
        yield Finding.of("copied-stamp", f"{subject} printed or copied, not made with ink.", regions, about=page)


def date_outside_validity(case: Case) -> Iterator[Finding]:
    """One date may be misread, and people do leave on expired passports. It takes two dates and an entry.

    In a bundle of several booklets the same dates put the pages' ownership in doubt instead.
    """
    for booklet in case.booklets:
        odd = {} if booklet.shares_bundle else _odd_home_stamps(case, booklet)
        if not (odd and booklet.zone and booklet.validity):
            continue
        expiry, page = booklet.validity[1], booklet.data_page.page
        late = {day: crossing for day, crossing in odd.items() if day > expiry}
        entered = any(each.direction == "entry" for each in late.values())
        if len(late) > 1 and entered and is_sure(booklet.zone, "expiry_date"):
            message = (
                f"Stamps are dated {_listed(late)}, after the passport expired on {expiry}. "
                "Look for an endorsement that extends it."
            )
            evidence = [*(crossing.region for crossing in late.values()), booklet.data_page]
            yield Finding.of("date-outside-validity", message, evidence, about=page)
        elif len(unborn := _before_birth(booklet.zone, odd)) > 1:
            message = f"Stamps are dated {_listed(unborn)}, before the holder was born on {booklet.zone.birth_date}."
            evidence = [*(crossing.region for crossing in unborn.values()), booklet.data_page]
            yield Finding.of("date-outside-validity", message, evidence, about=f"birth {page}")
        else:
            message = f"A stamp reads {_listed(odd)}, which does not fit a passport that expires on {expiry}."
            evidence = [crossing.region for crossing in odd.values()]
            yield Finding.of("needs-reading", message, evidence, about=f"validity {page}")


def _odd_home_stamps(case: Case, booklet: Booklet) -> dict[date, Crossing]:
    return {
        day: crossing
        for day, crossings in case.outside_validity(booklet).items()
        for crossing in crossings
        if crossing.area == case.home_area
    }


def _before_birth(zone: Zone, days: dict[date, Crossing]) -> dict[date, Crossing]:
    born = zone.birth_date if isinstance(zone.birth_date, date) and is_sure(zone, "birth_date") else date.min
    return {day: crossing for day, crossing in days.items() if day < born}


def _listed(days: dict[date, Crossing]) -> str:
    return ", ".join(map(str, sorted(days)))

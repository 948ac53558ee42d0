"""Rules that compare the holder with visas, other cases, watchlists and portraits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations, product

from ..mrz import Zone
from ..report import Region
from ..screening.entries import Listing, grounds
from ..screening.holders import Document, differences, document_key, number_is_sure
from ..wording import joined
from .case import Booklet, Case
from .finding import Counterpart, Finding
from .intake import ownership_doubt

_CHILDHOOD = timedelta(days=18 * 365)
_FACE_SETTLED = timedelta(days=21 * 365)
"""The age at expiry from which a passport, valid for five years, shows its holder at 16 or more."""


def visa_holder_differs(case: Case) -> Iterator[Finding]:
    for booklet in case.booklets:
        if not (passport := booklet.zone):
            continue
        visas = {each.zone.lines: each for each in case.documents if each.page in booklet.pages and each.zone.is_visa}
        for visa in visas.values():
            differing = differences(passport, visa.zone)
            if not differing or _is_child_of(passport, visa.zone, differing):
                continue
            evidence = [Region(visa.page, visa.zone.box), booklet.data_page]
            message = f"A visa and the data page differ in the {joined(differing)}."
            if booklet.shares_bundle and (ownership_doubt(case) or _precedes_data_page(visa, booklet)):
                message += " The passport was scanned together with others, so the page may be someone else's."
                yield Finding.of("ownership-unsure", message, evidence, about=f"visa {visa.page}")
            else:
                yield Finding.of("visa-holder-differs", message, evidence, about=visa.page)


def number_shared_by_holders(case: Case) -> Iterator[Finding]:
    for own, other in (*combinations(case.documents, 2), *product(case.documents, case.comparisons.same_number)):
        key = document_key(own.zone)
        if key and key == document_key(other.zone) and (differing := differences(own.zone, other.zone)):
            message = f"{_whose(other)} has the same issuer and number, but differs in the {joined(differing)}."
            about = f"{own.page} {other.page}"
            finding = Finding.of("number-shared-by-holders", message, [Region(own.page, own.zone.box)], about=about)
            yield _beside(finding, other, Region(other.page, other.zone.box))


def watchlist_match(case: Case) -> Iterator[Finding]:
    for listing in case.comparisons.listings:
        hits = [(each, agreed) for each in case.documents if (agreed := grounds(each.zone, listing.entry))]
        if not hits:
            continue
        sure = [(each, agreed) for each, agreed in hits if "name" in agreed or number_is_sure(each.zone)]
        evidence = [Region(each.page, each.zone.box) for each, _ in sure or hits]
        if sure:
            agreed = max((agreed for _, agreed in sure), key=len)
            message = f'An entry of the watchlist "{listing.watchlist}" has the same {joined(agreed)}.'
            finding = Finding.of("watchlist-match", message, evidence, about=_about(listing))
        else:
            message = f'The document number is unsure, and as read it is on the watchlist "{listing.watchlist}".'
            finding = Finding.of("needs-reading", message, evidence, about=_about(listing))
        yield replace(finding, listing=listing)


def portrait_match(case: Case) -> Iterator[Finding]:
    for own, other in case.comparisons.alike:
        evidence = [Region(own.page, own.portrait)]
        if isinstance(other, Listing):
            message = f'The portrait resembles a photo on the watchlist "{other.watchlist}".'
            yield replace(Finding.of("portrait-match", message, evidence, about=_about(other)), listing=other)
        # People change their surnames, and twins share all but their given names.
        elif (differing := differences(own.zone, other.zone)) not in ([], ["surname"], ["given names"]):
            message = f"{_whose(other)} has a portrait like this one, but differs in the {joined(differing)}."
            finding = Finding.of("portrait-match", message, evidence, about=sorted([own.page, other.page]))
            yield _beside(finding, other, Region(other.page, other.portrait))


def portrait_differs(case: Case) -> Iterator[Finding]:
    for own, other in case.comparisons.unlike:
        same_document = own.zone.document_number == other.zone.document_number
        if same_document or not any(_expires_before_age(each.zone, _FACE_SETTLED) for each in (own, other)):
            message = f"{_whose(other)} is the same holder's, but its portrait seems to show someone else."
            about = sorted([own.page, other.page])
            finding = Finding.of("portrait-differs", message, [Region(own.page, own.portrait)], about=about)
            yield _beside(finding, other, Region(other.page, other.portrait))


def uncompared_portrait(case: Case) -> Iterator[Finding]:
    for own in case.comparisons.uncompared:
        message = "The portrait was not compared, because the face models or the scan could not be loaded."
        yield Finding.of("needs-reading", message, [Region(own.page, own.portrait)], about=f"portrait {own.page}")


def _is_child_of(passport: Zone, visa: Zone, differing: Sequence[str]) -> bool:
    """Children were once entered in a parent's passport, and had their visas there."""
    if differing != ["given names", "date of birth"] or not _expires_before_age(visa, _CHILDHOOD):
        return False
    parent, child = passport.birth_date, visa.birth_date
    return isinstance(parent, date) and isinstance(child, date) and child - parent > _CHILDHOOD


def _expires_before_age(zone: Zone, age: timedelta) -> bool:
    born, expires = zone.birth_date, zone.expiry_date
    return isinstance(born, date) and isinstance(expires, date) and expires - born < age


def _precedes_data_page(visa: Document, booklet: Booklet) -> bool:
    pages = list(booklet.pages)
    return pages.index(visa.page) < pages.index(booklet.data_page.page)


def _beside(finding: Finding, other: Document, region: Region) -> Finding:
    if other.case is None:
        return replace(finding, evidence=(*finding.evidence, region))
    return finding.against(Counterpart(other.case, region))


def _whose(other: Document) -> str:
    return "Another document in this case" if other.case is None else f"A document in case {other.case}"


def _about(listing: Listing) -> str:
    return f"{listing.watchlist} {listing.entry.identity}"

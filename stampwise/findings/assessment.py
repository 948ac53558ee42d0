"""From a case's readings to its holder, trips, findings and state."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ..report import Region
from ..travel import Crossing, Exemption, Trip
from . import document, forgeries, intake, screening, stamps, travel, unread
from .case import Booklet, Case
from .comparisons import Comparisons
from .finding import Finding

State = Literal["clear", "incomplete", "flagged"]

RULES: tuple[Callable[[Case], Iterable[Finding]], ...] = (
    screening.watchlist_match,
    intake.unreadable_file,
    intake.no_data_page,
    intake.ownership_unsure,
    document.mrz_check_failed,
    document.mrz_differs_from_print,
    document.unsure_data_page,
    screening.visa_holder_differs,
    screening.number_shared_by_holders,
    screening.portrait_match,
    screening.portrait_differs,
    screening.uncompared_portrait,
    stamps.copied_stamp,
    forgeries.cloned_stamp,
    forgeries.uncompared_stamp,
    forgeries.differs_from_reference,
    stamps.date_outside_validity,
    unread.unread_stamp,
    travel.entry_refused,
    travel.overstay,
    travel.missing_entry,
    travel.missing_exit,
)


@dataclass(frozen=True)
class Holder:
    """As the case's best data page names them. Dates are text, since they may have unknown parts."""

    surname: str | None
    given_names: str | None
    birth_date: str | None
    sex: str | None
    nationality: str | None
    document_number: str | None
    issuer: str | None
    expiry_date: str | None
    certain: bool
    data_page: Region

    @property
    def name(self) -> str:
        return ", ".join(part for part in (self.surname, self.given_names) if part)


@dataclass(frozen=True)
class Assessment:
    holder: Holder | None
    trips: tuple[Trip, ...]
    findings: tuple[Finding, ...]
    """Suspicions first."""
    state: State


def assess(
    booklets: Sequence[Booklet],
    *,
    home: str | None = None,
    exemptions: Sequence[Exemption] = (),
    proved: Sequence[Crossing] = (),
    comparisons: Comparisons | None = None,
) -> Assessment:
    """Judge one holder's booklets. `home` is a country's code, or None for the Schengen area."""
    case = Case(
        [booklet for booklet in booklets if booklet.pages],
        home,
        exemptions,
        proved_crossings=proved,
        comparisons=comparisons or Comparisons(),
    )
    unique = {finding.fingerprint: finding for rule in RULES for finding in rule(case)}
    findings = tuple(sorted(unique.values(), key=lambda finding: not finding.is_suspicion))
    state: State = "clear" if not findings else "flagged" if findings[0].is_suspicion else "incomplete"
    return Assessment(_holder(case), tuple(case.trips), findings, state)


def _holder(case: Case) -> Holder | None:
    """From the newest of the passports that were read best."""
    readable = [(booklet.zone, booklet) for booklet in case.booklets if booklet.zone and booklet.zone.lines]
    if not readable:
        return None
    zone, booklet = max(
        readable, key=lambda pair: (pair[0].valid, pair[0].certain, pair[0].format == "TD3", str(pair[0].expiry_date))
    )
    return Holder(
        surname=zone.surname,
        given_names=zone.given_names,
        birth_date=str(zone.birth_date) if zone.birth_date else None,
        sex=zone.sex,
        nationality=zone.nationality,
        document_number=zone.document_number,
        issuer=zone.issuer,
        expiry_date=str(zone.expiry_date) if zone.expiry_date else None,
        certain=zone.certain,
        data_page=booklet.data_page,
    )

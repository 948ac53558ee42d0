"""Assessing the cases that have changed, and storing the result."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import msgspec
from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from ..findings import Assessment, Booklet, Finding, assess
from ..findings.comparisons import Comparisons, documents_on
from ..logs import without_message
from . import tables
from .cases import StoredBooklet, load_booklets
from .clones import index_stamps, load_twins
from .comparisons import compare
from .counterparts import ScansOfCase, is_machine_fault
from .database import Store
from .history import crossings_in, exemptions_in, load_corrections, load_decisions, standing_decision
from .impressions import apply_designs
from .links import TOLD, relink, take_turn
from .ranking import set_state
from .references import check_stamps, load_checks
from .search import index_case

logger = logging.getLogger(__name__)

CASES_PER_STEP = 8


def assess_due_cases(store: Store) -> bool:
    """Take one step, and return whether another may find more to do. Several processes share the work."""
    due = select(tables.Case).where(tables.Case.due, store.setbacks.leaving_out(tables.Case))
    due = due.order_by(tables.Case.id.desc()).limit(CASES_PER_STEP)  # an upload's case goes ahead of a long sweep
    with store.transaction() as session:
        cases = session.scalars(due.with_for_update(skip_locked=True, key_share=True)).all()
        for case in cases:
            with store.setbacks.blaming(session, case):
                if store.setbacks.is_hopeless(case):
                    _give_up(session, case)
                else:
                    assess_case(session, case, home=store.settings.home_country)
    return assess_told_cases(store) or len(cases) == CASES_PER_STEP


def assess_told_cases(store: Store) -> bool:
    """Likewise, for the cases that a change in another case or in a watchlist has reached."""
    with store.transaction() as session:
        cases = _lock_told(session, tables.Case.id.in_(TOLD) & store.setbacks.leaving_out(tables.Case))
        for case in cases:
            with store.setbacks.blaming(session, case):
                if store.setbacks.is_hopeless(case):
                    _give_up(session, case)
                else:
                    _assess(session, case, home=case.home, changed=False)
    return bool(cases)


def assess_case(session: Session, case: tables.Case, *, home: str | None) -> None:
    """The caller holds the lock on the case's row, and waits for no other case's from here on."""
    if told := _assess(session, case, home=home, changed=True):
        for other in _lock_told(session, tables.Case.id.in_(told)):
            _assess_counterpart(session, other, of=case.id)


def _assess_counterpart(session: Session, case: tables.Case, *, of: int) -> None:
    """One that fails stays told, so that `assess_told_cases` tries it again and blames the right case."""
    case_id = case.id
    session.flush()
    try:
        with session.begin_nested():
            _assess(session, case, home=case.home, changed=False)
    except Exception as error:
        if is_machine_fault(session, error, of):
            raise
        logger.error("Case %d could not be assessed: %s", case_id, without_message(error), extra={"case": case_id})


def _lock_told(session: Session, which: ColumnElement[bool]) -> Sequence[tables.Case]:
    """The rest stay told, for a later step. One that is due is left to its own assessment."""
    query = select(tables.Case).where(which, ~tables.Case.due).order_by(tables.Case.id).limit(CASES_PER_STEP)
    return session.scalars(query.with_for_update(skip_locked=True, key_share=True)).all()


def _assess(session: Session, case: tables.Case, *, home: str | None, changed: bool) -> set[int]:
    """Returns the other cases that were told."""
    as_read = load_booklets(session, [case.id])[case.id]
    lessons = apply_designs(session, case.id, {page.id: page.report for each in as_read for page in each.pages})
    stored = [booklet.taught(lessons) for booklet in as_read]
    booklets = [each.for_rules() for each in stored]
    corrections = load_corrections(session, [case.id])[case.id]
    exemptions, proved = exemptions_in(corrections), crossings_in(corrections, home)
    take_turn(session)
    comparisons = compare(session, case.id, documents_on(page for each in booklets for page in each.pages.items()))
    comparisons = _with_stamps(comparisons, session, case.id, booklets)
    try:
        result = assess(booklets, home=home, exemptions=exemptions, proved=proved, comparisons=comparisons)
    except Exception as error:  # one odd case must not stop all that come after it
        logger.error("Case %d could not be assessed: %s", case.id, without_message(error), extra={"case": case.id})
        result = _unchecked(f"The rules failed with {type(error).__name__}")

    suspicions = sum(finding.is_suspicion for finding in result.findings)
    decision = standing_decision(load_decisions(session, [case.id])[case.id], result.findings)
    verdict = decision.verdict if decision else None
    set_state(case, result.state, suspicions=suspicions, gaps=len(result.findings) - suspicions, verdict=verdict)
    case.home = home
    case.holder = msgspec.to_builtins(result.holder)
    case.holder_name = result.holder.name if result.holder else None
    case.nationality = result.holder.nationality if result.holder else None
    case.page_count = sum(len(booklet.pages) for booklet in stored)
    case.due = False
    case.version += 1
    _make_findable(session, case, stored, result)
    _replace_results(session, case.id, result)
    return relink(session, case.id, result.findings, changed=changed)


def _unchecked(why: str) -> Assessment:
    message = f"{why}, so nothing in this case has been checked."
    return Assessment(None, (), (Finding.of("needs-reading", message, (), about="assessment"),), "incomplete")


def _give_up(session: Session, case: tables.Case) -> None:
    """An auditor gets the case, and its batch can end."""
    set_state(case, "incomplete", gaps=1)
    case.due, case.finding_codes = False, ["needs-reading"]
    case.version += 1
    _replace_results(session, case.id, _unchecked("Its assessment failed again and again, as the log shows"))
    relink(session, case.id, (), changed=False)  # or it would stay told


def _with_stamps(comparisons: Comparisons, session: Session, case_id: int, booklets: list[Booklet]) -> Comparisons:
    scans = ScansOfCase(session, case_id, {page for booklet in booklets for page in booklet.pages})
    scans.retry_lost()
    if not (stamps := index_stamps(session, scans, case_id, booklets)):
        return comparisons
    check_stamps(session, scans, stamps, booklets)
    twins, checks = load_twins(session, case_id), load_checks(session, case_id)
    return replace(comparisons, twins=twins, lost_suspects=scans.lost_counterparts(), checks=checks)


def _make_findable(session: Session, case: tables.Case, booklets: list[StoredBooklet], result: Assessment) -> None:
    """Write what the queue filters by and searches for."""
    case.finding_codes = list(dict.fromkeys(finding.code for finding in result.findings))
    named = {name for trip in result.trips for name in (trip.area, trip.entry_country, trip.exit_country) if name}
    case.countries = sorted(named)
    index_case(session, case, (zone for each in booklets for page in each.pages for zone in page.report.zones))
    for booklet in booklets:
        zone = booklet.for_rules().zone
        values = {"document_number": zone and zone.document_number, "issuer": zone and zone.issuer}
        session.connection().execute(update(tables.Booklet).where(tables.Booklet.id == booklet.id).values(values))


def _replace_results(session: Session, case_id: int, result: Assessment) -> None:
    session.execute(delete(tables.Trip).where(tables.Trip.case_id == case_id))
    session.execute(delete(tables.Finding).where(tables.Finding.case_id == case_id))
    session.add_all(
        tables.Trip(
            case_id=case_id,
            position=position,
            area=trip.area,
            entered=trip.entered,
            left=trip.left,
            value=msgspec.to_builtins(trip),
        )
        for position, trip in enumerate(result.trips)
    )
    session.add_all(
        tables.Finding(
            case_id=case_id,
            position=position,
            fingerprint=finding.fingerprint,
            code=finding.code,
            value=msgspec.to_builtins(finding),
        )
        for position, finding in enumerate(result.findings)
    )

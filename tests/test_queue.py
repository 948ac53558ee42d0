"""Filters, search and claims."""

import datetime
from concurrent.futures import ThreadPoolExecutor

import pytest
from archive import Archive
from passports import zone
from sqlalchemy import func, update

from stampwise.store import search
from stampwise.store.claims import claim, claim_next
from stampwise.store.decisions import decide
from stampwise.store.queue import ALL_CASES, Filters, case_queue, count_cases, search_cases
from stampwise.store.ranking import new_case
from stampwise.store.search import index_case
from stampwise.store.tables import Case, User

HOLDERS = {
    "AL<RASHID<<MOHAMMED": "KT5520816",
    "MUELLER<<JUERGEN": "C01X00T47",
    "SMITH<<JOHN": "533380006",
    "SMYTHE<<JOHN": "533380007",
    "OBRIEN<<YOUSSEF": "PA1234567",
}


@pytest.fixture
def archive(store, tmp_path):
    archive = Archive(store, tmp_path / "scans")
    archive.audit("first", ["ANNA", "BORIS", "in 2019-04-01"])
    archive.audit(
        "second", ["CLEO", "in 2019-01-01", "out 2019-08-01", "abroad 2019-09-01 0 1 country=THA direction=entry"]
    )
    with store.transaction() as session:
        session.add_all(User(name=name, role="auditor", login_id=name) for name in "ABCD")
    return archive


def test_each_filter_narrows_the_queue_and_its_counts(store, archive):
    archive.audit("again", ["ANNA"])
    decide(store, 1, "escalated", version=1, user_id=1)
    today = datetime.date.today()
    for filters, expected in [
        (Filters(finding="overstay"), [3]),
        (Filters(batch_id=1), [2, 1]),
        (Filters(batch_id=3), [1]),
        (Filters(verdict="escalated"), [1]),
        (Filters(nationality="IND", visited="NLD"), [3, 2]),
        (Filters(visited="THA"), [3]),
        (Filters(nationality="NLD"), []),
        (Filters(added_from=today - datetime.timedelta(1), added_to=today), [3, 2, 1]),
        (Filters(added_from=today + datetime.timedelta(1)), []),
    ]:
        assert [case.id for case in case_queue(store, filters).cases] == expected
        assert sum(count_cases(store, filters).values()) == len(expected)


def test_search_forgives_and_puts_the_closest_first(store):
    with store.transaction() as session:
        for name, number in HOLDERS.items():
            session.add(case := new_case("box 7/Åsa.pdf" if "OBRIEN" in name else "scans", []))
            session.flush()
            index_case(session, case, [zone(name=name, document_number=number)])
    for typed, expected in [
        ("Muhamad Alrashid", [1]),
        ("rashid, moh", [1]),
        ("Jürgen Müller", [2]),
        ("Мюллер", [2]),
        ("john smtih", [3, 4]),
        ("Smythe", [4, 3]),
        ("Yusuf O'Brien", [5]),
        ("kt 552 0816", [1]),
        ("CO1X00T47", [2]),
        ("533380007", [4, 3]),
        ("asa.pdf", [5]),
        ("case 2", [2]),
        ("john mueller", []),
        (" ", []),
        ("'&|!:*\0" + "x" * 5000, []),
    ]:
        assert [case.id for case in search_cases(store, typed)] == expected, typed


def test_a_search_heeds_the_filters_however_many_namesakes_there_are(store, archive, monkeypatch):
    def found(text, filters, **options):
        return sorted(case.id for case in search_cases(store, text, filters, **options))

    flagged = Filters(state="flagged")
    assert found("Quillmere", flagged, outside=True) == [1, 2]
    assert found("Quillmere", Filters(verdict="cleared"), outside=True) == [1, 2, 3]
    assert (found("case 1", flagged), found("case 1", flagged, outside=True)) == ([], [1])
    monkeypatch.setattr(search, "CANDIDATES", 1)
    assert found("Quillmere", flagged) == [3]


def test_auditors_who_ask_at_once_get_different_cases_and_never_a_clear_one(store, archive):
    with ThreadPoolExecutor(4) as pool:
        given = list(pool.map(lambda user_id: claim_next(store, ALL_CASES, user_id=user_id), [1, 2, 3, 4]))
    assert sorted(given, key=str) == [2, 3, None, None]
    assert claim_next(store, Filters(state="clear"), user_id=1) == 1


def test_a_skipped_case_comes_last_for_that_auditor_and_first_for_others(store, archive):
    assert claim_next(store, ALL_CASES, user_id=1) == 3
    assert claim_next(store, ALL_CASES, user_id=1, leaving=3) == 2
    assert claim_next(store, ALL_CASES, user_id=1) == 2
    assert claim_next(store, ALL_CASES, user_id=1, leaving=2) == 3
    assert claim_next(store, ALL_CASES, user_id=1, leaving=3) == 2
    assert claim_next(store, ALL_CASES, user_id=2) == 3


def test_an_open_case_is_its_auditors_until_the_claim_ends(store, archive):
    assert (claim(store, 3, user_id=1), claim(store, 3, user_id=2)) == (None, "A")
    assert claim_next(store, Filters(state="flagged"), user_id=2) is None
    with store.transaction() as session:
        session.execute(update(Case).values(claimed_until=func.now()))
    assert claim_next(store, ALL_CASES, user_id=2) == 3

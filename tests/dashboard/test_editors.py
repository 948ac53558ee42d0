"""What the editors make of what is typed, and what they say when they refuse it."""

import html

import pytest

from stampwise.store.cases import load_case

EXIT = "/cases/1/pages/3/1-1-7-3/stamp"
STAMP = {"date": "20.2.2019", "country": "Holland", "direction": "exit", "kind": "crossing", "confirmed": ""}
PERMIT = {"first": "March 2019", "last": "2020", "reason": "Permit <b>F-1</b>"}


@pytest.fixture
def change(signed_in, archive, store):
    archive.audit("boris", ["BORIS", "in 2019-01-10", "out 2019-05-20"])
    client = signed_in("auditor")

    def change(url, **fields):
        return client.submit(url, **{"version": load_case(store, 1).version} | fields)

    change.client = client
    return change


def test_a_stamp_keeps_all_that_the_auditor_let_stand_and_no_opinion_on_its_ink(change, archive):
    response = change(EXIT, **STAMP)
    assert (response.status_code, response.location) == (204, "/cases/1#page-3-1-1-7-3")
    (correction,) = archive.cases()[0]["corrections"]
    values = {"date": "2019-02-20", "country": "NLD", "direction": "exit", "kind": "crossing"}
    assert correction["change"]["values"] == values
    assert "Was read as 2019-05-20" in change.client.words("/cases/1")


def test_an_exemption_covers_whole_months_and_years_and_its_reason_stays_text(change):
    change("/cases/1/exemption", **PERMIT)
    assert "Exempt from 2019-03-01 to 2020-12-31 Permit <b>F-1</b>" in change.client.words("/cases/1")


def test_a_refusal_says_why_keeps_what_was_typed_and_stores_nothing(change, archive):
    for url, fields, message in [
        (EXIT, STAMP | {"date": "03/04/2019"}, "could be 3 April or 4 March"),
        (EXIT, STAMP | {"date": "March 2019"}, "Give the day too"),
        (EXIT, STAMP | {"country": "Narnia"}, "No country has this name"),
        (EXIT, STAMP | {"version": 0}, "changed while you were looking"),
        ("/cases/1/pages/3/1-1-9-3/missed", STAMP, "does not lie on the page"),
        ("/cases/1/pages/1/1-1-7-3/mrz", {"text": "P<IND"}, "2 lines of 36 or 44"),
        ("/cases/1/crossing", {"date": "2019-02-01", "country": "FRA", "proof": "Ticket"}, "Choose one"),
        ("/cases/1/exemption", PERMIT | {"last": "2018"}, "before the first day"),
        ("/cases/1/exemption", PERMIT | {"reason": " "}, "This is needed"),
        ("/cases/1/exemption", PERMIT | {"reason": "a\0b"}, "visible characters"),
        ("/cases/1/move", {"pages": 3}, "Choose the case"),
        ("/cases/1/move", {"pages": 3, "target": 9}, "no case 9"),
        ("/cases/1/decision", {"verdict": "guilty"}, "Choose Clear"),
        ("/cases/1/decision", {"verdict": "cleared", "note": "a\0b"}, "visible characters"),
        ("/cases/1/corrections/9/undo", {}, "no such correction"),
    ]:
        response = change(url, **fields)
        page = html.unescape(response.text)
        assert (response.status_code, message in page) == (200, True), message
        assert all(fields[name] in page for name in ("date", "country", "first", "text") if name in fields)
    (case,) = archive.cases()
    assert (case["state"], case["version"]) == ("flagged", 1)


def test_moving_all_pages_leads_to_the_merged_case(change, archive):
    archive.audit("cleo", ["CLEO"])
    assert change("/cases/1/move", pages=[1, 2, 3], target=2).location == "/cases/2"
    assert "Case 1 is now part of this one." in change.client.words("/cases/2")


def test_a_typing_error_does_not_hide_that_the_case_has_changed(change):
    assert 'name="version" value="0"' in change(EXIT, **STAMP | {"date": "soon", "version": 0}).text


def test_a_new_suspicion_shows_as_the_reason_for_reopening(change):
    change("/cases/1/decision", verdict="cleared", note="Has a permit.")
    change(
        "/cases/1/pages/2/1-1-7-3/stamp", **STAMP | {"date": "2019-01-10", "direction": "entry", "confirmed": "copy"}
    )
    words = change.client.words("/cases/1")
    for expected in ("Reopened", "Copied stamp on scan 2 New suspicion", "Overstay Suspicion", "Has a permit."):
        assert expected in words

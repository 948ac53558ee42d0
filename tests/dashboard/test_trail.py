"""The trail, and its page."""

import datetime

import pytest
from archive import png
from browsing import NAME
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError
from stampwise.web import trail as trail_page

from stampwise.store import trail


def rows(client, query=""):
    return client.words(f"/trail{query}").partition("When Who What Case Details")[2]


@pytest.mark.parametrize("change", ["update trail set action = 'viewed'", "delete from trail", "truncate trail"])
def test_the_database_refuses_to_change_it(store, administrator, change):
    with pytest.raises(DBAPIError, match="append-only"), store.transaction() as session:
        session.execute(text(change))


@pytest.mark.parametrize("value", ["QUILLMERE", "zx4417302", "1987-03-14", "scans/anna.png"])
def test_it_refuses_what_looks_like_a_holders_value(store, value):
    with pytest.raises(ValueError, match="fixed word"), store.transaction() as session:
        trail.record(session, "corrected", user_id=None, value=value)


def test_it_says_who_did_what_without_what_they_typed(auditor, stranger, archive):
    archive.audit("anna", ["ANNA"])
    stranger.sign_in(name="my secret password")
    auditor.upload({"quillmere.png": png("page")})
    auditor.get("/cases/1")
    auditor.submit("/accounts", name="Bo", role="uploader")
    shown = rows(auditor)
    assert f"{NAME} Signed in" in shown
    assert "Unknown name Failed to sign in" in shown
    assert f"{NAME} Uploaded batch 2" in shown
    assert f"{NAME} Viewed 1" in shown
    assert f"{NAME} Invited role uploader · account Bo" in shown
    assert "secret" not in shown
    assert "quillmere" not in shown.lower()


def test_filters_narrow_it_and_hold_from_page_to_page(signed_in, store, monkeypatch):
    monkeypatch.setattr(trail_page, "EVENTS_PER_PAGE", 2)
    boss, today = signed_in("administrator", "Boss"), datetime.date.today()
    with store.transaction() as session:
        for case_id in (71, 72, 73):
            trail.record(session, "viewed", user_id=boss.user.id, case_id=case_id)
            trail.record(session, "exported", user_id=None, case_id=case_id)

    assert rows(boss, "?case=72&action=exported").endswith("The server Exported 72")
    first = f"?user={boss.user.id}&action=&case=&first={today}&last={today}"
    assert rows(boss, first).endswith("Boss Viewed 72 Older")
    (older,) = boss.links(f"/trail{first}", r"/trail\?before[^\"]+")
    assert rows(boss, older.removeprefix("/trail")).endswith("Boss Viewed 71 Newest")
    assert "No event matches" in boss.words(f"/trail?last={today - datetime.timedelta(1)}")
    for wrong in ["case=x", f"case={10**30}", "user=9", "user=x", "action=%00", "first=0001-01-01", "before=x"]:
        assert "No event matches" in boss.words(f"/trail?{wrong}")

"""The batch page's rate and retry, what an uploader sees of batches, and the overview."""

import datetime
import re

import pytest
from archive import codes, png
from sqlalchemy import func, update
from stampwise.web import batches
from stampwise.web.overview import SPANS, axis_marks
from stampwise.web.wording import roughly

from stampwise.store.erasure import erase_case
from stampwise.store.overview import Period, overview, sample_backlog
from stampwise.store.tables import BacklogSample, Page

HOUR = datetime.timedelta(hours=1)


def finished(store, page_ids, ago):
    with store.transaction() as session:
        session.execute(update(Page).where(Page.id.in_(page_ids)).values(finished_at=func.now() - ago))


def test_the_rate_and_the_time_left_come_from_this_batchs_latest_pages(signed_in, archive, store, monkeypatch):
    monkeypatch.setattr("stampwise.store.batches.RATE_WINDOW", 2 * HOUR)
    client, labels = signed_in("auditor"), [f"page {number}" for number in range(100)]
    archive.audit("other", ["BO", "in 2019-03-01"])
    archive.send(archive.folder("box", labels))
    assert "a minute" not in client.words("/batches/2")
    archive.read(leaving=labels[71:])
    finished(store, range(3, 13), 3 * HOUR)
    finished(store, [13], HOUR)
    assert "71 of 100 pages 1 page a minute · about 29 minutes left" in client.words("/batches/2")


def test_times_are_rounded_to_one_unit():
    assert list(map(roughly, [0, 93, 150.1, 3 * 3600, 400_000])) == [
        "5 seconds", "95 seconds", "3 minutes", "3 hours", "5 days",
    ]  # fmt: skip


def test_a_retry_reads_failed_pages_and_gives_each_holder_their_own(signed_in, archive):
    client = signed_in("auditor")
    archive.send(archive.folder("box", ["ANNA", "junk", "BO", "in 2019-03-01", "out 2019-03-09"]))
    archive.read(failing=["BO"])
    assert len(archive.cases()) == 1
    assert "Try 1 page again" in client.words("/batches/1")

    assert client.submit("/batches/1/retry").location == "/batches/2"
    assert client.submit("/batches/1/retry").location == "/batches/1"
    archive.read()
    assert archive.contents() == [["ANNA", "junk"], ["BO", "in 2019-03-01", "out 2019-03-09"]]
    assert "Done 5 of 5 pages · 1 unreadable" in client.words("/batches/2")
    assert "Try" not in client.words("/batches/1")


def test_a_retry_does_not_bring_back_an_erased_case(signed_in, archive, store):
    archive.send(archive.tiff("both.tif", ["ANNA", "note", "BO", "in 2019-03-01", "out 2019-03-09"]))
    archive.read(failing=["in 2019-03-01"])
    erase_case(store, archive.cases()[0]["id"], user_id=None)
    signed_in("auditor").submit("/batches/1/retry")
    archive.read()
    (case,) = archive.cases()
    assert (len(case["pages"]), codes(case)) == (3, set())


def test_an_uploader_sees_only_their_own_batches_and_no_case(signed_in, archive):
    mine, theirs = signed_in("uploader", "Mine"), signed_in("uploader", "Theirs")
    (path,) = archive.folder("desk", ["ANNA"]).iterdir()
    mine.upload({"desk/1.png": path.read_bytes()})
    archive.read()
    assert "QUILLMERE" in signed_in("auditor").words("/batches/1")
    assert re.search("QUILLMERE|Clear|/cases", mine.get("/batches/1").text) is None
    assert "desk Batch 1 Mine Done" in mine.words("/batches")
    assert "desk" not in theirs.words("/batches")
    assert [theirs.get("/batches/1").status_code, theirs.submit("/batches/1/retry").status_code] == [404, 404]


def test_older_batches_are_a_page_away(signed_in, monkeypatch):
    monkeypatch.setattr(batches, "BATCHES_PER_PAGE", 2)
    client = signed_in("uploader")
    for name in "abc":
        client.upload({f"{name}.png": png(name)})
    assert client.links("/batches", r"/batches/[^\"]+") == ["/batches/3", "/batches/2", "/batches/before/2"]
    assert client.links("/batches/before/2", r"/batches/[^\"]+") == ["/batches/1"]


def test_the_overview_counts_each_step_and_knows_where_it_has_no_sample(archive, store):
    archive.audit("anna", ["ANNA", "in 2019-01-10", "out 2019-05-20"])
    archive.audit("bo", ["BO", "in 2019-01-11", "out 2019-05-21", "junk"])
    archive.send(archive.folder("waiting", ["one", "two"]))
    finished(store, [1, 2], 2 * HOUR)
    finished(store, [3], 9 * HOUR)
    now = datetime.datetime.now().astimezone()
    with store.transaction() as session:
        session.add_all(BacklogSample(at=now - hours * HOUR, pages=n) for hours, n in [(2, 7), (2.1, 9), (800, 1)])
    sample_backlog(store)
    sample_backlog(store)

    found = overview(store, Period(now - 2.5 * HOUR, HOUR, 3))
    assert (found.waiting, found.throughput, found.backlog) == (2, [2, 0, 3], [9, None, 2])
    assert found.findings == {"overstay": 1, "possible-overstay": 1, "unreadable-file": 1}
    assert overview(store, Period(now - 801 * HOUR, 401 * HOUR, 2)).backlog == [None, 9]


@pytest.mark.parametrize("span", SPANS)
def test_the_overview_page_plots_what_was_read(signed_in, archive, span):
    client = signed_in("auditor")
    assert "0 cases" in client.words(f"/overview?span={span}")
    archive.audit("anna", ["ANNA", "in 2019-01-10", "out 2019-05-20"])
    words = client.words(f"/overview?span={span}")
    assert ", 3 in all" in words
    assert "Overstay 1" in words
    assert "ANNA" in client.words(*client.links("/overview", r"/\?finding=[^\"]+"))


def test_an_axis_ends_at_a_round_number():
    axes = [list(axis_marks(values)) for values in ([None, 0], [4], [5, None], [801])]
    assert axes == [[0, 1], [0, 1, 2, 3, 4], [0, 2, 4, 6], [0, 500, 1000]]

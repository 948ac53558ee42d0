import csv
import io
import json

import pytest
from sqlalchemy import select
from stampwise.web.exports import EXPORTS_AT_ONCE

from stampwise.store import tables
from stampwise.store.decisions import decide


@pytest.fixture
def client(signed_in, archive):
    archive.audit("anna", ["ANNA", "in 2019-03-01", "out 2019-03-09"])
    archive.audit("boris", ["BORIS", "in 2019-01-10", "out 2019-05-20"])
    return signed_in("auditor")


def events(store, action):
    row = tables.TrailEvent
    with store.snapshot() as session:
        return session.execute(select(row.user_id, row.case_id, row.details).filter_by(action=action)).all()


def test_the_queue_leads_to_an_export_of_what_it_shows(client, store):
    (chooser,) = client.links("/?state=flagged", '/export[^"]*')
    assert "Export 1 case" in client.words(chooser)
    (link,) = client.links(chooser, r"/export/trips\.csv[^\"]*")
    response = client.get(link)
    assert [row["holder"] for row in csv.DictReader(io.StringIO(response.text))] == ["QUILLMERE, BORIS"]
    assert response.headers["Content-Disposition"].startswith("attachment; filename=stampwise-trips-")
    assert events(store, "exported") == [(client.user.id, None, {"format": "csv", "table": "trips"})]


def test_a_case_is_exported_alone(client, store):
    (chooser,) = client.links("/cases/1", "/cases/1/export")
    (link,) = client.links(chooser, r"[^\"]*/cases\.jsonl")
    assert json.loads(client.get(link).text)["holder"]["given_names"] == "ANNA"
    assert [case_id for _, case_id, _ in events(store, "exported")] == [1]


def test_a_wrong_filter_or_case_exports_nothing(client, store):
    paths = "/export/all.xlsx?nationality=Atlantis", "/export?batch_id=x", "/cases/9/export/all.xlsx", "/cases/9/export"
    assert [client.get(path).status_code for path in paths] == [400, 400, 404, 404]
    assert events(store, "exported") == []


def test_large_exports_leave_threads_for_the_review(client):
    running = [client.get("/export/cases.jsonl") for _ in range(EXPORTS_AT_ONCE)]
    assert client.get("/export/cases.jsonl").status_code == 429
    assert client.get("/cases/1/export/cases.jsonl").status_code == 200
    for response in running:
        response.close()
    assert client.get("/export/cases.jsonl").text.count("\n") == 2


def test_a_report_has_the_decision_the_findings_and_their_evidence(client, store, archive):
    assert "No auditor has decided this case" in client.words("/cases/2/report")
    case = archive.cases()[1]
    decide(store, 2, "confirmed", "<b>Seen</b>", version=case["version"], user_id=client.user.id)
    words = client.words("/cases/2/report")
    for part in ("QUILLMERE, BORIS", "Confirmed by An auditor", "<b>Seen</b>", case["findings"][0]["message"]):
        assert part in words
    assert len(client.links("/cases/2/report", r"/pages/\d+/screen\.jpg")) == 3
    assert set(events(store, "printed")) == {(client.user.id, 2, None)}


def test_a_case_that_is_being_read_has_no_report(client, archive):
    archive.send(archive.folder("carla", ["CARLA"]))
    assert client.get("/cases/3/report").status_code == 409

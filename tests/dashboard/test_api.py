import io
import json
from datetime import date

import pytest
from archive import BOX, codes, png
from sqlalchemy import select

from stampwise.store import tables

PROBLEM = "application/problem+json"


@pytest.fixture
def api(app, bearer):
    """Makes a client with a role's token, which takes paths below /api/v1."""

    def make(role="auditor"):
        client, headers = app.test_client(), bearer(role)
        return lambda method, path, **options: client.open(f"/api/v1{path}", method=method, headers=headers, **options)

    return make


@pytest.fixture
def call(api):
    return api()


@pytest.fixture
def boris(archive, call):
    archive.audit("boris", ["BORIS", "in 2019-01-10", "out 2019-05-20"])
    return call("GET", "/cases/1").json


def files(*names):
    return {"files": [(io.BytesIO(png(name)), name) for name in names]}


def refusal(response):
    assert (response.mimetype, response.json["status"]) == (PROBLEM, response.status_code)
    return response.status_code, response.json["detail"]


def new_date(case, **values):
    change = {"type": "stamp", "page": case["pages"][2]["id"], "box": BOX, "values": {"date": "2019-01-20", **values}}
    return {"version": case["version"], "change": change}


def test_pages_are_submitted_polled_and_fetched(call, archive, store):
    folder = archive.folder("boris", ["BORIS", "in 2019-01-10", "out 2019-05-20", "junk"])
    sent = [(io.BytesIO(path.read_bytes()), f"boris/{path.name}") for path in folder.iterdir()]
    accepted = call("POST", "/batches", data={"files": sent})
    assert (accepted.status_code, accepted.location) == (202, "/api/v1/batches/1")
    assert {"pages": 4, "done": False, "stalled": True}.items() <= accepted.json.items()

    archive.read()
    batch = call("GET", "/batches/1").json
    assert (batch["done"], batch["stalled"], batch["states"]) == (True, False, {"incomplete": 1})
    assert [failure["file"] for failure in batch["failures"]] == ["boris/3 junk.png"]
    (listed,) = call("GET", "/cases?batch=1").json["items"]
    case = call("GET", f"/cases/{listed['id']}").json
    assert [case] == archive.cases() == [json.loads(call("GET", "/export").data)]
    assert call("GET", f"/pages/{case['pages'][0]['id']}/image").data.startswith(b"\xff\xd8")
    with store.snapshot() as session:
        events = session.execute(select(tables.TrailEvent.action, tables.TrailEvent.case_id)).all()
    assert {("viewed", case["id"]), ("exported", None)} <= set(events)


def test_a_submission_that_would_lose_or_shuffle_pages_is_refused(call):
    assert refusal(call("POST", "/batches", data=files("1.png", "2.png", "1.png")))[0] == 422
    assert refusal(call("POST", "/batches", data=files("1.png") | {"more": files("2.png")["files"]}))[0] == 400
    assert refusal(call("POST", "/batches", data=png("1"), content_type="image/png"))[0] == 400
    assert call("GET", "/batches").json == {"items": [], "next_cursor": None}


def test_an_uploader_sees_only_their_batches_and_no_cases(api, boris):
    call = api("uploader")
    batch = call("POST", "/batches", data=files("1.png")).json
    assert (batch["states"], batch["findings"]) == (None, None)
    assert [each["id"] for each in call("GET", "/batches").json["items"]] == [batch["id"]]
    assert [refusal(call("GET", path))[0] for path in ("/batches/1", "/cases/1", "/export")] == [404, 403, 403]


@pytest.mark.parametrize(("path", "ids"), [("/cases", [2, 1, 3]), ("/batches", [3, 2, 1])])
def test_cursors_lead_through_a_list(call, archive, path, ids):
    archive.audit("anna", ["ANNA"])
    archive.audit("boris", ["BORIS", "in 2019-01-10", "out 2019-05-20"])
    archive.audit("carla", ["CARLA"])
    first = call("GET", path, query_string={"limit": 2}).json
    last = call("GET", path, query_string={"limit": 2, "cursor": first["next_cursor"]}).json
    assert [item["id"] for item in first["items"] + last["items"]] == ids
    assert last["next_cursor"] is None


def test_cases_are_filtered_and_searched(call, archive, boris):
    archive.audit("anna", ["ANNA"])
    for query in ("state=flagged", "finding=overstay", f"visited=NLD&nationality=IND&added_to={date.today()}"):
        assert [case["id"] for case in call("GET", f"/cases?{query}").json["items"]] == [1]
    assert [case["id"] for case in call("POST", "/search", json={"text": "borris"}).json] == [1]


def test_a_mistyped_request_is_refused_with_its_cause(call, boris):
    for path, status, cause in [
        ("/cases?stat=flagged", 400, "unknown field `stat`"),
        ("/cases?state=clear&state=flagged", 400, "more than once"),
        ("/cases?cursor=x", 422, "cursor"),
        ("/export?added_from=0001-01-01", 422, "year"),
        ("/export?case=9", 404, "no such case"),
        ("/nothing", 404, "not found"),
    ]:
        found, detail = refusal(call("GET", path))
        assert (found, cause in detail) == (status, True), (path, detail)
    for options, status, cause in [
        ({"json": new_date(boris, contry="FRA")}, 422, "unknown field `contry`"),
        ({"json": new_date(boris, country="France")}, 422, "three-letter code"),
        ({"json": new_date(boris, date="20.01.2019")}, 400, "$.change.values.date"),
        ({"json": new_date(boris) | {"\ud800": 1}}, 400, ""),
        ({"data": json.dumps(new_date(boris))}, 415, "Content-Type"),
        ({"data": "[" * 60_000, "content_type": "application/json"}, 400, "not JSON"),
        ({"json": " " * 70_000}, 413, "65,536"),
    ]:
        found, detail = refusal(call("POST", "/cases/1/corrections", **options))
        assert (found, cause in detail) == (status, True), detail
    assert call("GET", "/cases/1").json == boris


def test_a_correction_shows_at_once_and_a_stale_one_is_refused(call, boris):
    made = call("POST", "/cases/1/corrections", json=new_date(boris))
    assert (made.status_code, codes(made.json), made.json["trips"][0]["days"]) == (201, set(), 11)
    assert refusal(call("POST", "/cases/1/corrections", json=new_date(boris)))[0] == 409

    path = f"/cases/1/corrections/{made.json['corrections'][-1]['id']}"
    assert codes(call("DELETE", path, query_string={"version": made.json["version"]}).json) == {"overstay"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_case_is_decided_and_reopened(call, boris, encoding):
    body = json.dumps({"version": boris["version"], "verdict": "confirmed", "note": "Gesehen ✓"}, ensure_ascii=False)
    case = call("POST", "/cases/1/decision", data=body.encode(encoding), content_type="application/json").json
    assert (case["state"], case["decision"]["note"], case["decision"]["user"]) == (
        "decided",
        "Gesehen ✓",
        "auditor bot",
    )
    assert call("DELETE", f"/cases/1/decision?version={case['version']}").json["state"] == "flagged"


def test_pages_are_split_off_and_merged_back(call, boris):
    last = [boris["pages"][2]["id"]]
    part = call("POST", "/cases/1/moves", json={"version": boris["version"], "pages": last, "to_case": None}).json
    assert [page["id"] for page in part["pages"]] == last
    whole = call("POST", f"/cases/{part['id']}/moves", json={"version": part["version"], "pages": last, "to_case": 1})
    assert (whole.json["id"], codes(whole.json)) == (1, {"overstay"})

"""Teaching and undoing designs in an archive."""

import threading

import pytest
from archive import BOX, Archive
from processes import DEADLINE, eventually
from sqlalchemy import select, text

from stampwise.report import Region
from stampwise.store import designs, impressions, preview, tables, users
from stampwise.store.assessment import assess_case, assess_due_cases
from stampwise.store.cases import load_crossings
from stampwise.store.grouping import group_finished_pages

UNKNOWN, ARRIVAL = (None, None), ("THA", "entry")


@pytest.fixture
def archive(store, tmp_path):
    archive = Archive(store, tmp_path / "scans")
    archive.audit("anna", ["ANNA", "abroad 2019-03-01 0 1"])
    return archive


@pytest.fixture
def user_id(store):
    return users.create_administrator(store, users.issue_setup_token(store), "Auditor", "a long password").id


def example(archive, case=0):
    """The stamp on the last page of a case."""
    case = archive.cases()[case]
    return designs.load_example(archive.store, case["id"], Region(case["pages"][-1]["id"], BOX))


def stamps(case):
    return [stamp for page in case["pages"] for stamp in page["stamps"]]


def values(archive):
    return [(stamp["country"], stamp["direction"]) for case in archive.cases() for stamp in stamps(case)]


def rows(store, *columns):
    with store.snapshot() as session:
        return session.execute(select(*columns).order_by(*columns)).all()


def test_teaching_reaches_like_stamps_at_once_and_undoing_restores_all(archive, store, user_id):
    archive.audit("boris", ["BORIS", "abroad 2019-04-01 0 0.85 country=THA", "abroad 2019-05-01 0 0.3"])
    cases, readings = archive.cases(), rows(store, tables.Reading.value)

    design = designs.teach(store, example(archive), *ARRIVAL, user_id=user_id)
    assert values(archive) == [ARRIVAL, ARRIVAL, UNKNOWN]
    boris = archive.cases()[1]
    assert [stamp["taught"] for stamp in stamps(boris)] == [{"design": design, "values": ["direction"]}, None]
    assert ("THA", "2019-04-01") in [(trip["area"], trip["entered"]) for trip in boris["trips"]]
    assert [crossing.country for crossing in load_crossings(store, archive.cases()[0]["id"], "THA")] == ["THA"]
    assert "signature" not in stamps(boris)[0]
    assert rows(store, tables.Reading.value) == readings

    assert designs.undo(store, design, user_id=user_id)
    assert not designs.undo(store, design, user_id=user_id)
    assert [case | {"version": 0} for case in archive.cases()] == [case | {"version": 0} for case in cases]
    events = rows(store, tables.TrailEvent.action, tables.TrailEvent.user_id, tables.TrailEvent.details)
    about_designs = [event for event in events if event.action.endswith("design")]
    assert about_designs == [(action, user_id, {"design": design}) for action in ("taught-design", "undid-design")]


def test_later_stamps_get_the_design_unless_another_model_read_them(archive, store, user_id):
    designs.teach(store, example(archive), *ARRIVAL, user_id=user_id)
    archive.audit("boris", ["BORIS", "abroad 2019-04-01 0 0.9"])
    archive.models |= {"ink": "newer"}
    archive.audit("cleo", ["CLEO", "abroad 2019-05-01 0 1"])
    assert values(archive) == [ARRIVAL, ARRIVAL, UNKNOWN]
    counts = {effect: group.count for effect, group in preview.preview(store, example(archive, 2), "PER", None).items()}
    assert counts == {"filled": 1, "overturned": 0, "contradicted": 0, "unchanged": 0}


def test_one_stamp_teaches_one_design_at_a_time(archive, store, user_id):
    design = designs.teach(store, example(archive), *ARRIVAL, user_id=user_id)
    assert designs.teach(store, example(archive), "THA", "exit", user_id=user_id) is None
    designs.undo(store, design, user_id=user_id)
    designs.teach(store, example(archive), "THA", "exit", user_id=user_id)
    assert values(archive) == [("THA", "exit")]


def test_undoing_a_design_gives_back_what_it_had_put_in_doubt(archive, store, user_id):
    archive.audit("boris", ["BORIS", "abroad 2019-04-01 0 0.995"])
    designs.teach(store, example(archive), *ARRIVAL, user_id=user_id)
    assert preview.preview(store, example(archive, 1), "LAO", "entry")["overturned"].count == 2
    rival = designs.teach(store, example(archive, 1), "LAO", "entry", user_id=user_id)
    assert values(archive) == [UNKNOWN, UNKNOWN]
    designs.undo(store, rival, user_id=user_id)
    assert values(archive) == [ARRIVAL, ARRIVAL]


def test_the_preview_tells_what_teaching_then_does(archive, store, user_id, monkeypatch):
    monkeypatch.setattr(impressions, "CASES_PER_SEARCH", 2)
    monkeypatch.setattr(preview, "STAMPS_SHOWN", 2)
    archive.audit("boris", ["BORIS", "abroad 2019-04-01 0 0.85", "abroad 2019-04-02 0 0.9 country=LAO"])
    archive.audit("cleo", ["CLEO", "abroad 2019-05-01 0 0.95", "abroad 2019-05-02 0 0.82", "abroad 2019-05-03 0 0.45"])
    archive.audit("dora", ["DORA", "abroad 2019-06-01 0 0.9 country=THA direction=entry", "in 2019-06-09"])
    before = archive.cases()

    groups = preview.preview(store, example(archive), *ARRIVAL)
    extents = {effect: (group.count, len(group.case_ids)) for effect, group in groups.items()}
    assert extents == {"filled": (4, 3), "overturned": (0, 0), "contradicted": (1, 1), "unchanged": (1, 1)}
    assert [likeness for likeness, _ in groups["filled"].least_alike] == pytest.approx([0.82, 0.85], abs=0.02)
    assert archive.cases() == before

    designs.teach(store, example(archive), *ARRIVAL, user_id=user_id)
    archive.settle()
    assert [design.stamps_filled for design in designs.taught_designs(store)] == [4]


def test_the_preview_of_a_large_archive_looks_at_its_newest_cases(archive, store, monkeypatch):
    archive.audit("boris", ["BORIS", "abroad 2019-04-01 0 0.9"])
    assert not preview.is_a_sample(store)
    monkeypatch.setattr(preview, "CASES_PREVIEWED", 1)
    assert preview.is_a_sample(store)
    assert preview.preview(store, example(archive), *ARRIVAL)["filled"].case_ids == {2}


@pytest.mark.parametrize(("module", "limit"), [(impressions, "CASES_PER_SEARCH"), (designs, "CASES_AT_ONCE")])
def test_the_dispatcher_finishes_what_is_too_much_to_wait_for(archive, store, user_id, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    archive.audit("boris", ["BORIS", "abroad 2019-04-01 0 0.9"])
    archive.audit("cleo", ["CLEO", "abroad 2019-05-01 0 0.95"])
    designs.teach(store, example(archive, 2), *ARRIVAL, user_id=user_id)
    assert values(archive)[1:] == [UNKNOWN, ARRIVAL]
    assert designs.is_catching_up(store)
    archive.settle()
    assert values(archive) == [ARRIVAL] * 3
    assert not designs.is_catching_up(store)


def test_a_case_in_its_first_assessment_does_not_miss_the_design(archive, store, user_id, monkeypatch):
    monkeypatch.setattr(archive, "settle", lambda: group_finished_pages(store))
    archive.audit("boris", ["BORIS", "abroad 2019-04-01 0 0.9"])
    teacher = threading.Thread(
        target=designs.teach, args=(store, example(archive), *ARRIVAL), kwargs={"user_id": user_id}
    )
    with store.transaction() as session:
        case = session.scalars(select(tables.Case).where(tables.Case.due).with_for_update(key_share=True)).one()
        assess_case(session, case, home=None)
        teacher.start()
        eventually(lambda: session.scalar(text("select count(*) from pg_locks where not granted")))
    teacher.join(DEADLINE)
    assess_due_cases(store)
    assert values(archive) == [ARRIVAL, ARRIVAL]

"""Reading stored pages again with other models."""

import hashlib

import pytest
from archive import BOX, Archive, codes, png
from sqlalchemy import insert, select

from stampwise import stages
from stampwise.corrections import EditedStamp
from stampwise.store.corrections import correct
from stampwise.store.decisions import decide
from stampwise.store.reprocessing import failures_since, queue_again, remaining
from stampwise.store.tables import Case, Page, Reading, User

OVERSTAYER = ["ANNA", "in 2019-03-01", "out 2019-09-09"]


@pytest.fixture
def archive(store, tmp_path):
    archive = Archive(store, tmp_path / "scans")
    archive.audit("anna", OVERSTAYER)
    archive.models = archive.models | {"stamp": "newer"}
    return archive


@pytest.fixture
def edit(store, archive):
    with store.transaction() as session:
        account = {"name": "auditor", "role": "auditor", "password_hash": "", "login_id": ""}
        user_id = session.scalar(insert(User).values(account).returning(User.id))

    def edit(change, value):
        with store.snapshot() as session:
            case = session.scalars(select(Case)).one()
            return change(store, case.id, value, version=case.version, user_id=user_id)

    return edit


def reread(archive, changes=(), **options):
    """The newer models see each page of `changes` as its other label."""
    for label, seen_as in dict(changes).items():
        archive._labels[hashlib.sha256(png(label)).hexdigest()] = [seen_as]
    began = queue_again(archive.store, unless_read_by=archive.models)
    archive.read(**options)
    return began


def test_only_the_pages_that_other_models_read_are_queued_and_new_pages_go_first(archive, store):
    bert = archive.audit("bert", ["BERT"])
    queue_again(store, unless_read_by=archive.models, batch_id=bert)
    assert remaining(store).done
    queue_again(store, unless_read_by=archive.models)
    assert remaining(store).pages == len(OVERSTAYER)
    archive.send(archive.folder("carl", ["CARL"]))
    with store.snapshot() as session:
        assert session.scalar(select(Page.id).where(Page.state == "queued").order_by(Page.priority.desc())) == 5
    archive.read()
    with store.snapshot() as session:
        assert session.scalars(select(Reading.models).distinct()).all() == [archive.models]
    queue_again(store, unless_read_by=None, batch_id=bert)
    assert remaining(store).pages == 1


def test_a_correction_and_a_decision_stay(archive, edit):
    edit(correct, EditedStamp(archive.cases()[0]["pages"][1]["id"], BOX, {"country": "BEL"}))
    edit(decide, "confirmed")
    (before,) = archive.cases()
    reread(archive)
    (after,) = archive.cases()
    assert (after["state"], codes(after), after["pages"]) == ("decided", {"overstay"}, before["pages"])
    assert after["pages"][1]["stamps"][0]["country"] == "BEL"


def test_a_case_is_shown_as_it_was_until_its_last_page_is_read_again(archive, store):
    reread(archive, {"out 2019-09-09": "out 2019-03-09"}, leaving={"ANNA"})
    (case,) = archive.cases()
    assert (case["state"], case["holder"]["given_names"], remaining(store).done) == ("flagged", "ANNA", False)
    archive.read()
    assert (archive.cases()[0]["state"], remaining(store).done) == ("clear", True)


def test_a_page_that_fails_this_time_keeps_its_reading(archive, store):
    (before,) = archive.cases()
    began = reread(archive, failing={"ANNA"})
    assert [failure.error for failure in failures_since(store, began)] == ["it is torn"]
    assert archive.cases()[0]["pages"] == before["pages"]


def test_a_strangers_data_page_that_was_missed_puts_the_ownership_in_doubt(archive):
    archive.audit("two", ["BERT", "missed", "in 2020-03-01", "out 2020-09-09"])
    archive.models = archive.models | {"page": "newer"}
    reread(archive, {"missed": "CARL"})
    case = archive.cases()[1]
    assert (case["state"], "ownership-unsure" in codes(case)) == ("incomplete", True)


def test_the_command_has_workers_read_with_the_installed_models(archive, store, operator):
    assert "no case 7" in operator.run("reprocess", "--case", "7").stderr
    with operator.start("serve", "--port", "0"):
        result = operator.run("reprocess")
    assert (result.returncode, result.stdout) == (0, "3 pages read again.\n"), result.stderr
    assert codes(archive.cases()[0]) == {"no-data-page"}
    with store.snapshot() as session:
        assert session.scalars(select(Reading.models).distinct()).all() == [stages.model_versions()]
    assert operator.run("reprocess").stdout == "No page needs reading again.\n"

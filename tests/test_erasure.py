"""Erasing cases, by hand and by the retention period."""

import datetime
import hashlib

import pytest
from archive import Archive, png
from processes import eventually
from sqlalchemy import func, select, update

from stampwise.store import connect, tables, trail
from stampwise.store.batches import batch_progress
from stampwise.store.editing import StaleEditError
from stampwise.store.erasure import erase_case, erase_expired_cases, extent_of
from stampwise.store.tombstones import erased_among


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


def digest(label):
    return hashlib.sha256(png(label)).hexdigest()


def blobs(store):
    return {blob.digest for blob in store.blobs.list()}


def ids(archive):
    return [case["id"] for case in archive.cases()]


def age(store, days):
    with store.transaction() as session:
        for table in (tables.Case, tables.Batch):
            session.execute(update(table).values(created_at=table.created_at - datetime.timedelta(days)))


def test_a_page_that_another_case_has_stays(archive, store):
    archive.audit("anna", ["ANNA", "blank", "in 2019-03-01"])
    archive.audit("bo", ["BO", "blank"])
    anna, bo = ids(archive)
    before = archive.cases(case_id=bo)
    extent = extent_of(store, anna)
    assert (extent.files, extent.files_kept, extent.kept_for) == (3, 1, [bo])

    erase_case(store, anna, user_id=None)
    assert archive.cases() == before
    assert blobs(store) == {digest("BO"), digest("blank")}
    assert erased_among(store, [digest("ANNA"), digest("blank")]) == {digest("ANNA")}
    (event,) = trail.events(store, trail.Selection(action="erased"), limit=9)
    assert (event.case_id, event.case_erased, event.details) == (
        anna,
        True,
        {"by": "hand", "files": 2, "files_kept": 1},
    )


def test_a_file_of_two_holders_stays_until_both_are_erased(archive, store):
    archive.send(archive.tiff("both.tif", ["ANNA", "in 2019-03-01", "BO"]))
    archive.read()
    anna, bo = ids(archive)
    erase_case(store, anna, user_id=None)
    with store.snapshot() as session:
        assert session.scalars(select(tables.Page.number)).all() == [3]
    assert len(blobs(store)) == 1
    erase_case(store, bo, user_id=None)
    assert blobs(store) == set()


def test_erasing_in_a_folder_that_is_still_being_read_disturbs_nothing(archive, store):
    batch = archive.send(archive.folder("flat", ["ANNA", "blank", "BO", "blank", "CY", "late"]))
    archive.read(leaving=["CY"])
    anna, rest = ids(archive)
    with pytest.raises(StaleEditError, match="being read"):
        erase_case(store, rest, user_id=None)
    erase_case(store, anna, user_id=None)
    archive.read()
    assert archive.contents() == [["BO", "blank"], ["CY", "late"]]
    assert batch_progress(store, batch).done


def test_files_sent_on_purpose_make_a_new_case_that_can_be_erased_too(archive, store):
    for _ in range(2):
        archive.audit("anna", ["ANNA", "in 2019-03-01"])
        assert archive.contents() == [["ANNA", "in 2019-03-01"]]
        erase_case(store, *ids(archive), user_id=None)
    assert (archive.cases(), blobs(store)) == ([], set())


def test_a_file_that_cannot_be_removed_leaves_the_case_to_be_erased_again(archive, store):
    archive.audit("anna", ["ANNA", "in 2019-03-01"])
    obstacle = store.blobs.path(digest("ANNA"))
    obstacle.unlink()
    obstacle.mkdir()
    with pytest.raises(OSError, match=obstacle.name):
        erase_case(store, 1, user_id=None)
    assert trail.events(store, trail.Selection(action="erased"), limit=9) == []
    obstacle.rmdir()
    erase_case(store, 1, user_id=None)
    assert (archive.cases(), blobs(store)) == ([], set())


def test_retention_erases_only_what_was_last_sent_before_the_period(archive, store, settings):
    archive.audit("old", ["OLD"])
    archive.audit("again", ["AGAIN"])
    archive.send(archive.folder("unread", ["UNREAD"]))
    age(store, 2)
    archive.send(archive.root / "again", archive.folder("new", ["NEW"]))
    archive.read(leaving=["UNREAD"])
    age(store, 29)
    assert not erase_expired_cases(store)

    with connect(settings.model_copy(update={"retention_days": 30})) as limited:
        assert [erase_expired_cases(limited) for _ in range(2)] == [True, False]
    assert blobs(store) == set(map(digest, ["AGAIN", "UNREAD", "NEW"]))
    assert trail.events(store, trail.Selection(action="erased"), limit=9)[0].details["by"] == "retention"


def test_a_dispatcher_applies_the_retention_period_and_samples_the_backlog(archive, store, operator):
    archive.audit("anna", ["ANNA"])
    age(store, 31)
    operator.settings["STAMPWISE_RETENTION_DAYS"] = "30"
    with operator.start("serve", "--only", "dispatcher"):
        eventually(lambda: not archive.cases())
    with store.snapshot() as session:
        assert session.scalar(select(func.max(tables.BacklogSample.pages))) == 0


def test_the_command_erases_nothing_if_a_number_is_wrong_or_nobody_agrees(archive, operator):
    archive.audit("anna", ["ANNA"])
    wrong = operator.run("erase", "1", "9", "--yes")
    assert (wrong.returncode, "no case 9" in wrong.stderr) == (2, True)
    assert "QUILLMERE, ANNA" in operator.run("erase", "1", input="n\n").stderr
    assert ids(archive) == [1]
    assert operator.run("erase", "1", "--yes").returncode == 0
    assert ids(archive) == []

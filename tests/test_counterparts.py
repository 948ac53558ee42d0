"""A case that is compared with a broken one is assessed all the same."""

import errno
import shutil

import pytest
from archive import Archive, codes
from forgeries import Passports, impression, scan
from sqlalchemy import text, update
from sqlalchemy.exc import DBAPIError

from stampwise.store import assessment, users
from stampwise.store.blobs import FolderBlobs
from stampwise.store.erasure import erase_case
from stampwise.store.links import TOLD
from stampwise.store.moving import move_pages
from stampwise.store.tables import Case, Page, Reading, Stage


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


@pytest.fixture
def passports(archive, monkeypatch):
    """Case 1 has the original of the stamp that `send_clone` brings."""
    passports = Passports(archive, monkeypatch)
    passports.send("anna", "ANNA", scan(1, impression(1)))
    return passports


@pytest.fixture
def blob(store, passports):
    """The scan with the original."""
    with store.snapshot() as session:
        return store.blobs.path(session.get_one(Page, 2).digest)


def send_clone(passports):
    passports.send("bert", "BERT", scan(2, impression(1), turn=0.2))


def assess(store, case_id):
    with store.transaction() as session:
        case = session.get_one(Case, case_id, with_for_update={"key_share": True})
        assessment.assess_case(session, case, home=None)


def make_unopenable(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("junk"), make_unopenable])
def test_a_suspects_broken_scan_is_a_gap_until_it_is_mended(store, archive, passports, blob, damage):
    content = blob.read_bytes()
    damage(blob)
    send_clone(passports)
    assess(store, 2)
    assert [case["state"] for case in archive.cases()] == ["clear", "incomplete"]
    assert [other["case"] for other in passports.findings("needs-reading")[1][0]["counterparts"]] == [1]

    shutil.rmtree(blob, ignore_errors=True)
    blob.write_bytes(content)
    assess(store, 2)
    assert [codes(case) for case in archive.cases()] == [{"cloned-stamp"}] * 2


def test_the_gap_follows_the_broken_page_to_another_case(store, archive, passports, blob):
    blob.unlink()
    send_clone(passports)
    user = users.create_administrator(store, users.issue_setup_token(store), "Ada", "correct horse battery")
    move_pages(store, 1, [2], None, version=archive.cases(case_id=1)[0]["version"], user_id=user.id)
    archive.settle()
    assert [other["case"] for other in passports.findings("needs-reading")[1][0]["counterparts"]] == [3]


def test_erasing_the_broken_case_closes_the_gap(store, archive, passports, blob):
    blob.unlink()
    send_clone(passports)
    erase_case(store, 1, user_id=None)
    assert [case["state"] for case in archive.cases()] == ["clear"]


@pytest.mark.parametrize("error", [ConnectionError(), OSError(errno.ENOSPC, "full")])
def test_a_lost_server_or_a_full_disk_stops_the_comparison(passports, blob, monkeypatch, error):
    def open_blob(blobs, digest):
        if digest == blob.name:
            raise error
        return blobs.path(digest).open("rb")

    monkeypatch.setattr(FolderBlobs, "open", open_blob)
    with pytest.raises(type(error)):
        send_clone(passports)


def test_a_counterpart_that_cannot_be_assessed_stays_told(store, archive, passports, caplog):
    with store.transaction() as session:
        damaged = update(Reading).where(Reading.page_id == 1, Reading.stage == int(Stage.VERIFY_AUTHENTICITY))
        session.execute(damaged.values(value="junk"))
    with pytest.raises(Exception, match="Case 1 is set aside"):
        send_clone(passports)
    assess(store, 2)
    assert codes(archive.cases(case_id=2)[0]) == {"cloned-stamp"}
    assert "Case 1 could not be assessed: ValidationError" in caplog.text
    with store.snapshot() as session:
        assert set(session.scalars(TOLD)) == {1}


def test_a_database_that_is_lost_over_a_counterpart_stops_the_work(store, passports, monkeypatch):
    send_clone(passports)
    load = assessment.load_booklets

    def hang_up_at_the_counterpart(session, ids):
        if ids == [1]:
            session.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))
        return load(session, ids)

    monkeypatch.setattr(assessment, "load_booklets", hang_up_at_the_counterpart)
    with pytest.raises(DBAPIError):
        assess(store, 2)

import stat
from unittest.mock import Mock

import pytest
from archive import Archive
from commands import User
from sqlalchemy import func, select, text

from stampwise.store import connect
from stampwise.store.backup import BackupError, back_up, restore
from stampwise.store.blobs import FolderBlobs
from stampwise.store.database import migrate
from stampwise.store.erasure import erase_case
from stampwise.store.tables import Base, Case, File

ODD_NAME = "Zoë\t\\N 张"


@pytest.fixture
def archive(store, tmp_path):
    archive = Archive(store, tmp_path / "scans")
    archive.audit(ODD_NAME, ["ANNA", "in 2019-03-01", "abroad 2019-05-01 4 0.9", "junk"])
    archive.audit("second", ["BORIS", "in 2020-01-01", "out 2020-09-09"])
    return archive


@pytest.fixture
def other(settings, empty_database_url, tmp_path):
    with connect(settings.model_copy(update={"database_url": empty_database_url, "home": tmp_path / "new"})) as other:
        migrate(other)
        yield other


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "backup").mkdir()
    return folder


def contents(store):
    with store.snapshot() as session:
        rows = {name: sorted(session.scalars(text(f'SELECT t::text FROM "{name}" t'))) for name in Base.metadata.tables}
    return rows, {blob.digest: store.blobs.read(blob.digest) for blob in store.blobs.list()}


def scalar(store, query):
    with store.snapshot() as session:
        return session.scalar(query)


def test_the_commands_bring_back_every_row_and_original(archive, store, other, operator, tmp_path):
    assert operator.run("backup", "kept").returncode == 0
    assert stat.S_IMODE((tmp_path / "kept").stat().st_mode) == 0o700
    newcomer = User(tmp_path, other.settings.environment())
    result = newcomer.run("restore", "kept")
    assert (result.returncode, result.stdout) == (
        0,
        f"Restored the database and {len(contents(store)[1])} files from kept.\n",
    )
    assert contents(other) == contents(store)
    assert contents(other)[0]["trips"]

    again = newcomer.run("restore", "kept")
    assert (again.returncode, "Restore into a new home" in again.stderr) == (2, True)


def test_an_erased_case_leaves_the_backup_and_its_number_is_not_given_again(archive, store, other, folder, tmp_path):
    before = back_up(store, folder).files
    erased = scalar(store, select(func.max(Case.id)))
    erase_case(store, erased, user_id=None)
    assert back_up(store, folder).files == len(list(FolderBlobs(folder / "blobs").list())) == before - 3

    restore(other, folder)
    assert contents(other) == contents(store)
    restored = Archive(other, tmp_path / "later")
    restored.audit("third", ["CARLA"])
    assert scalar(other, select(func.max(Case.id))) > erased
    assert back_up(other, folder).files == before - 2


def test_a_backup_is_not_replaced_by_that_of_an_empty_installation(archive, store, other, folder):
    files = back_up(store, folder).files
    with pytest.raises(BackupError, match="another installation"):
        back_up(other, folder)
    assert restore(other, folder).files == files


def test_a_folder_with_other_things_in_it_is_refused(archive, store):
    with pytest.raises(BackupError, match="not empty"):
        back_up(store, archive.root)
    with pytest.raises(BackupError, match="originals themselves"):
        back_up(store, store.settings.home)


def test_a_damaged_original_is_named_and_never_replaces_a_good_copy(archive, store, other, folder, tmp_path):
    back_up(store, folder)
    digest = scalar(store, select(File.digest).where(File.size.is_not(None)))
    content = store.blobs.read(digest)
    store.blobs.path(digest).write_bytes(b"rot")
    (tmp_path / "fresh").mkdir()
    assert back_up(store, tmp_path / "fresh").lost == [digest]
    assert back_up(store, folder).lost == restore(other, folder).lost == []
    assert other.blobs.read(digest) == content


def test_a_backup_that_fails_leaves_the_last_one_whole(archive, store, other, folder, monkeypatch):
    back_up(store, folder)
    expected = contents(store)
    archive.audit("third", ["CARLA"])
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", Mock(side_effect=OSError("No space left on device")))
        with pytest.raises(OSError, match="No space"):
            back_up(store, folder)
    restore(other, folder)
    assert contents(other) == expected


def test_a_damaged_backup_restores_nothing(archive, store, other, folder):
    with pytest.raises(BackupError, match="no finished backup"):
        restore(other, folder)
    back_up(store, folder)
    whole = (folder / "database.zip").read_bytes()
    for damaged in (whole[:-100], whole[:200] + bytes(1000) + whole[1200:]):
        (folder / "database.zip").write_bytes(damaged)
        with pytest.raises(BackupError, match="damaged"):
            restore(other, folder)
    assert scalar(other, select(func.count(Case.id))) == 0

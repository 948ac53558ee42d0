"""What storing a batch keeps, and what it says of bad input."""

import hashlib
import io
import os
import stat

import pytest
from archive import Archive, codes, png

from stampwise.pages import walk, walk_uploads
from stampwise.store import intake
from stampwise.store.batches import batch_progress, batch_summary, recent_batches


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


def test_originals_are_kept_once_unchanged_and_private(archive, store):
    archive.send(archive.folder("one", ["same", "same"]), archive.folder("two", ["same"]))
    (blob,) = [path for path in store.blobs.folder.rglob("*") if path.is_file()]
    assert blob.read_bytes() == png("same")
    assert blob.name == hashlib.sha256(png("same")).hexdigest()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (blob, blob.parent, store.blobs.folder)] == [
        0o600,
        0o700,
        0o700,
    ]


def test_sending_again_restores_a_lost_blob(archive, store):
    folder = archive.folder("one", ["page"])
    archive.send(folder)
    blob = store.blobs.path(hashlib.sha256(png("page")).hexdigest())
    blob.unlink()
    archive.send(folder)
    assert blob.read_bytes() == png("page")


def test_an_unreadable_file_is_a_gap_with_its_name_and_cause(archive, store):
    folder = archive.folder("anna", ["ANNA", "a1"])
    (folder / "empty.jpg").touch()
    batch = archive.send(folder)
    archive.read()
    (case,) = archive.cases()
    assert (case["state"], codes(case)) == ("incomplete", {"unreadable-file"})
    assert "empty" in case["pages"][2]["error"]
    (failure,) = batch_summary(store, batch).failures
    assert (failure.file, failure.page, failure.error) == (str(folder / "empty.jpg"), None, case["pages"][2]["error"])


def test_a_failed_page_of_a_long_file_is_named_by_its_number(archive, store):
    batch = archive.send(archive.tiff("anna.tif", ["ANNA", "torn", "a2"]))
    archive.read(failing={"torn"})
    assert [(failure.page, failure.error) for failure in batch_summary(store, batch).failures] == [(2, "it is torn")]


def test_names_that_postgres_would_refuse_are_escaped(archive, store):
    uploads = [("nul\0.png", io.BytesIO(b"junk")), (os.fsdecode(b"caf\xe9.png"), io.BytesIO(b"junk"))]
    batch = intake.ingest(store, walk_uploads(uploads), name="a\0b", upload=True)
    assert {failure.file for failure in batch_summary(store, batch).failures} == {"nul\\0.png", "caf\\udce9.png"}


def test_a_batch_of_nothing_is_done(store):
    batch = intake.ingest(store, [], name="nothing")
    assert recent_batches(store) == [batch_progress(store, batch)]
    assert batch_progress(store, batch).done
    assert batch_progress(store, batch + 1) is None


def test_an_interrupted_bundle_is_incomplete_until_it_is_sent_again(archive, store, monkeypatch):
    monkeypatch.setattr(intake, "FILES_PER_COMMIT", 1)
    folder = archive.folder("anna", ["ANNA", "a1", "a2", "a3"])

    def interrupted():
        yield from list(walk([folder]))[:3]
        intake.close_abandoned_batches(store)
        archive.read()
        assert [case["state"] for case in archive.cases()] == ["processing"], "the sender is still at work"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        intake.ingest(store, interrupted(), name="cut short")
    while not recent_batches(store)[0].done:  # Postgres drops the sender's lock a moment after its connection
        intake.close_abandoned_batches(store)
        archive.read()
    (case,) = archive.cases()
    assert (case["state"], case["pages"][-1]["error"]) == ("incomplete", intake.INTERRUPTED)

    archive.send(folder)
    archive.read()
    assert archive.contents() == [["ANNA", "a1", "a2", "a3"]]
    assert archive.cases()[0]["state"] == "clear"

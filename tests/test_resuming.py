"""Sending a tree of any size, and sending it again without reading it."""

import os
import random
import tracemalloc
from functools import partial

import pytest
from archive import Archive, png
from processes import eventually
from scans import zipped
from sqlalchemy import text

from stampwise.pages import list_paths, read_listings, tree
from stampwise.store import grouping
from stampwise.store.batches import batch_progress
from stampwise.store.intake import ingest
from stampwise.store.originals import find_copy

LONG_AGO = (1e9, 1e9)


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


def age(folder):
    for path in folder.rglob("*"):
        os.utime(path, LONG_AGO)


def send(archive):
    """Returns the names of the files that were read."""
    files = list(read_listings(list_paths([str(archive.root)]), partial(find_copy, archive.store)))
    ingest(archive.store, files, name="again")
    archive.read()
    return [file.name.rpartition("/")[2] for file in files if file.content]


def test_stored_files_are_not_read_again(archive):
    archive.folder("anna", ["ANNA", "a1"])
    archive.tiff("bert.tif", ["BERT", "b1"])
    carl = archive.folder("../elsewhere", ["CARL"]) / "0 CARL.png"
    (archive.root / "carl.zip").write_bytes(zipped({carl.name: carl.read_bytes()}))
    age(archive.root)
    assert len(send(archive)) == 4
    before = archive.cases()
    assert send(archive) == []
    assert archive.cases() == before


def test_a_file_is_read_again_if_it_changed_under_the_same_size_and_time_or_its_blob_is_lost(archive, store):
    folder = archive.folder("anna", ["ANNA", "a1", "a2"])
    other = (archive.folder("../elsewhere", ["a3"]) / "0 a3.png").read_bytes()
    age(folder)
    send(archive)
    assert len(other) == (folder / "1 a1.png").stat().st_size
    (folder / "1 a1.png").write_bytes(other)
    os.utime(folder / "1 a1.png", LONG_AGO)
    store.blobs.delete(store.blobs.put(png("a2")))
    assert send(archive) == ["1 a1.png", "2 a2.png"]


def test_a_file_that_was_just_written_is_not_taken_on_trust(archive, monkeypatch):
    monkeypatch.setattr(tree, "CLOCK_TICK_SECONDS", 3600)
    archive.folder("anna", ["ANNA"])
    assert send(archive) == send(archive) == ["0 ANNA.png"]


def test_a_huge_folder_is_listed_in_order_in_little_memory(tmp_path, monkeypatch):
    names = [f"p{number}.png" for number in range(3000)]
    for name in random.Random(0).sample(names, len(names)):
        (tmp_path / name).touch()

    def peak(names_in_memory):
        monkeypatch.setattr(tree, "NAMES_IN_MEMORY", names_in_memory)
        tracemalloc.start()
        try:
            ((_, entries),) = list_paths([str(tmp_path)])
            assert all(entry.name == f"{tmp_path}/{name}" for entry, name in zip(entries, names, strict=True))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(len(names) + 1) > 2 * peak(400)


def test_an_upload_is_grouped_ahead_of_the_backlog(archive, store, monkeypatch):
    monkeypatch.setattr(grouping, "BUNDLES_PER_STEP", 1)
    backlog, upload = archive.folder("anna", ["ANNA"]), archive.folder("bert", ["BERT"])
    archive.send(backlog, upload)
    archive.read()
    batches = [archive.send(backlog), archive.send(upload, upload=True)]
    grouping.group_finished_pages(store)
    assert [batch_progress(store, batch).done for batch in batches] == [False, True]


def test_audit_goes_on_by_itself_when_the_database_is_lost_while_it_stores(operator, archive, store):
    archive.folder("anna", ["ANNA", "a1"])
    with store.engine.connect() as blocker:
        blocker.execute(text("LOCK files"))
        with operator.start("audit", "--no-wait", "scans") as audit:
            cut = text(
                "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted AND relation = 'files'::regclass"
            )
            eventually(lambda: blocker.execute(cut).all())
            audit.said("Waiting until the work can go on")
            blocker.rollback()
            assert audit.wait() == 0
    archive.read()
    assert archive.contents() == [["ANNA", "a1"]]

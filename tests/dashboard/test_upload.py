"""Uploading, and the batch page that follows."""

import io
import random
import zipfile

import psutil
from archive import png
from stampwise.web import uploads

from stampwise.store.batches import batch_summary, recent_batches


def test_a_batch_page_follows_the_upload_to_its_cases(auditor, archive):
    folders = [
        archive.folder("anna", ["ANNA", "in 2019-03-01", "out 2019-03-09"]),
        archive.folder("bo", ["BO", "junk"]),
    ]
    files = {f"{folder.name}/{path.name}": path.read_bytes() for folder in folders for path in folder.iterdir()}
    batch = auditor.upload(files | {"anna/Thumbs.db": b"litter"}).location

    waiting = auditor.words(batch)
    assert "anna and 1 more" in waiting
    assert "no dispatcher is running" in waiting
    assert f"bo/1 junk.png {batch_summary(archive.store, 1).failures[0].error}".lower() in waiting.lower()
    assert "data-live" in auditor.get(batch).text

    archive.read()
    done = auditor.words(batch)
    assert "Done 5 of 5 pages · 1 unreadable 0 Flagged 1 Incomplete 1 Clear" in done
    assert "data-live" not in auditor.get(batch).text

    again = auditor.upload(files).location
    archive.read()
    assert "5 sent before" in auditor.words(again)
    assert len(archive.cases()) == 2


def test_files_arrive_unchanged(auditor, store):
    large = png("large") + random.Random(0).randbytes(700_000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("inner.png", png("inner"))
    auditor.upload({"a.png": large, "b.zip": packed.getvalue(), "c.png": b"", "../Ödön.png": png("last")})
    kept = {path.read_bytes() for path in store.blobs.folder.glob("*/*")}
    assert kept == {large, png("inner"), png("last")}
    assert [failure.file for failure in batch_summary(store, 1).failures] == ["c.png"]


def test_thousands_of_files_arrive_in_one_upload(auditor, store):
    page = png("page")
    assert auditor.upload({f"box/{number}.png": page for number in range(2_000)}).status_code == 303
    assert batch_summary(store, 1).pages == 2_000


def test_large_files_share_one_descriptor(app):
    files = [(io.BytesIO(bytes([number]) * 600_000), f"{number}.png") for number in range(20)]
    with app.test_request_context("/upload", method="POST", data={"files": files}) as context:
        before = psutil.Process().num_fds()
        received = context.request.files.getlist("files")
        assert psutil.Process().num_fds() <= before + 1
        assert [set(file.read()) for file in reversed(received)] == [{number} for number in reversed(range(20))]


def test_an_upload_past_a_limit_is_refused_whole_with_the_limits(make_app, administrator, store, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_FILES", 3)
    client = make_app(max_upload_mb=1).test_client()
    client.sign_in()
    for files in [{"large.png": bytes(2**20)}, {f"{number}.png": png("page") for number in range(4)}]:
        response = client.upload(files)
        assert response.status_code == 413
        assert response.text.startswith("Nothing was stored. One upload takes up to 3 files and 1 MB.")
    assert recent_batches(store) == []
    assert client.upload({f"{number}.png": png("page") for number in range(3)}).status_code == 303


def test_an_upload_of_nothing_makes_no_batch(auditor, store):
    for files in [{}, {"Thumbs.db": b"litter"}, {"scans/.DS_Store": b"litter"}]:
        response = auditor.upload(files)
        assert (response.status_code, response.text.startswith("No scan arrived")) == (400, True)
    assert recent_batches(store) == []


def test_hidden_files_within_a_folder_are_skipped(auditor, store):
    hidden = {"box/.thumbnails/1.png": png("small"), "box/.notes.png": png("notes")}
    assert auditor.upload(hidden).status_code == 400
    auditor.upload(hidden | {"box/1.png": png("page"), ".chosen/2.png": png("chosen")})
    assert {store.blobs.read(blob.digest) for blob in store.blobs.list()} == {png("page"), png("chosen")}

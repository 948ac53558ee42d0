"""The blob folder, and a bucket on a real S3 server."""

import hashlib
import os
import time
from contextlib import suppress

import pytest
from archive import Archive
from processes import eventually, free_ports
from scans import looks_like, picture, saved_pages
from weed import seaweedfs

from stampwise.settings import Settings
from stampwise.store import connect, s3
from stampwise.store.batches import batch_progress, batch_summary
from stampwise.store.blobs import FolderBlobs, open_blobs

ABSENT = "0" * 64


def book(format):
    return saved_pages([picture(seed=seed) for seed in range(3)], format)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with seaweedfs(tmp_path_factory.mktemp("seaweedfs")) as reaching:
        blobs = open_blobs(Settings(s3_bucket="scans", **reaching))
        blobs._client.create_bucket(Bucket="scans")

        def is_writable():
            with suppress(ConnectionError):
                return blobs.put(b"not in any test's folder")

        eventually(is_writable)
        yield reaching


@pytest.fixture
def bucket(server, tmp_path):
    return {**server, "s3_bucket": f"scans/{tmp_path.name}"}


@pytest.fixture(params=["folder", "s3"])
def blobs(request, tmp_path):
    return open_blobs(Settings(home=tmp_path, **(request.getfixturevalue("bucket") if request.param == "s3" else {})))


def test_blobs_are_stored_once_listed_in_order_and_deleted(blobs):
    assert list(blobs.list()) == []
    contents = {hashlib.sha256(content).hexdigest(): content for content in (b"one", b"two", b"three")}
    assert [blobs.put(content) for content in [*contents.values(), b"one"]] == [*contents, next(iter(contents))]
    assert [blob[:2] for blob in blobs.list()] == [(digest, len(contents[digest])) for digest in sorted(contents)]
    assert all(abs(blob.written - time.time()) < 3600 for blob in blobs.list())
    for digest, content in contents.items():
        assert (blobs.exists(digest), blobs.read(digest)) == (True, content)
        blobs.delete(digest)
        blobs.delete(digest)
        assert not blobs.exists(digest)
    with pytest.raises(FileNotFoundError):
        blobs.read(ABSENT)


@pytest.mark.parametrize("format", ["PDF", "TIFF"])
def test_a_page_is_decoded_from_the_middle_of_a_long_file(blobs, format, monkeypatch):
    monkeypatch.setattr(s3, "RANGE_BYTES", 3000)
    assert looks_like(blobs.decode(blobs.put(book(format)), 2), picture(seed=1))


@pytest.mark.parametrize("format", ["PDF", "TIFF"])
def test_a_server_that_is_lost_within_a_file_does_not_make_it_damaged(bucket, format, monkeypatch):
    blobs = open_blobs(Settings(**bucket))
    lost = open_blobs(Settings(**bucket | {"s3_endpoint": f"http://127.0.0.1:{free_ports(1)[0]}"}))
    digest, fetch = blobs.put(book(format)), blobs._fetch
    monkeypatch.setattr(s3, "RANGE_BYTES", 1500)
    monkeypatch.setattr(blobs, "_fetch", lambda digest, start: (lost._fetch if start else fetch)(digest, start))
    with pytest.raises(ConnectionError):
        blobs.decode(digest, 2)


def test_the_users_own_aws_settings_and_proxy_are_not_used(bucket, monkeypatch):
    closed = f"http://127.0.0.1:{free_ports(1)[0]}"
    theirs = {
        "AWS_PROFILE": "none such",
        "AWS_ENDPOINT_URL": closed,
        "http_proxy": closed,
        "no_proxy": "",
        "NO_PROXY": "",
    }
    for name, value in theirs.items():
        monkeypatch.setenv(name, value)
    blobs = open_blobs(Settings(**bucket))
    assert blobs.read(blobs.put(b"page")) == b"page"


def test_a_worker_with_an_empty_home_needs_only_the_settings(bucket, settings, operator, tmp_path):
    settings = settings.model_copy(update=bucket)
    operator.settings = settings.environment() | {"STAMPWISE_HOME": str(tmp_path / "another machine")}
    with connect(settings) as store, operator.start("serve", "--only", "dispatcher"), operator.start("worker"):
        archive = Archive(store, tmp_path / "scans")
        batch = archive.send(archive.tiff("two.tif", ["one", "two"]))
        eventually(lambda: batch_progress(store, batch).done)
        assert batch_summary(store, batch).failures == []
    assert not settings.blobs.exists()


@pytest.mark.parametrize("wrong", [{"s3_secret_key": "hunter2"}, {"s3_bucket": "typo"}])
def test_a_wrong_key_or_bucket_is_refused_at_the_start(bucket, settings, operator, wrong):
    operator.settings = settings.model_copy(update=bucket | wrong).environment()
    result = operator.run("worker")
    assert (result.returncode, "S3 bucket" in result.stderr, "hunter2" in result.stderr) == (2, True, False)


def test_s3_without_keys_is_refused_so_that_none_are_looked_for():
    with pytest.raises(ValueError, match="STAMPWISE_S3_ACCESS_KEY and STAMPWISE_S3_SECRET_KEY"):
        Settings(s3_bucket="scans", s3_endpoint="http://127.0.0.1:1")


def test_the_draft_of_a_killed_sender_is_removed(tmp_path):
    blobs = FolderBlobs(tmp_path)
    blobs.put(b"one")
    (draft := tmp_path / "drafts/draft-left").write_bytes(b"half a passport")
    os.utime(draft, (0, 0))
    blobs.put(b"two")
    assert not draft.exists()

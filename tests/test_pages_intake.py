import io
import os
import zipfile
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import pytest
from scans import picture, saved, saved_pages, zipped

from stampwise.pages import Limits, walk, walk_uploads

JPEG = saved(picture(), "JPEG")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def by_folder(files):
    return [[file.name for file in group] for _, group in groupby(files, attrgetter("folder"))]


def errors(files):
    return {file.name: file.error for file in files}


def test_each_folders_files_come_together_in_natural_order():
    expected = [
        ["loose2.jpg", "loose10.jpg"],
        ["s/p1.jpg", "s/P2.jpg", "s/p10.jpg", "s/scan.jpg", "s/scan (1).jpg"],
        ["s/p3/a.jpg"],
        ["s/p3/deep/a.jpg"],
        ["s/p11/a.jpg"],
    ]
    write({name: JPEG for folder in expected for name in folder})
    assert by_folder(walk(["loose10.jpg", Path("s"), "loose2.jpg"])) == expected


def test_files_are_known_by_content_and_handed_over_unchanged():
    book = saved_pages([picture(), picture()], "TIFF")
    write({"s/a.png": JPEG, "s/b": book})
    assert [(file.content, file.pages, file.is_own_bundle) for file in walk(["s"])] == [
        (JPEG, 1, False),
        (book, 2, True),
    ]


def test_a_file_is_not_read_before_its_turn():
    write({"s/1.jpg": JPEG, "s/2.jpg": b""})
    files = walk(["s"])
    next(files)
    write({"s/2.jpg": JPEG})
    assert next(files).content == JPEG


def test_junk_is_skipped_in_every_source():
    members = dict.fromkeys(["s/Thumbs.db", "s/.DS_Store", "s/._p1.jpg", "s/__MACOSX/p1.jpg", "s/p1.jpg"], JPEG)
    write(members | {"a.zip": zipped(members), "s/.git/HEAD": b"ref"})
    assert by_folder(walk(["s"])) == [["s/p1.jpg"]]
    assert by_folder(walk(["s/Thumbs.db", "s/p1.jpg"])) == [["s/p1.jpg"]]
    assert by_folder(walk(["a.zip"])) == [["a.zip/s/p1.jpg"]]
    assert by_folder(walk_uploads((name, io.BytesIO(JPEG)) for name in members)) == [["s/p1.jpg"]]


def test_bad_files_are_named_with_their_cause_and_the_rest_goes_on():
    write({"s/1.jpg": JPEG[:-200], "s/2.jpg": b"", "s/3.txt": b"notes", "s/4.zip": zipped({"a": JPEG})[:-30]})
    write({"s/5.docx": zipped({"[Content_Types].xml": b"<Types/>"}), "s/6.zip": zipped({}), "s/9.jpg": JPEG})
    os.mkfifo("s/7.jpg")
    Path("s/8.jpg").symlink_to("gone.jpg")
    found = errors(walk(["s", "typo.jpg"]))
    assert found.pop("s/9.jpg") is None
    causes = {
        "typo.jpg": "no such file",
        "s/1.jpg": "JPEG is truncated",
        "s/2.jpg": "empty",
        "s/3.txt": "none of the formats",
        "s/4.zip": "ZIP is truncated",
        "s/5.docx": "office document",
        "s/6.zip": "holds no files",
        "s/7.jpg": "pipe",
        "s/8.jpg": "no such file",
    }
    assert {name: causes[name] in error for name, error in found.items()} == dict.fromkeys(causes, True)


def test_links_are_followed_and_no_folder_is_read_twice():
    write({"s/a/1.jpg": JPEG, "elsewhere/2.jpg": JPEG})
    Path("s/a/back").symlink_to("..")
    Path("s/b").symlink_to("../elsewhere")
    assert by_folder(walk(["s", "s/a"])) == [["s/a/1.jpg"], ["s/b/2.jpg"]]


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read everything")
def test_a_closed_folder_is_reported():
    write({"s/a/1.jpg": JPEG, "s/b/1.jpg": JPEG})
    Path("s/a").chmod(0)
    found = errors(walk(["s"]))
    Path("s/a").chmod(0o700)
    assert found == {"s/a": "permission denied", "s/b/1.jpg": None}


def test_odd_names_become_text_that_can_be_stored():
    names = [os.fsdecode(b"caf\xe9.jpg"), "nul\0.jpg", "²①٣.jpg", "9" * 5000, "", "a//b/../c.jpg"]
    files = list(walk_uploads((name, io.BytesIO(JPEG)) for name in names))
    assert [file.pages for file in files] == [1] * len(names)
    assert all(b"\0" not in file.name.encode() for file in files)


def test_a_zip_is_read_like_a_tree_of_folders():
    inner = zipped({"p1.jpg": JPEG})
    members = {"b/p10.jpg": JPEG, "a/": b"", "a\\p1.jpg": JPEG, "b/in.zip": inner, "b/p2.jpg": JPEG, "top.jpg": JPEG}
    write({"s/1.jpg": JPEG, "s/2.dat": zipped(members), "s/3.jpg": JPEG})
    assert by_folder(walk(["s"])) == [
        ["s/1.jpg", "s/3.jpg"],
        ["s/2.dat/top.jpg"],
        ["s/2.dat/a/p1.jpg"],
        ["s/2.dat/b/p2.jpg", "s/2.dat/b/p10.jpg"],
        ["s/2.dat/b/in.zip/p1.jpg"],
    ]


def test_two_uploads_of_one_name_are_two_folders():
    uploads = [("scans.zip", io.BytesIO(zipped({"p1.jpg": JPEG}))) for _ in range(2)]
    assert by_folder(walk_uploads(uploads)) == [["scans.zip/p1.jpg"], ["scans.zip/p1.jpg"]]


def test_one_bad_member_does_not_spoil_a_zip():
    archive = bytearray(zipped(dict.fromkeys(["1.jpg", "2.jpg", "3.jpg"], JPEG), zipfile.ZIP_STORED))
    archive[archive.index(b"PK\x01\x02") + 8] |= 1  # The first member's flag for encryption.
    archive[archive.index(b"2.jpg") + 700] ^= 0xFF
    write({"a.zip": archive})
    first, second, third = walk(["a.zip"])
    assert "encrypted" in first.error
    assert "damaged" in second.error
    assert third.content == JPEG


def test_sizes_past_the_limits_are_refused_unread():
    inner = zipped({"big.jpg": JPEG + bytes(60_000)})
    write({"a.jpg": JPEG + bytes(20_000), "b.zip": zipped({"1.zip": inner, "2.zip": inner})})
    loose, member, nested = walk(["a.jpg", "b.zip"], Limits(file_bytes=10_000, unpacked_bytes=100_000))
    assert [file.content for file in (loose, member, nested)] == [b""] * 3
    assert "the limit is 10,000" in loose.error
    assert "the limit is 10,000" in member.error
    assert (nested.name, "the limit is 100,000" in nested.error) == ("b.zip/2.zip", True)


def test_zips_inside_zips_end_at_a_depth():
    content = JPEG
    for _ in range(5):
        content = zipped({"in": content})
    write({"a.zip": content})
    [file] = walk(["a.zip"])
    assert "more than 3 deep" in file.error

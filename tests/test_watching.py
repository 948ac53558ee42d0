"""Hot folders, on a clock that the tests move."""

import os
from itertools import chain
from pathlib import Path

import pytest
from archive import Archive, codes, png
from scans import zipped
from sqlalchemy import func, select

from stampwise.pages import tree
from stampwise.pages.settling import PATIENCE
from stampwise.store import watching
from stampwise.store.batches import batch_progress
from stampwise.store.erasure import erase_case
from stampwise.store.intake import ingest
from stampwise.store.tables import Booklet, File


class Scanner(Archive):
    """Writes to a hot folder, which is looked at once a second."""

    def __init__(self, store, root):
        super().__init__(store, root)
        self.now = 0
        self.settle_seconds = store.settings.settle_seconds
        root.mkdir()
        self.restart()

    def restart(self):
        self.folders = watching.HotFolders(self.store, [str(self.root)], lambda: self.now)

    def scan(self, *labels, into=""):
        folder = self.root / into
        for label in labels:
            path = self._write(folder / f"{len(list(folder.glob('*.png')))} {label}.png", png(label), [label])
        return path

    def wait(self, seconds=None, *, read=True):
        """Returns the number of pages in each batch that was sent meanwhile."""
        batches = []
        for _ in range(seconds or self.settle_seconds + 2):
            files = self.folders.new_files()
            if first := next(files, None):
                batches.append(ingest(self.store, chain([first], files), name="hot"))
                if read:
                    self.read()
            self.folders.commit()
            self.now += 1
        return [batch_progress(self.store, batch).pages for batch in batches]


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"settle_seconds": 3})


@pytest.fixture
def scanner(store, tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "CLOCK_TICK_SECONDS", 0)
    return Scanner(store, tmp_path / "hot")


def state_of(folder):
    return {path: (path.stat().st_ctime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def test_a_folder_is_taken_whole_and_once_when_it_has_settled_and_is_never_changed(scanner):
    for label in ("ANNA", "a1", "a2"):
        scanner.scan(label, into="anna")
        assert scanner.wait(2) == []
    before = state_of(scanner.root)
    assert scanner.wait() == [3]
    scanner.restart()
    assert scanner.wait() == []
    assert scanner.contents() == [["ANNA", "a1", "a2"]]
    assert state_of(scanner.root) == before


def test_a_late_page_joins_its_booklet_and_only_the_last_two_are_sent_again(scanner, store):
    scanner.scan("ANNA", "a1", "BERT", "b1", "CARL", "c1", "DORA")
    assert scanner.wait() == [7]
    scanner.scan("d1", "EMIL")
    assert scanner.wait() == [5]
    assert scanner.contents() == [["ANNA", "a1"], ["BERT", "b1"], ["CARL", "c1"], ["DORA", "d1"], ["EMIL"]]
    with store.snapshot() as session:
        assert all(session.scalars(select(Booklet.shares_bundle)))


def test_long_files_and_zips_are_taken_by_themselves(scanner):
    scanner.scan("ANNA", "a1")
    assert scanner.wait() == [2]
    scanner.tiff("bert.tif", ["BERT", "b1", "b2"])
    assert scanner.wait() == [3]
    carl = scanner.scan("CARL", into="../elsewhere")
    (scanner.root / "carl.zip").write_bytes(zipped({carl.name: carl.read_bytes()}))
    assert scanner.wait() == [1]
    scanner.restart()
    assert scanner.wait() == []
    assert len(scanner.cases()) == 3


def test_a_scanner_that_never_rests_is_not_waited_for_and_nor_is_its_log(scanner):
    labels = ["ANNA", *(f"a{number}" for number in range(PATIENCE * scanner.settle_seconds + 2))]
    batches = []
    for label in labels:
        scanner.scan(label)
        (scanner.root / "0.log").write_text(label)
        batches += scanner.wait(1)
    assert batches
    (scanner.root / "0.log").unlink()
    scanner.wait()
    assert scanner.contents() == [labels]


@pytest.mark.parametrize("written", [0, 60], ids=["empty", "half"])
def test_a_file_that_the_scanner_has_not_finished_is_waited_for(scanner, written):
    path = scanner.scan("ANNA", "a1")
    path.write_bytes(png("a1")[:written])
    assert scanner.wait(3 * scanner.settle_seconds) == []
    path.write_bytes(png("a1"))
    assert scanner.wait() == [2]
    assert [case["state"] for case in scanner.cases()] == ["clear"]


def test_a_busy_file_is_a_gap_in_the_end_and_is_taken_when_it_is_free(scanner, monkeypatch):
    busy, opening = scanner.scan("ANNA", "a1"), Path.open
    long_enough = 2 * PATIENCE * scanner.settle_seconds

    def open_unless_busy(path, *arguments, **options):
        if path == busy:
            raise OSError(16, os.strerror(16))
        return opening(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", open_unless_busy)
        assert scanner.wait(long_enough) == [2]
        assert [codes(case) for case in scanner.cases()] == [{"unreadable-file"}]
    assert scanner.wait(long_enough) == [2]
    assert [case["state"] for case in scanner.cases()] == ["clear"]


@pytest.mark.parametrize("touched", [False, True])
def test_an_erased_case_stays_erased_and_its_late_page_joins_no_stranger(scanner, store, touched):
    scanner.scan("ANNA", "a1", "BERT", "b1")
    scanner.tiff("carl.tif", ["CARL", "c1"])
    scanner.wait()
    for case in scanner.cases():
        if case["holder"]["given_names"] != "ANNA":
            erase_case(store, case["id"], user_id=None)
    for path in scanner.root.iterdir() if touched else ():
        path.touch()
    scanner.restart()
    scanner.wait()
    scanner.scan("b2")
    assert scanner.wait() == [1]
    assert scanner.contents() == [["ANNA", "a1"], ["b2"]]
    with store.snapshot() as session:
        assert session.scalar(select(func.count()).select_from(File)) == len(list(store.blobs.list())) == 3


def test_new_pages_wait_while_many_before_them_are_unread(scanner, monkeypatch):
    monkeypatch.setattr(watching, "MOST_UNREAD_PAGES", 1)
    scanner.scan("ANNA", "a1")
    assert scanner.wait(read=False) == [2]
    scanner.scan("a2")
    assert scanner.wait(read=False) == []
    scanner.read()
    assert scanner.wait() == [3]


def test_a_share_that_is_gone_for_a_while_makes_no_case(scanner):
    scanner.scan("ANNA")
    away = scanner.root.rename(scanner.root.with_name("away"))
    assert scanner.wait(2 * PATIENCE * scanner.settle_seconds) == []
    assert scanner.folders.problems == {str(scanner.root): "no such file or directory"}
    away.rename(scanner.root)
    assert scanner.wait() == [1]


def test_the_command_waits_out_a_disk_that_cannot_be_written_and_stops_on_sigterm(operator, store):
    operator.settings["STAMPWISE_SETTLE_SECONDS"] = "1"
    (hot := operator.folder / "hot").mkdir()
    store.settings.home.mkdir()
    store.blobs.folder.touch()
    with operator.start("audit", "--watch", "--no-wait", "hot") as watch:
        watch.said("Watching hot")
        (hot / "page.png").write_bytes(png("page"))
        watch.said("Waiting until the work can go on")
        store.blobs.folder.unlink()
        assert watch.process.stdout.readline().endswith(b": 1 page queued.\n")
        watch.process.terminate()
        assert watch.wait() == 0
    assert len(list(store.blobs.list())) == 1


@pytest.mark.parametrize(("path", "complaint"), [("typo", "needs folders"), (".", "stampwise writes to")])
def test_what_cannot_be_watched_is_refused(user, path, complaint):
    result = user.run("audit", "--watch", path)
    assert (result.returncode, complaint in result.stderr) == (2, True)

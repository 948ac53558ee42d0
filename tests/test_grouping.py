"""Pages to booklets and cases, also when files are sent again."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from archive import Archive, codes

from stampwise.pages import walk
from stampwise.store import grouping, intake
from stampwise.store.batches import batch_progress, batch_summary


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


def test_a_folder_is_one_case_with_its_pages_in_order(archive):
    labels = ["cover", "ANNA", *(f"page{number}" for number in range(10))]
    archive.audit("anna", labels)
    assert archive.contents() == [labels]
    assert archive.cases()[0]["name"].endswith("anna")


def test_each_data_page_of_a_flat_folder_starts_a_case(archive):
    archive.audit("flat", ["cover", "ANNA", "a1", "BORIS", "b1", "b2", "CLEO"])
    assert archive.contents() == [["cover", "ANNA", "a1"], ["BORIS", "b1", "b2"], ["CLEO"]]


def test_pages_lost_behind_an_unreadable_visa_make_no_overstay(archive):
    archive.audit("anna", ["ANNA", "in 2019-03-01", "out 2019-09-20", "smudge", "out 2019-03-09", "in 2019-09-10"])
    assert codes(archive.cases()[0]) == {"possible-overstay"}


def test_cases_come_while_later_pages_are_unread(archive):
    batch = archive.send(archive.folder("flat", ["ANNA", "a1", "BORIS", "b1", "CLEO", "c1"]))
    assert [case["state"] for case in archive.cases()] == ["processing"]
    archive.read(leaving={"b1"})
    assert archive.contents() == [["ANNA", "a1"], []]
    assert [case["state"] for case in archive.cases()] == ["clear", "processing"]
    assert not batch_progress(archive.store, batch).done
    archive.read()
    assert archive.contents() == [["ANNA", "a1"], ["BORIS", "b1"], ["CLEO", "c1"]]
    assert batch_progress(archive.store, batch).done


def test_a_booklet_waits_for_a_page_that_could_be_a_data_page(archive):
    archive.send(archive.folder("flat", ["ANNA", "a1", "BORIS", "b1", "CLEO"]))
    archive.read(leaving={"BORIS"})
    assert archive.contents() == [[]]


def test_steps_that_end_inside_a_booklet_change_nothing(archive, monkeypatch):
    monkeypatch.setattr(grouping, "PAGES_PER_STEP", 2)
    monkeypatch.setattr(intake, "FILES_PER_COMMIT", 3)
    archive.audit("flat", ["ANNA", "a1", "a2", "a3", "a4", "BORIS", "CLEO", "c1"])
    assert archive.contents() == [["ANNA", "a1", "a2", "a3", "a4"], ["BORIS"], ["CLEO", "c1"]]


def test_one_holders_booklets_merge_within_a_folder_and_not_across_folders(archive):
    archive.tiff("one/old.tif", ["ANNA", "a1"])
    archive.tiff("one/new.tif", ["ANNA#2", "a2"])
    archive.tiff("two/third.tif", ["ANNA#3", "a3"])
    archive.send(archive.root)
    archive.read()
    assert [len(case["pages"]) for case in archive.cases()] == [4, 2]


def test_an_upload_merges_one_holders_booklets_from_any_of_its_folders(archive):
    archive.send(archive.folder("old", ["ANNA", "a1"]), archive.folder("new", ["ANNA#2"]), upload=True)
    archive.read()
    assert len(archive.cases()) == 1


def test_the_same_files_make_no_second_case_under_any_name(archive):
    archive.audit("first", ["ANNA", "a1", "BORIS", "junk", "b1"])
    before = archive.cases()
    batch = archive.audit("copy", ["ANNA", "a1", "BORIS", "junk", "b1"])
    assert archive.cases() == before == archive.cases(batch_id=batch)
    summary = batch_summary(archive.store, batch)
    assert (summary.pages, summary.pages_sent_before, sum(summary.states.values())) == (5, 5, 2)
    assert [failure.file.rpartition("/")[2] for failure in summary.failures] == ["3 junk.png"]


@pytest.mark.parametrize(
    "labels", [["ANNA", "a1"], ["no", "data", "page"], ["junk"], ["ANNA", "a1", "BORIS", "ANNA", "a2"]]
)
def test_files_sent_again_before_or_after_they_are_read_change_nothing(archive, labels):
    folder = archive.folder("folder", labels)
    archive.send(folder)
    archive.send(folder)
    assert len(archive.cases()) == 1
    archive.read()
    before = archive.cases()
    assert sum(len(case["pages"]) for case in before) == len(labels)
    archive.audit("folder", labels)
    assert archive.cases() == before


def test_an_identical_blank_page_belongs_to_both_passports(archive):
    archive.audit("anna", ["blank", "ANNA", "blank"])
    archive.audit("boris", ["blank", "BORIS"])
    assert archive.contents() == [["blank", "ANNA", "blank"], ["blank", "BORIS"]]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["ANNA", "a1"], ["ANNA", "a1", "a2"], [["ANNA", "a1", "a2"]]),
        (["ANNA", "a2"], ["ANNA", "a1", "a2"], [["ANNA", "a1", "a2"]]),
        (["ANNA", "a1", "a2"], ["ANNA", "a2"], [["ANNA", "a1", "a2"]]),
        (["ANNA", "a1", "a2"], ["a1"], [["ANNA", "a1", "a2"]]),
        (["a1", "a2"], ["ANNA", "a1", "a2"], [["ANNA", "a1", "a2"]]),
        (["ANNA", "junk"], ["ANNA", "a1"], [["ANNA", "a1"]]),
        (["ANNA", "a1", "CLEO"], ["ANNA", "a1", "BORIS", "b1", "CLEO"], [["ANNA", "a1"], ["CLEO"], ["BORIS", "b1"]]),
        (["ANNA", "a1", "b1"], ["ANNA", "a1", "a2", "BORIS", "b1"], [["ANNA", "a1", "a2"], ["BORIS", "b1"]]),
        (["ANNA", "a1"], ["ANNA", "a1", "ANNA#2", "a2"], [["ANNA", "a1", "ANNA#2", "a2"]]),
        (["ANNA", "a1"], ["BORIS", "b1"], [["ANNA", "a1"], ["BORIS", "b1"]]),
        (["ANNA", "a1"], ["ANNA", "a2"], [["ANNA", "a1", "ANNA", "a2"]]),
    ],
    ids=[
        "page appended",
        "page inserted",
        "page left out",
        "one page alone",
        "data page added",
        "bad file replaced",
        "passport inserted",
        "forgotten data page takes its pages back",
        "second passport added",
        "folder reused for another holder",
        "folder reused for the same holder",
    ],
)
def test_a_folder_sent_again_with_other_pages(archive, first, second, expected):
    archive.audit("folder", first)
    archive.audit("folder", second)
    assert archive.contents() == expected


def test_one_data_page_with_different_pages_in_two_folders_is_left_to_an_auditor(archive):
    archive.audit("one", ["ANNA", "a1"])
    archive.audit("two", ["ANNA", "a2"])
    assert archive.contents() == [["ANNA", "a1"], ["ANNA", "a2"]]


def test_added_pages_change_the_findings(archive):
    archive.audit("anna", ["ANNA", "in 2019-03-01"])
    assert "missing-exit" in codes(archive.cases()[0])
    archive.audit("anna", ["ANNA", "in 2019-03-01", "out 2019-03-09"])
    assert [case["state"] for case in archive.cases()] == ["clear"]


def test_a_changed_booklet_waits_until_all_of_its_bundle_is_stored(archive, monkeypatch):
    monkeypatch.setattr(intake, "FILES_PER_COMMIT", 1)
    archive.audit("flat", ["ANNA", "a1", "b2"])

    def read_between(files):
        for file in files:
            yield file
            archive.read()

    folder = archive.folder("flat", ["ANNA", "a1", "BORIS", "b0", "b1", "b2"])
    intake.ingest(archive.store, read_between(walk([folder])), name="slow")
    archive.read()
    assert archive.contents() == [["ANNA", "a1"], ["BORIS", "b0", "b1", "b2"]]


def test_a_failed_data_page_is_tried_again_and_takes_its_pages_back(archive):
    folder = archive.folder("flat", ["ANNA", "a1", "BORIS", "b1"])
    archive.send(folder)
    archive.read(failing={"BORIS"})
    assert "unreadable-file" in codes(archive.cases()[0])
    archive.send(folder)
    archive.read()
    assert archive.contents() == [["ANNA", "a1"], ["BORIS", "b1"]]
    assert [case["state"] for case in archive.cases()] == ["clear", "clear"]


def test_a_failed_page_that_is_read_elsewhere_stays_a_gap_in_its_old_booklet(archive):
    archive.send(archive.folder("flat", ["ANNA", "BORIS", "b1"]))
    archive.read(failing={"BORIS"})
    archive.audit("alone", ["BORIS"])
    old, new = archive.cases()
    assert [page["error"] for page in old["pages"]] == [None, "it is torn", None]
    assert new["pages"][0]["mrz"]["given_names"] == "BORIS"


def test_many_senders_and_dispatchers_at_once_make_each_case_once(archive):
    folders = [archive.folder(name, ["blank", name, f"{name.lower()}1"]) for name in ("ANNA", "BORIS", "CLEO", "DORA")]
    with ThreadPoolExecutor(4) as pool:
        batches = list(pool.map(lambda _: archive.send(*folders), range(4)))
        archive.read(leaving={"blank"})
        archive.settle, settle = (lambda: None), archive.settle
        archive.read()
        list(pool.map(lambda _: settle(), range(4)))
    settle()
    assert sorted(pages[1] for pages in archive.contents()) == ["ANNA", "BORIS", "CLEO", "DORA"]
    assert all(batch_progress(archive.store, batch).done for batch in batches)

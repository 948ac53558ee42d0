"""The review queue, whole cases, export records and page images."""

import io
import json
import logging

import PIL.Image
import pytest
from archive import Archive, codes

from stampwise.store import assessment, cases, connect
from stampwise.store.batches import batch_summary
from stampwise.store.images import page_jpeg
from stampwise.store.queue import Filters, case_queue, count_cases

CLEAR = ["ANNA", "in 2019-03-01", "out 2019-03-09"]
INCOMPLETE = ["BORIS", "in 2019-04-01"]
FLAGGED = ["CLEO", "in 2019-01-01", "out 2019-08-01"]


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


@pytest.fixture
def batch(archive):
    return archive.audit("flat", CLEAR + INCOMPLETE + FLAGGED + ["DORA"])


def test_the_queue_is_worst_first_and_its_cursor_misses_nothing(store, batch):
    first = case_queue(store, limit=3)
    last = case_queue(store, limit=3, after=first.next_cursor)
    assert last.next_cursor is None
    assert [(case.state, case.holder_name, case.finding_codes) for case in first.cases + last.cases] == [
        ("flagged", "QUILLMERE, CLEO", ("overstay",)),
        ("incomplete", "QUILLMERE, BORIS", ("missing-exit",)),
        ("clear", "QUILLMERE, ANNA", ()),
        ("clear", "QUILLMERE, DORA", ()),
    ]
    assert (first.cases[0].document_numbers, first.cases[0].page_count) == (("CLEO00001",), 3)


def test_the_queue_narrows_to_a_state_or_a_batch(store, archive, batch):
    other = archive.audit("other", ["EMIL"])
    assert len(case_queue(store, Filters(state="clear")).cases) == 3
    assert [case.holder_name for case in case_queue(store, Filters(batch_id=other)).cases] == ["QUILLMERE, EMIL"]
    summary = batch_summary(store, batch)
    assert count_cases(store, Filters(batch_id=batch)) == summary.states
    assert summary.states == {"flagged": 1, "incomplete": 1, "clear": 2}
    assert summary.findings == {"overstay": 1, "missing-exit": 1}


@pytest.mark.parametrize("cursor", ["x", "1", "1_2_3", "1_\0"])
def test_a_made_up_cursor_is_refused(store, cursor):
    with pytest.raises(ValueError, match="cursor"):
        case_queue(store, after=cursor)


def test_an_id_beyond_postgres_integers_is_simply_not_found(store, archive):
    assert cases.load_case(store, 10**30) is None
    assert page_jpeg(store, 10**30) is None
    assert archive.cases(batch_id=10**30) == []


def test_a_findings_evidence_lies_on_its_cases_pages(store, batch):
    case = cases.load_case(store, case_queue(store).cases[0].id)
    (finding,) = case.findings
    assert {region.page for region in finding.evidence} == {page.id for page in case.pages[1:]}
    assert (case.holder.given_names, case.trips[0].days) == ("CLEO", 213)


def test_export_records_are_plain_json_across_chunks(archive, batch, monkeypatch):
    monkeypatch.setattr(cases, "CASES_PER_QUERY", 3)
    records = archive.cases()
    assert json.loads(json.dumps(records)) == records
    assert [record["state"] for record in records] == ["clear", "incomplete", "flagged", "clear"]
    clear, incomplete, *_ = records
    assert archive.cases(case_id=clear["id"]) == [clear]
    assert (
        clear["trips"][0].items()
        >= {"area": "Schengen", "entered": "2019-03-01", "left": "2019-03-09", "days": 9}.items()
    )
    assert incomplete["trips"][0]["left"] is None
    assert clear["pages"][0]["mrz"]["birth_date"] == "1987-03-14"
    assert clear["pages"][1]["stamps"][0].items() >= {"box": [1, 1, 7, 3], "category": "entry"}.items()


def test_a_case_shows_its_stamps_as_seen_from_the_home_it_was_assessed_for(store, archive):
    with connect(store.settings.model_copy(update={"home_country": "GBR"})) as british:
        Archive(british, archive.root).audit("cleo", FLAGGED)
    (case,) = archive.cases()
    assert (case["state"], case["pages"][1]["stamps"][0]["category"]) == ("clear", "foreign")


def test_a_case_that_breaks_the_rules_is_a_gap_and_stays_out_of_the_log(archive, monkeypatch, caplog):
    def broken(booklets, **_):
        raise KeyError(booklets[0].zone.surname)

    monkeypatch.setattr(assessment, "assess", broken)
    with caplog.at_level(logging.ERROR):
        archive.audit("anna", CLEAR)
    assert codes(archive.cases()[0]) == {"needs-reading"}
    assert "KeyError" in caplog.text
    assert "QUILLMERE" not in caplog.text


def test_a_page_image_is_upright_in_true_colour_and_no_larger_than_asked(store, archive, tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.new("RGB", (400, 200), "red").save(tmp_path / "sideways.jpg", exif=exif)
    (tmp_path / "junk.jpg").write_text("junk")
    archive.send(tmp_path / "sideways.jpg")
    archive.send(tmp_path / "junk.jpg")
    shown = PIL.Image.open(io.BytesIO(page_jpeg(store, 1, longest_side=100)))
    assert (shown.format, shown.size) == ("JPEG", (50, 100))
    assert shown.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=5)
    assert page_jpeg(store, 2) is None

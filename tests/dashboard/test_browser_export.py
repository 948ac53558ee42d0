"""Downloading and printing in Chromium."""

import openpyxl
import pypdfium2
from browsing import violations
from playwright.sync_api import expect


def test_a_narrowed_queue_is_downloaded(page, visit, archive):
    archive.audit("anna", ["ANNA"])
    archive.audit("boris", ["BORIS", "in 2019-01-10", "out 2019-05-20"])
    visit("/?state=flagged")
    page.get_by_role("link", name="Export").click()
    expect(page.get_by_role("heading", name="Export 1 case")).to_be_visible()
    assert violations(page) == []

    with page.expect_download() as started:
        page.get_by_role("link", name="Download all as xlsx").click()
    assert started.value.suggested_filename.endswith(".xlsx")
    with started.value.path().open("rb") as file:
        _, trip = openpyxl.load_workbook(file)["Trips"].values
    assert {"QUILLMERE, BORIS", 131} <= set(trip)


def test_a_report_is_printed_with_its_evidence(page, visit, archive):
    archive.audit("boris", ["BORIS", "in 2019-01-10", "blank", "out 2019-05-20"])
    visit("/cases/1")
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_role("button", name="Print or save as PDF")).to_be_enabled()
    assert violations(page) == []

    paper = pypdfium2.PdfDocument(page.pdf(format="A4"))
    text = " ".join(" ".join(sheet.get_textpage().get_text_range() for sheet in paper).split())
    for printed in ("QUILLMERE, BORIS", "Overstay", "Scan 2", "Scan 4", f"Page 1 of {len(paper)}"):
        assert printed in text
    for left_out in ("Scan 3", "Dismiss", "Back to the case"):
        assert left_out not in text
    assert any(each.type == pypdfium2.raw.FPDF_PAGEOBJ_IMAGE for each in paper[0].get_objects())

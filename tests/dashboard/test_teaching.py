"""The pages that teach and list designs, and the pictures of stamps."""

import io
import math

import archive as scripted
import PIL.Image
import pytest
from sqlalchemy import update

from stampwise.geometry import Box, Frame
from stampwise.readings import Stamp
from stampwise.store import tables

TEACH = r'[^"]+/teach'


@pytest.fixture
def teaching(archive, auditor):
    """The address that teaches from the only foreign stamp."""
    archive.audit("anna", ["ANNA", "in 2019-01-10", "abroad 2019-03-01 0 1"])
    (link,) = auditor.links("/cases/1", TEACH)
    return link


@pytest.mark.parametrize(
    ("typed", "code"), [("Thailand", "THA"), (" tha ", "THA"), ("Türkiye", "TUR"), ("Croatia", "HRV")]
)
def test_a_country_is_named_by_name_or_code(auditor, teaching, typed, code):
    words = auditor.words(f"{teaching}?country={typed}&direction=either")
    assert "Fills 1 stamp in 1 case" in words
    assert f"Teach as {code} either way" in words


def test_a_wrong_answer_is_explained_and_teaches_nothing(auditor, teaching):
    for country, direction, complaint in [
        ("<b>Atlantis", "entry", "No country has this name"),
        ("\0", "entry", "No country has this name"),
        ("France", "entry", "FRA is in the Schengen area"),
        ("", "entry", "required"),
        ("THA", "up", "Choose a direction"),
    ]:
        page = auditor.submit(teaching, country=country, direction=direction).text
        assert complaint in page
        assert "<b>" not in page
    assert "No design has been taught" in auditor.words("/designs")


def test_the_case_and_the_list_say_what_was_taught(auditor, teaching):
    assert auditor.submit(teaching, country="THA", direction="exit").location == "/cases/1#page-3-1-1-7-3"
    assert "Country, direction from design 1" in auditor.words("/cases/1")
    row = "THA exit Design 1 From another model version: it does not reach new pages. 1 Auditor"
    assert row in auditor.words("/designs")
    assert "already been taught" in auditor.submit(teaching, country="PER", direction="exit").text
    assert [auditor.submit("/designs/1/undo").status_code for _ in range(2)] == [303, 404]


def test_a_schengen_stamp_or_an_empty_place_cannot_be_taught(auditor, teaching):
    for url in (teaching.replace("pages/3", "pages/2"), teaching.replace("1-1-7-3", "1-1-7-4")):
        assert auditor.submit(url, country="THA", direction="exit").status_code == 404


def test_an_uploader_can_neither_teach_nor_undo(auditor, teaching, store):
    auditor.submit(teaching, country="THA", direction="exit")
    with store.transaction() as session:
        session.execute(update(tables.User).values(role="uploader"))
    responses = auditor.get("/designs"), auditor.submit(teaching), auditor.submit("/designs/1/undo")
    assert [response.status_code for response in responses] == [403] * 3


def test_a_stamp_is_shown_upright_with_its_place_and_code(auditor, archive, monkeypatch):
    page = PIL.Image.new("RGB", (200, 200), "white")
    page.paste("red", (100, 20, 140, 180))  # the top half of a stamp that is turned a quarter clockwise
    stamp = Stamp(Box(60, 20, 140, 180), frame=Frame(100, 100, 160, 80, math.pi / 2), place="Schiphol", code="07")
    monkeypatch.setattr(scripted, "picture", lambda _: page)
    monkeypatch.setattr(scripted, "stamps_of", lambda _: (stamp,))
    archive.audit("turned", ["page"])

    assert "Schiphol · code 07" in auditor.words("/cases/1")
    assert 'transform="rotate(-90.0) translate(-100.0 -100.0)"' in auditor.get("/cases/1").text
    shown = PIL.Image.open(io.BytesIO(auditor.get("/pages/1/stamps/60-20-140-180.jpg").data))
    assert shown.size == (480, 240)
    assert [shown.getpixel((240, y))[1] for y in (60, 180)] == pytest.approx([0, 255], abs=3)
    assert auditor.get("/pages/1/stamps/0-0-9-9.jpg").status_code == 404

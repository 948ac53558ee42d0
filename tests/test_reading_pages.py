"""The shipped models on example pages that were turned, shrunk, greyed or cut."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import stampwise
from stampwise.stamps.designs import Design, recognise
from stampwise.stamps.masks import cut_out, page_mask

CLEAN = Path(__file__).parents[1] / "examples" / "clean"
LINES = ("P<UTOMARROWBY<<ILSABET<ORA<<<<<<<<<<<<<<<<<<", "UT48209176UTO8406099F2802149<<<<<<<<<<<<<<02")
CROSSINGS = {
    ("entry", "NLD", "2019-04-12"),
    ("exit", "DEU", "2019-04-27"),
    ("entry", "ESP", "2022-07-08"),
    ("exit", "PRT", "2022-07-30"),
}
ABROAD = {("CAN", "entry", "2019-11-03"), ("MEX", "entry", "2023-02-17")}


def page(number):
    with Image.open(CLEAN / f"page-{number}.jpg") as image:
        return image.convert("RGB")


def read(image, only=None):
    (report,) = stampwise.inspect(np.asarray(image.convert("RGB")), only)
    return report


def on_a4(image):
    glass = Image.new("RGB", (2480, 3508), "white")
    glass.paste(image, (150, 400))
    return glass


CAPTURES = {
    "as scanned": lambda image: image,
    "sideways": lambda image: image.rotate(90, expand=True),
    "upside down": lambda image: image.rotate(180),
    "askew": lambda image: image.rotate(33, Image.Resampling.BICUBIC, expand=True, fillcolor="white"),
    "half size": lambda image: image.reduce(2),
    "grey": lambda image: image.convert("L"),
    "on A4": on_a4,
}


@pytest.mark.parametrize("capture", CAPTURES)
def test_the_zone_is_read_however_the_page_lies(capture):
    report = read(CAPTURES[capture](page(1)))
    assert (report.mrz.lines, report.mrz.valid, report.mrz.certain) == (LINES, True, True)
    assert report.portrait
    assert report.stamps == ()


@pytest.mark.parametrize("capture", CAPTURES)
def test_schengen_stamps_are_read_however_the_page_lies(capture):
    report = read(CAPTURES[capture](page(2)))
    home = [stamp for stamp in report.stamps if stamp.category != "foreign"]
    assert {(stamp.category, stamp.country, str(stamp.date)) for stamp in home} == CROSSINGS
    assert len(report.stamps) == 6
    assert "copy" not in {stamp.authenticity for stamp in report.stamps}
    assert report.mrz is None


def test_a_bare_strip_is_read():
    image = page(1)
    assert read(image.crop(read(image).mrz.box), "mrz").mrz.lines == LINES


@pytest.mark.parametrize("only", [None, "mrz"])
def test_both_zones_of_a_spread_are_reported(only):
    with Image.open(CLEAN.parent / "overstay" / "page-1.jpg") as other:
        report = read(Image.fromarray(np.vstack([page(1), other])), only)
    assert sorted(zone.surname for zone in report.zones) == ["MARROWBY", "TESKERVANE"]
    assert report.zones[0] is report.mrz


def test_a_zone_with_one_line_covered_is_unreadable_and_says_why():
    image = page(1)
    box = read(image, "mrz").mrz.box
    ImageDraw.Draw(image).rectangle((box.left + 200, box.centre[1], box.right, box.bottom), (235, 232, 230))
    zone = read(image, "mrz").mrz
    assert zone.lines == ()
    assert "one line" in zone.reason


def test_a_half_hidden_zone_is_there_but_never_certain():
    image = page(1)
    box = read(image).mrz.box
    ImageDraw.Draw(image).rectangle((box.left + 500, box.top, box.left + 640, box.bottom), "white")
    zone = read(image).mrz
    assert zone.certain is False
    assert {column for _, column in zone.unsure} >= {17, 18, 19, 20}


def test_a_blurred_zone_is_not_reported_certain_and_wrong():
    zone = read(page(1).filter(ImageFilter.GaussianBlur(9))).mrz
    assert zone is None or not zone.certain or zone.lines == LINES


def test_an_unstamped_spread_holds_nothing():
    report = read(page(3))
    assert (report.mrz, report.portrait, report.stamps) == (None, None, ())


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (2000, 3), (40, 40)])
def test_degenerate_images_hold_nothing(size):
    report = read(Image.new("RGB", size, "grey"))
    assert (report.error, report.mrz, report.stamps) == (None, None, ())


@pytest.mark.parametrize(("capture", "reason"), [(lambda image: image.reduce(3), "coarse"), (CAPTURES["grey"], "grey")])
def test_a_scan_that_cannot_show_ink_says_why(capture, reason):
    stamps = read(capture(page(2))).stamps
    assert {stamp.authenticity for stamp in stamps} == {"undetermined"}
    assert all(reason in stamp.authenticity_reason for stamp in stamps)


def test_the_ink_mask_is_darker_than_the_paper_and_marks_every_stamp():
    image, stamps = np.asarray(page(2)), read(page(2)).stamps
    mask = page_mask(image, stamps)
    assert image[mask].mean() < image[~mask].mean() - 50
    assert all(0.03 < mask[stamp.box.window].mean() < 0.5 for stamp in stamps)
    assert sum(mask[stamp.box.window].sum() for stamp in stamps) > 0.97 * mask.sum()


def test_a_stamp_is_cut_out_upright_however_the_page_lies():
    crops = []
    for image in (page(2), CAPTURES["askew"](page(2)), CAPTURES["upside down"](page(2))):
        stamps = read(image).stamps
        (dutch,) = (stamp for stamp in stamps if stamp.country == "NLD")
        cutout = cut_out(np.asarray(image), dutch, stamps)
        assert cutout.ink.shape == cutout.image.shape[:2]
        crops.append(
            np.asarray(Image.fromarray(cutout.ink).convert("L").resize((18, 12), Image.Resampling.BOX)).ravel()
        )
    assert np.corrcoef(crops).min() > 0.6


@pytest.mark.parametrize("capture", ["as scanned", "sideways", "grey"])
def test_other_stamps_are_read_from_their_words(capture):
    abroad = [stamp for stamp in read(CAPTURES[capture](page(2))).stamps if stamp.category == "foreign"]
    assert {(stamp.country, stamp.direction, str(stamp.date)) for stamp in abroad} == ABROAD


def test_a_schengen_stamp_gives_its_crossing_point_and_code():
    (dutch,) = (stamp for stamp in read(page(2)).stamps if stamp.country == "NLD")
    assert (dutch.place, dutch.mode) == ("Amsterdam Schiphol", "air")
    assert dutch.code.isdigit()


def test_a_close_up_of_one_stamp_is_read_as_on_its_page():
    for stamp in read(page(2)).stamps:
        left, top, right, bottom = stamp.box
        (close,) = read(page(2).crop((left - 25, top - 25, right + 25, bottom + 25))).stamps
        assert (close.category, close.country, close.date) == (stamp.category, stamp.country, stamp.date)


def test_a_taught_stamp_is_recognised_in_another_scan_and_others_are_not():
    first, again = ([s for s in read(image).stamps if s.signature] for image in (page(2), CAPTURES["askew"](page(2))))
    design = Design(first[0].signature, first[0].country, None, 1)
    assert [stamp.date for stamp in again if recognise(stamp.signature, [design])] == [first[0].date]

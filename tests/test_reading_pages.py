"""The shipped models on example pages that were turned, shrunk, greyed or cut."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import stampwise
from stampwise import stages

CLEAN = Path(__file__).parents[1] / "examples" / "clean"
LINES = ("P<UTOMARROWBY<<ILSABET<ORA<<<<<<<<<<<<<<<<<<", "UT48209176UTO8406099F2802149<<<<<<<<<<<<<<02")
CROSSINGS = {
    ("entry", "NLD", "2019-04-12"),
    ("exit", "DEU", "2019-04-27"),
    ("entry", "ESP", "2022-07-08"),
    ("exit", "PRT", "2022-07-30"),
}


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


def test_a_half_hidden_zone_is_there_but_never_certain():
    image = page(1)
    box = read(image).mrz.box
    ImageDraw.Draw(image).rectangle((box.left + 500, box.top, box.left + 640, box.bottom), "white")
    assert read(image).mrz.certain is False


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


def test_the_ink_mask_is_darker_than_the_paper_and_stays_inside_the_stamps():
    image = np.asarray(page(2))
    stamps = read(page(2)).stamps
    mask = stages.ink_mask(image, stamps)
    assert image[mask].mean() < image[~mask].mean() - 50
    for stamp in stamps:
        assert mask[stamp.box.window].any()
    for stamp in stamps:
        mask[stamp.box.window] = False
    assert not mask.any()

"""Comparing a stamp with a reference, and the scale that its size is measured by."""

import io
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from archive import zone_of
from forgeries import die, impression, scan

from stampwise.authenticity.outcomes import Check, Comparison, deciding
from stampwise.authenticity.references import Reference, fit
from stampwise.authenticity.resolution import fills_a_flatbed, zone_confirms
from stampwise.geometry import Frame
from stampwise.pages.resolution import stated_dpi
from stampwise.report import Region

DATE_LINE = np.array([(280, 295), (540, 295), (540, 340), (280, 340)])


@pytest.fixture(scope="module")
def reference():
    page = scan(1, impression(1))
    return Reference.of(page.image, page.stamps[0], [DATE_LINE], 300)


def compared(reference, page, dpi=300):
    return fit(reference, page.image, page.stamps[0], dpi).comparison


def test_a_true_impression_matches_whatever_its_date_angle_and_resolution(reference):
    comparison = compared(reference, scan(2, impression(2, die("27 11 2021")), turn=2.5, size=2 / 3), dpi=200)
    assert comparison.verdict == "matches"
    assert comparison.size == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(("size", "words"), [(1.05, "larger"), (0.95, "smaller")])
def test_a_rescaled_imitation_differs_only_where_the_scale_is_known(reference, size, words):
    page = scan(2, impression(2), size=size)
    (fault,) = compared(reference, page).faults
    assert words in fault
    assert compared(reference, page, dpi=None).verdict == "matches"
    assert compared(replace(reference, dpi=None), page).verdict == "matches"


def test_a_redrawn_imitation_differs_in_shape(reference):
    comparison = compared(reference, scan(2, impression(2, die(strays=7))), dpi=None)
    assert (comparison.verdict, comparison.wrong_shape) == ("differs", True)


def test_another_design_or_a_fragment_is_not_accused(reference):
    fragment = impression(2)
    fragment[:, 120:] = 0
    for ink in (impression(2, die(words=("Border post", "exit 27"))), fragment, 0 * fragment):
        assert compared(reference, scan(2, ink)).verdict == "unclear"


def test_it_takes_more_likeness_to_accuse_than_to_clear():
    doubtful = Comparison(0.4), Comparison(0.4, displacement=0.01), Comparison(0.9, 0.005, size=0.05)
    assert [each.verdict for each in doubtful] == ["matches", "unclear", "unclear"]


def test_a_stamp_just_past_the_tolerance_is_neither_cleared_nor_accused():
    verdicts = [Comparison(0.9, displacement).verdict for displacement in (0.0055, 0.0065, 0.0075)]
    assert verdicts == ["matches", "unclear", "differs"]


def test_a_large_reference_is_surer_of_a_stamp_that_strays_far():
    straying = [Comparison(0.4, displacement=0.012, patches=patches) for patches in (50, 120)]
    assert [each.verdict for each in straying] == ["unclear", "differs"]


def test_a_reference_keeps_nothing_of_what_varies(reference):
    assert reference.is_usable
    assert (reference.fixed == 0).mean() > 0.05
    assert not reference.ink[reference.fixed == 0].any()


def test_one_matching_edition_clears_a_stamp():
    comparisons = Comparison(likeness=1, size=0.05), Comparison(likeness=0.8), Comparison(likeness=0.1)
    checks = [Check(Region(1), number, comparison) for number, comparison in enumerate(comparisons)]
    assert [deciding(some).reference for some in (checks, checks[::2])] == [1, 0]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "PDF"])
def test_a_file_states_its_resolution(format):
    PIL.Image.new("RGB", (600, 900), "white").save(stream := io.BytesIO(), format, dpi=(300, 300))
    stream.seek(0)
    assert stated_dpi(stream, 1, 900) == pytest.approx(300, abs=0.1)


def test_a_file_may_state_none():
    PIL.Image.new("RGB", (600, 900), "white").save(stream := io.BytesIO(), "PNG")
    stream.seek(0)
    assert stated_dpi(stream, 1, 900) is None


@pytest.mark.parametrize(
    ("dpi", "zone_dpi", "pitch", "confirmed"),
    [
        (300, 300, 30.1, True),
        (300, 300, 29.1, False),
        (72, 72, 30, False),
        (200, 300, 30, False),
        (300, None, 30, False),
    ],
)
def test_the_zone_confirms_only_a_true_resolution(dpi, zone_dpi, pitch, confirmed):
    zone = replace(zone_of("ANNA"), frame=Frame(0, 0, 44.4 * pitch, 100, 0))
    assert zone_confirms(dpi, zone, zone_dpi) == confirmed


def test_without_a_zone_only_a_whole_sheet_confirms_it():
    assert fills_a_flatbed(300, 3508, 2480)
    assert not fills_a_flatbed(300, 1754, 1240)
    assert not fills_a_flatbed(72, 595, 842)

"""The ink check, and fitting it to a site's scanner."""

from dataclasses import replace
from pathlib import Path

import cv2
import msgspec
import numpy as np
import pytest

import stampwise
from stampwise.authenticity import InkCheck, verify
from stampwise.authenticity.calibration import Example, calibrate, examples_on
from stampwise.authenticity.measures import Measures, measure
from stampwise.authenticity.printers import enlarged, reprint, scan
from stampwise.pages import decode_page
from stampwise.store.calibration import adopt, check_from_json, site_check

PAGE = Path(__file__).parents[1] / "examples/clean/page-2.jpg"
SHIPPED = InkCheck.shipped()


@pytest.fixture(scope="module")
def spread():
    return decode_page(PAGE), stampwise.inspect(PAGE, "stamps")[0].stamps


def examples(ink, copy, count=60):
    """Stamps whose textures lie around these log odds."""
    chance = np.random.default_rng(0)

    def around(texture):
        values = np.add(SHIPPED.means, chance.normal(0, 0.1, len(SHIPPED.means)))
        values[:2], values[-2:] = chance.normal(texture, 0.5), 0
        return Measures(*values.tolist())

    return [Example(n % 10, around(odds), odds == copy) for n in range(count) for odds in (ink, copy)]


def test_a_scanner_that_makes_ink_look_printed_gets_a_better_check():
    result = calibrate(examples(ink=1, copy=9), SHIPPED)
    assert result.before.ink_confirmed == 0
    assert result.after == (1, 0, 1, 0)
    assert result.after.beat(result.before)


def test_a_check_that_is_right_already_is_not_beaten():
    result = calibrate(examples(ink=-6, copy=9), SHIPPED)
    assert not result.after.beat(result.before)


def test_labels_that_the_measures_cannot_tell_apart_accuse_nobody():
    assert calibrate(examples(ink=0, copy=0.01), SHIPPED).after.ink_accused == 0


def test_too_few_stamps_are_refused():
    with pytest.raises(ValueError, match="There are 12, on 10"):
        calibrate(examples(ink=1, copy=9, count=12), SHIPPED)


def test_inked_stamps_alone_give_simulated_reprints(spread):
    image, stamps = spread
    found = list(examples_on(1, image, stamps, [replace(stamp, authenticity="ink") for stamp in stamps]))
    inked, copied = ([SHIPPED.log_odds(each.measures) for each in found if each.simulated == kind] for kind in (0, 1))
    assert len(inked) == len(copied) == 6
    assert np.median(copied) > max(inked) + 3


def test_inked_stamps_are_called_ink_in_plain_words(spread):
    assert {(stamp.authenticity, stamp.authenticity_reason[:8]) for stamp in spread[1]} == {("ink", "It shows")}


def test_a_colour_photocopy_of_a_page_accuses_none_of_its_stamps(spread):
    image, stamps = spread
    top_left = [stamp for stamp in stamps if stamp.box.right < 1100 and stamp.box.bottom < 1050]
    chance = np.random.default_rng(0)
    photocopy = scan(255 - reprint(255 - enlarged(image[:1050, :1100]), 900, chance), chance)
    unjudged = [replace(stamp, authenticity="undetermined") for stamp in top_left]
    assert {(stamp.authenticity, stamp.photocopied) for stamp in verify(photocopy, unjudged, SHIPPED)} == {
        ("undetermined", True)
    }


def out_of_register(image):
    return np.dstack([np.roll(image[..., 0], 1, 1), image[..., 1], np.roll(image[..., 2], 1, 0)])


def test_colours_out_of_register_count_only_if_the_page_around_is_in_register(spread):
    image, stamps = spread
    box = stamps[0].box
    misprinted = image.copy()
    misprinted[box.window] = out_of_register(image)[box.window]
    assert measure(image, box).misregistration == 0
    assert measure(misprinted, box).misregistration > 0.1
    assert measure(out_of_register(image), box).misregistration < 0.02


def test_a_lens_that_parts_the_colours_accuses_no_stamp(spread):
    image, stamps = spread
    size, centre = image.shape[1::-1], (image.shape[1] / 2, image.shape[0] / 2)
    planes = [
        cv2.warpAffine(plane, cv2.getRotationMatrix2D(centre, 0, scale), size, borderMode=cv2.BORDER_REPLICATE)
        for plane, scale in zip(cv2.split(image), (0.998, 1, 1.002), strict=True)
    ]
    judged = verify(cv2.merge(planes), [replace(stamp, authenticity="undetermined") for stamp in stamps], SHIPPED)
    assert "copy" not in {stamp.authenticity for stamp in judged}
    assert any("parts the colours" in stamp.authenticity_reason for stamp in judged)


def test_a_hard_compressed_image_says_so(spread):
    image, stamps = spread
    blocky = decode_page(cv2.imencode(".jpg", image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 8])[1].tobytes())
    assert all("compressed" in stamp.authenticity_reason for stamp in verify(blocky, stamps, SHIPPED))


def test_a_doubtful_stamp_is_a_copy_only_if_it_stands_out_from_its_page():
    doubtful, clean, grainy = (examples(ink=odds, copy=99, count=5)[::2] for odds in (1.8, -5, 1))
    measures = doubtful[0].measures
    assert 1 < SHIPPED.log_odds(measures) < SHIPPED.surely_copy
    assert SHIPPED.verdict(measures, [each.measures for each in clean]) == "copy"
    assert SHIPPED.verdict(measures, [each.measures for each in grainy]) == "undetermined"
    assert SHIPPED.verdict(measures) == "undetermined"


def test_a_site_keeps_its_check_until_it_is_reset(store):
    own = replace(SHIPPED, bias=3.5)
    adopt(store, own)
    assert site_check(store) == own
    adopt(store, None)
    assert site_check(store) == SHIPPED


def test_a_check_that_was_fitted_to_other_models_is_not_used():
    stored = {"base": "another", "check": msgspec.to_builtins(replace(SHIPPED, bias=3.5))}
    assert check_from_json(stored) == SHIPPED


def test_the_command_says_what_it_lacks(user):
    done = user.run("calibrate")
    assert done.returncode == 1
    assert "It takes 30 stamps confirmed as ink" in done.stderr

import math

import numpy as np
import pytest

from stampwise.crops import cut, source_box, unroll
from stampwise.geometry import Box, Frame

PAGE = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8)


@pytest.mark.parametrize("quarters", range(4))
def test_a_turned_frame_is_cut_upright(quarters):
    crop = cut(PAGE, Frame(30, 20, 20, 20, quarters * math.pi / 2), (20, 20))
    assert np.array_equal(crop, np.rot90(PAGE[10:30, 20:40], quarters))


def test_shrinking_averages_fine_lines_instead_of_picking_some():
    stripes = np.zeros((400, 400, 3), np.uint8)
    stripes[::4] = 200
    assert np.allclose(cut(stripes, Frame(200, 200, 320, 320, 0), (40, 40)), 50, atol=2)


def test_a_straight_path_unrolls_as_its_frame_is_cut():
    assert np.array_equal(unroll(PAGE, np.array([(20.0, 20), (60, 20)]), 20, (40, 20)), PAGE[10:30, 20:60])


def test_a_ring_unrolls_into_a_stripe_with_its_outside_on_top():
    radius = np.hypot(*(np.mgrid[:200, :200] - 99.5))
    turn = np.linspace(-3, 0, 60)
    band = unroll(np.uint8(radius), 100 + 70 * np.c_[np.cos(turn), np.sin(turn)], 20, (200, 20))
    assert np.allclose(band, np.linspace(79.5, 60.5, 20)[:, None], atol=1.5)


def test_a_box_stays_on_its_image():
    assert Box.around([(-5, 10.4), (200, 30.6)], PAGE) == (0, 10, 80, 31)


def test_a_band_is_unrolled_from_a_very_long_page():
    long = np.tile(PAGE, (1, 420, 1))
    assert np.array_equal(unroll(long, np.array([(33_540.0, 20), (33_580, 20)]), 20, (40, 20)), PAGE[10:30, 20:60])


def test_a_cut_beyond_the_image_draws_on_its_nearest_edge():
    assert source_box([(10, 70), (30, 90)], PAGE) == (10, 59, 30, 60)
    assert source_box([(-9, -9), (-5, -5)], PAGE) == (0, 0, 1, 1)

import math

import numpy as np
import pytest

from stampwise.crops import cut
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


def test_a_box_stays_on_its_image():
    assert Box.around([(-5, 10.4), (200, 30.6)], PAGE) == (0, 10, 80, 31)

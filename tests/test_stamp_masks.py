import cv2
import numpy as np

from stampwise.stamps.ink import density_of
from stampwise.stamps.masks import part_by_colour

RED, BLUE = (200, 50, 60), (40, 70, 180)


def ring(x):
    return cv2.circle(np.zeros((160, 240), np.uint8), (x, 80), 60, 1, 4) > 0


def area(x):
    return cv2.rectangle(np.zeros((160, 240), np.uint8), (x - 65, 15), (x + 65, 145), 1, cv2.FILLED) > 0


def parted(first_colour, second_colour):
    page = np.full((160, 240, 3), 245, np.uint8)
    page[ring(80)], page[ring(150)] = first_colour, second_colour
    return part_by_colour(density_of(page), ring(80) | ring(150), area(80), area(150))


def test_overlapping_stamps_of_two_colours_each_keep_their_own_ink():
    kept = parted(RED, BLUE)
    assert kept[ring(80) & ~ring(150)].mean() > 0.97
    assert kept[ring(150) & ~ring(80)].mean() < 0.03


def test_stamps_of_one_colour_share_what_lies_in_both():
    assert np.array_equal(parted(BLUE, BLUE), (ring(80) | ring(150)) & area(80))

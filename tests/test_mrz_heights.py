"""The letter O and the zero, told apart by height."""

import cv2
import numpy as np

from stampwise.mrz.heights import weighed_by_height
from stampwise.networks.vocabulary import GLYPH_HEIGHT, GLYPH_PITCH, GLYPHS


def _odds_of_a_letter(last_height, network_odds, digits=6):
    """Of the last ring in a line whose other rings are sure zeros, 16 pixels high."""
    line = np.full((GLYPH_HEIGHT, GLYPH_PITCH * (digits + 1)), 240, np.uint8)
    for column, height in enumerate([16] * digits + [last_height]):
        cv2.ellipse(line, (((column + 0.5) * GLYPH_PITCH - 0.5, 11.5), (10, height), 0), 20, 2, cv2.LINE_AA)
    likelihoods = np.full((digits + 1, len(GLYPHS)), -16.0)
    likelihoods[:, GLYPHS.index("0")] = 0
    likelihoods[-1, GLYPHS.index("O")] = network_odds
    last = weighed_by_height(likelihoods, line)[-1]
    return round(last[GLYPHS.index("O")] - last[GLYPHS.index("0")], 3)


def test_a_short_ring_counts_for_a_letter():
    assert _odds_of_a_letter(14, network_odds=-0.5) > 1


def test_a_ring_as_tall_as_the_digits_is_left_to_the_network():
    assert _odds_of_a_letter(16, network_odds=-0.5) == -0.5


def test_height_does_not_overrule_a_sure_reading():
    assert _odds_of_a_letter(14, network_odds=-8) == -8


def test_a_line_with_few_digits_is_no_yardstick():
    assert _odds_of_a_letter(14, network_odds=-0.5, digits=2) == -0.5

"""Choosing a zone's text from what the glyph network saw."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from stampwise.mrz.decode import decode
from stampwise.mrz.layouts import DIGITS, TD3
from stampwise.networks.vocabulary import GLYPHS

LINES = ("P<UTOQUILLMERE<<ODALYS<TAVI<<<<<<<<<<<<<<<<<", "ZX44173029UTO8703145F31062247731905<<<<<<<20")
CHECKED_DIGITS = TD3.checks["composite"].covers[1].positions


def seen(lines, doubts=None):
    """Every character is clear, except at the places that `doubts` gives probabilities for."""
    probabilities = np.full((len(lines), len(lines[0]), len(GLYPHS)), 1e-7)
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            for glyph, probability in (doubts or {}).get((row, column), {character: 1}).items():
                probabilities[row, column, GLYPHS.index(glyph)] = probability
    return np.log(probabilities)


def test_a_clear_zone_is_certain():
    reading = decode(seen(LINES))
    assert (reading.lines, reading.certain) == (LINES, True)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(CHECKED_DIGITS), st.sampled_from(DIGITS))
def test_a_clearly_printed_digit_is_never_repaired(place, digit):
    column = place[1]
    altered = (LINES[0], LINES[1][:column] + digit + LINES[1][column + 1 :])
    reading = decode(seen(altered))
    assert (reading.lines, reading.certain) == (altered, True)


def test_check_digits_choose_between_characters_that_the_image_leaves_open():
    assert decode(seen(LINES, {(1, 13): {"6": 0.6, "8": 0.4}})).lines == LINES


def test_a_doubt_that_leaves_a_check_failing_accuses_nobody():
    assert not decode(seen(LINES, {(1, 13): {"6": 0.9, "5": 0.1}})).certain


def test_a_date_prefers_a_digit_to_its_look_alike_letter():
    assert decode(seen(LINES, {(1, 15): {"O": 0.75, "0": 0.25}})).lines == LINES


def test_a_clearly_printed_letter_in_a_date_stands_and_is_shown_to_an_auditor():
    reading = decode(seen(LINES, {(1, 15): {"O": 0.999, "0": 0.001}}))
    assert (reading.lines[1][15], reading.certain) == ("O", False)


def test_a_doubt_in_a_name_is_not_certain_since_no_check_covers_it():
    reading = decode(seen(LINES, {(0, 10): {"M": 0.6, "H": 0.4}}))
    assert (reading.lines, reading.certain) == (LINES, False)


def test_a_hidden_character_is_not_certain():
    assert not decode(seen(LINES, {(0, 7): {" ": 0.99, "I": 0.01}})).certain


def test_a_faint_look_alike_that_would_pass_the_checks_accuses_nobody():
    reading = decode(seen(LINES, {(1, 13): {"6": 0.994, "8": 0.006}}))
    assert (reading.lines[1][13], reading.certain) == ("6", False)


def test_only_the_doubted_characters_have_a_low_confidence():
    confidences = decode(seen(LINES, {(0, 10): {"M": 0.6, "H": 0.4}, (0, 7): {" ": 0.99, "I": 0.01}})).confidences
    assert np.argwhere(confidences < 0.9).tolist() == [[0, 7], [0, 10]]


def test_a_check_digit_adds_to_the_confidence_of_what_it_covers():
    covered, uncovered = (1, 13), (0, 10)
    confidences = decode(seen(LINES, {covered: {"8": 0.7, "6": 0.3}, uncovered: {"M": 0.7, "H": 0.3}})).confidences
    assert confidences[covered] > 0.95 > 0.75 > confidences[uncovered]

"""Recognising a taught design, and what it may fill."""

import datetime
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from passports import BOX, foreign
from signatures import blots, signature

from stampwise.networks.vocabulary import GIST_LENGTH
from stampwise.readings import Stamp
from stampwise.stamps.designs import VIGILANCE, Design, Lesson, lesson_for, recognise
from stampwise.stamps.signatures import likeness, pack, pattern_of

ARRIVAL = Design(signature(0), "THA", "entry", 1)
DEPARTURE = Design(signature(0, 0.9, towards=1), "THA", "exit", 2)
OTHER = Design(signature(5), "PER", None, 3)
BETWEEN = signature(0, 0.976, towards=1)
"""As near to the departure as to the arrival."""


def alike(**values):
    return foreign(**{"signature": signature(0)} | values)


def test_the_nearest_design_wins_if_it_passes_the_vigilance_test():
    designs = [OTHER, DEPARTURE, ARRIVAL]
    assert recognise(signature(0, VIGILANCE + 0.08), designs) is ARRIVAL
    assert recognise(signature(0, 0.92, towards=1), designs) is DEPARTURE
    assert recognise(signature(0, VIGILANCE - 0.08), designs) is None
    assert recognise(bytes(len(signature(0))), designs) is None
    assert recognise(signature(0), []) is None


def pressed(design, angle=0, squeeze=1):
    die = np.pad(cv2.resize(blots(design)[:16, :24], (96, 64)) > 0.5, ((48, 48), (32, 32))).astype(np.float32)
    matrix = cv2.getRotationMatrix2D((80, 80), angle, 1) @ np.diag([1, squeeze, 1])
    ink = cv2.warpAffine(die, matrix, (160, 160))
    return pack(np.eye(GIST_LENGTH)[0], pattern_of(ink, ink))


@pytest.mark.parametrize(("angle", "squeeze"), [(0, 1), (47, 1), (180, 1), (293, 0.8)])
def test_a_pattern_is_known_at_any_angle_and_slant_and_another_is_not(angle, squeeze):
    assert likeness(pressed(1), pressed(1, angle, squeeze)) > 0.85
    assert likeness(pressed(2), pressed(1, angle, squeeze)) < VIGILANCE


@pytest.mark.parametrize(
    ("stamp", "lesson"),
    [
        (alike(), Lesson(1, "THA", "entry")),
        (alike(country="THA"), Lesson(1, None, "entry")),
        (alike(direction="entry"), Lesson(1, "THA", None)),
        (alike(direction="exit", signature=signature(5)), Lesson(3, "PER", None)),
        (alike(country="THA", direction="entry"), None),
        (alike(country="LAO"), None),
        (alike(direction="exit"), None),
        (alike(kind="other"), None),
        (alike(signature=None), None),
        (replace(alike(), category="entry"), None),
        (replace(alike(), category=None), None),
    ],
)
def test_a_design_fills_the_null_values_of_a_foreign_stamp_that_agrees(stamp, lesson):
    assert lesson_for(stamp, [ARRIVAL, OTHER]) == lesson


def test_a_close_call_leaves_open_what_the_designs_disagree_on():
    twins = [ARRIVAL, DEPARTURE]
    assert lesson_for(alike(), twins).values == {"country": "THA", "direction": "entry"}
    for direction in (None, "entry", "exit"):
        assert lesson_for(alike(signature=BETWEEN, direction=direction), twins).values == {"country": "THA"}
    assert lesson_for(alike(signature=BETWEEN), [ARRIVAL, replace(DEPARTURE, country="LAO")]) is None


def test_a_member_state_is_given_only_to_stamps_from_before_it_joined():
    croatian = [replace(ARRIVAL, country="HRV")]
    lessons = [lesson_for(alike(day=day), croatian) for day in ("2022-12-31", "2023-01-01", None)]
    assert lessons == [Lesson(1, "HRV", "entry"), None, None]


COUNTRIES = st.sampled_from(["THA", "LAO", "FRA"])
DIRECTIONS = st.sampled_from([None, "entry", "exit"])
SIGNATURES = st.builds(signature, st.just(0), st.floats(0.4, 1))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.builds(
        Stamp,
        st.just(BOX),
        category=st.just("foreign"),
        country=st.none() | COUNTRIES,
        direction=DIRECTIONS,
        date=st.just(datetime.date(2019, 5, 1)),
        signature=SIGNATURES,
    ),
    st.lists(st.builds(Design, SIGNATURES, COUNTRIES, DIRECTIONS, st.integers()), max_size=4),
)
def test_no_reading_changes_and_the_order_of_teaching_does_not_matter(stamp, designs):
    forwards, backwards = (lesson_for(stamp, order) for order in (designs, designs[::-1]))
    assert (forwards and forwards.values) == (backwards and backwards.values)
    if forwards:
        assert all(getattr(stamp, name) is None for name in forwards.values)
        assert forwards.applied_to(stamp) == replace(stamp, **forwards.values)
        assert forwards.country != "FRA"

from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stampwise.networks.vocabulary import DATE_ALPHABET
from stampwise.stamps.dates import likely_texts
from stampwise.stamps.datetext import parse_date
from stampwise.stamps.months import MONTH_NAMES

TODAY = date(2027, 1, 2)
seeded = settings(derandomize=True, max_examples=200, deadline=None)


@seeded
@given(st.dates(date(1950, 1, 1), TODAY), st.sampled_from(list(MONTH_NAMES)))
def test_every_way_of_printing_a_day_gives_that_day(day, language):
    month = MONTH_NAMES[language][day.month - 1]
    for pattern in ("%d %m %y 23", "%d %m %y", "%d %m %Y", "%Y %m %d", "%d @ %Y", "@ %d %Y", "%Y @ %d"):
        assert parse_date(day.strftime(pattern).replace("@", month), TODAY) == day


@pytest.mark.parametrize(
    "text",
    ["", "#", "20 05", "31 02 06 23", "20 13 06", "20 05 206", "18 JUX 2007", "03 01 27", "1 JAN 2031", "A B CD"],
)
def test_text_that_names_no_past_day_gives_none(text):
    assert parse_date(text, TODAY) is None


@seeded
@given(st.text(DATE_ALPHABET[1:13] + " JAN", max_size=16))
def test_no_text_gives_a_day_to_come(text):
    assert (parse_date(text, TODAY) or TODAY) <= TODAY


def steps(*symbols):
    return np.array([[step.get(symbol, 0) for symbol in DATE_ALPHABET] for step in symbols])


def test_repeated_symbols_merge_unless_a_blank_parts_them():
    assert likely_texts(steps({"1": 1}, {"1": 1}, {"_": 1}, {"1": 1})) == {"11": 1}


def test_the_paths_to_one_text_add_up():
    assert likely_texts(steps({"7": 0.4, "_": 0.6}, {"7": 0.4, "_": 0.6})) == pytest.approx({"7": 0.64, "": 0.36})

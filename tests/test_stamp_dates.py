from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stampwise.geometry import Box
from stampwise.networks.vocabulary import DATE_ALPHABET
from stampwise.readings import Stamp
from stampwise.stamps.company import dated
from stampwise.stamps.date_votes import DateReading
from stampwise.stamps.datetext import parse_date
from stampwise.stamps.months import MONTH_NAMES

TODAY = date(2027, 1, 2)
seeded = settings(derandomize=True, max_examples=200, deadline=None)


def day_in(text, order="dmy"):
    printed = parse_date(text, TODAY, order)
    return printed and printed.date


@seeded
@given(st.dates(date(1950, 1, 1), TODAY), st.sampled_from(list(MONTH_NAMES)))
def test_every_way_of_printing_a_day_gives_that_day(day, language):
    month = MONTH_NAMES[language][day.month - 1]
    for pattern in ("%d %m %y 23", "%d %m %y", "%d %m %Y", "%Y %m %d", "%d @ %Y", "@ %d %Y", "%Y @ %d"):
        assert day_in(day.strftime(pattern).replace("@", month)) == day


@pytest.mark.parametrize(
    "text",
    ["", "#", "20 05", "31 02 06 23", "20 13 06", "20 05 206", "18 JUX 2007", "03 01 27", "1 JAN 2031", "A B CD"],
)
def test_text_that_names_no_past_day_gives_none(text):
    assert day_in(text) is None


@seeded
@given(st.text(DATE_ALPHABET[1:13] + " JAN", max_size=16))
def test_no_text_gives_a_day_to_come(text):
    assert (day_in(text) or TODAY) <= TODAY


@pytest.mark.parametrize(
    "text", ["21JAN2006", "2 1 JAN 2006", "JAN 2 1 2006", "2006JAN21", "21 JAN 06", "ADMITTED 21 JAN 2O06"]
)
def test_a_named_month_needs_no_spaces(text):
    assert day_in(text) == date(2006, 1, 21)


@pytest.mark.parametrize(
    ("text", "order", "day"),
    [
        ("03 04 05", "dmy", date(2005, 4, 3)),
        ("03 04 05", "mdy", date(2005, 3, 4)),
        ("03 04 05", "ymd", date(2003, 4, 5)),
        ("03 04 2005", "mdy", date(2005, 3, 4)),
        ("03 04 2005", "ymd", date(2005, 4, 3)),
        ("2005 03 04", "dmy", date(2005, 3, 4)),
    ],
)
def test_numbers_are_read_in_the_order_of_their_country(text, order, day):
    assert day_in(text, order) == day


def test_eight_digits_are_a_date_and_a_code_only_on_a_coded_stamp():
    assert day_in("12 06 2007") == date(2007, 6, 12)
    assert day_in("12 06 2007", "coded") == day_in("1206 20 07", "coded") == date(2020, 6, 12)


def test_a_security_code_is_parted_from_its_date():
    assert parse_date("20 05 06 23", TODAY) == (date(2006, 5, 20), "23", False)
    assert parse_date("2 05 2006", TODAY) == (date(2006, 5, 2), None, True)


def test_a_label_before_a_date_may_have_an_o():
    assert day_in("ARRIVED ON 21 JAN 2006") == date(2006, 1, 21)


@pytest.mark.parametrize(
    ("shares", "neighbour", "year"),
    [
        ({2010: 0.33, 2018: 0.66}, 2010, 2010),
        ({2010: 0.33, 2018: 0.66}, 2018, 2018),
        ({2010: 0.33, 2018: 0.66}, None, None),
        ({2018: 0.92}, 2004, None),
        ({2018: 0.92}, None, 2018),
        ({2018: 0.99}, 2004, 2018),
    ],
)
def test_a_pages_sure_dates_weigh_in_on_its_doubtful_ones(shares, neighbour, year):
    box = Box(0, 0, 1, 1)
    reading = DateReading({date(each, 3, 17): share for each, share in shares.items()})
    _, stamp = dated([(Stamp(box, date=neighbour and date(neighbour, 4, 17)), None), (Stamp(box), reading)])
    assert stamp.date == (year and date(year, 3, 17))

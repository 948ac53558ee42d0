from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stampwise.typed import parse_days, parse_home

seeded = settings(derandomize=True, deadline=None)
FORMS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", " %d %B %Y ", "%b %d, %Y", "%d-%b-%Y", "%d%b%Y", "%Y %b %d"]


@seeded
@given(st.dates(date(1900, 1, 1), date(2199, 12, 31)), st.sampled_from(FORMS))
def test_a_day_is_the_same_however_it_is_written(day, form):
    assert parse_days(day.strftime(form)) == (day, day)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2019", "2019-01-01", "2019-12-31"),
        ("02/2020", "2020-02-01", "2020-02-29"),
        ("Sept. 2019", "2019-09-01", "2019-09-30"),
        ("1st of August 2019", "2019-08-01", "2019-08-01"),
        ("14/3/2019", "2019-03-14", "2019-03-14"),
        ("3/14/2019", "2019-03-14", "2019-03-14"),
        ("03/03/2019", "2019-03-03", "2019-03-03"),
    ],
)
def test_days_months_and_years(text, first, last):
    assert tuple(map(str, parse_days(text))) == (first, last)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/03/2019", "1 March or 3 January"),
        ("14.03.19", "four digits"),
        ("2019-02-29", "no such day"),
        ("2019-00", "no such day"),
        ("0019-01-01", "between 1900"),
        ("last spring", "not a date"),
        ("", "not a date"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_days(text)


@seeded
@given(st.lists(st.sampled_from(["2019", "0", "3", "14", "31", "may", "th", "²", "٣", ".", "/", " "])).map("".join))
def test_any_text_gives_a_period_or_one_of_our_messages(text):
    try:
        first, last = parse_days(text)
    except ValueError as error:
        message = str(error)
    else:
        message = "Ordered." if first <= last else "backwards"
    assert message.endswith(".")


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("USA", ["usa", "US", "U.S.A.", " the United States ", "United States of America"]),
        ("GBR", ["UK", "united kingdom", "Great Britain"]),
        ("TUR", ["Türkiye", "Turkey"]),
        ("DEU", ["Germany", "Deutschland", "D"]),
        (None, ["Schengen", "the schengen area"]),
    ],
)
def test_a_country_is_the_same_however_it_is_named(code, names):
    assert {parse_home(name) for name in names} == {code}


@pytest.mark.parametrize(
    ("text", "cause"), [("Congo", "COD or COG"), ("Germny", "DEU"), ("", "No country"), ("FR", "three")]
)
def test_a_doubtful_country_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_home(text)

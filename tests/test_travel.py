from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from passports import entry, exit_, foreign, stamp, stay

from stampwise import days_used
from stampwise.travel import Breach, breaches, crossing_of, seen_from, trips_of
from stampwise.travel.days import days_between
from stampwise.travel.schengen import is_member

seeded = settings(derandomize=True, deadline=None)
day = date.fromisoformat


@st.composite
def journeys(draw, least_absence=0):
    found, now = [], date(2018, 1, 1)
    for absence, length in draw(st.lists(st.tuples(st.integers(least_absence, 120), st.integers(0, 100)), max_size=6)):
        found.append((now + timedelta(absence), now := now + timedelta(absence + length)))
    return found


def trips(stamps, home=None):
    return trips_of(crossing_of(stamp, 1, home) for stamp in stamps)


def ends(stamps, home=None):
    return [(trip.entered and trip.entered.day, trip.left and trip.left.day) for trip in trips(stamps, home)]


def test_both_travel_days_count_and_a_shared_day_counts_once():
    visits = [(day("2022-03-10"), day("2022-03-12")), (day("2022-03-01"), day("2022-03-10"))]
    assert days_used(visits, on=day("2022-03-31")) == 12


def test_the_window_is_180_days_and_ends_on_the_day():
    visit = [(day("2022-01-01"), day("2022-01-10"))]
    counts = [days_used(visit, on=day("2022-01-01") + timedelta(after)) for after in (-1, 0, 179, 180, 189)]
    assert counts == [0, 1, 10, 9, 0]


def test_an_open_stay_counts_up_to_the_day_and_times_are_ignored():
    assert days_used([(datetime(2022, 1, 1, 23), None)], on=day("2022-01-05")) == 5


def test_an_exit_before_its_entry_is_refused():
    with pytest.raises(ValueError, match="before its entry"):
        days_used([(day("2022-02-01"), day("2022-01-01"))], on=day("2022-03-01"))


@seeded
@given(journeys())
def test_breaches_are_exactly_the_days_over_90(visits):
    present = {each for visit in visits for each in days_between(*visit)}
    counts = {each: sum(0 <= (each - other).days < 180 for other in present) for each in present}
    assert all(days_used(visits, on=left) == counts[left] for _, left in visits)
    found = breaches(present)
    assert {each for breach in found for each in days_between(breach.first, breach.last)} == {
        each for each, count in counts.items() if count > 90
    }
    assert all(breach.most_days == max(map(counts.get, days_between(breach.first, breach.last))) for breach in found)


@pytest.mark.parametrize(("year", "lawful"), [(2011, True), (2017, False)])
def test_the_older_rule_began_afresh_six_months_after_a_first_entry(year, lawful):
    visits = [((1, 5), (1, 6)), ((4, 10), (6, 30)), ((7, 10), (9, 30))]
    present = {each for first, last in visits for each in days_between(date(year, *first), date(year, *last))}
    assert (breaches(present) == []) == lawful


def test_the_older_rule_allowed_three_months_at_a_stretch():
    present = days_between(day("2011-07-01"), day("2011-10-02"))
    assert breaches(present) == [Breach(day("2011-10-01"), day("2011-10-02"), 94)]


def test_membership_goes_by_date():
    assert [is_member("ROU", day(on)) for on in ("2024-03-30", "2024-03-31")] == [False, True]
    assert not any(is_member(country, day("2026-01-01")) for country in ("IRL", "CYP", "TUR"))


def test_a_look_alike_from_before_joining_is_that_countrys_own():
    found = trips([entry("2019-07-01", "HRV"), exit_("2019-07-09", "HRV"), entry("2023-07-01", "HRV")])
    assert [(trip.area, trip.days) for trip in found] == [("HRV", 9), ("Schengen", None)]


@seeded
@given(journeys(least_absence=1), st.randoms(), st.integers(1, 2))
def test_stamps_in_any_order_and_scanned_twice_give_the_trips_made(visits, random, scans):
    stamps = [stamp for visit in visits for stamp in stay(*visit)] * scans
    random.shuffle(stamps)
    assert [(trip.entered, trip.left) for trip in trips(stamps)] == visits


@pytest.mark.parametrize(
    "visits", [[(1, 5), (5, 9)], [(1, 1)], [(1, 1), (1, 9)], [(1, 5), (5, 5)], [(1, 5), (5, 5), (8, 9)]]
)
def test_stamps_of_one_day_are_put_in_the_order_that_fits(visits):
    stamps = [stamp for first, last in visits for stamp in stay(date(2022, 3, first), date(2022, 3, last))]
    assert ends(stamps) == ends(stamps[::-1]) == visits


def test_a_trip_with_an_unknown_end_is_still_a_trip():
    stamps = [exit_("2022-03-01"), entry("2022-03-05"), *stay("2022-03-20", "2022-03-22"), entry(None)]
    assert ends(stamps) == [(None, 1), (5, None), (20, 22)]
    assert [trip.days for trip in trips(stamps)] == [None, None, 3]


def test_a_foreign_stamp_bounds_a_missing_end_but_not_on_the_day_of_travel():
    [trip] = trips([foreign("2022-03-05"), entry("2022-03-05"), foreign("2022-03-12"), foreign("2022-04-01")])
    assert trip.left_by == day("2022-03-12")


def test_home_can_be_one_country():
    stamps = [foreign("2022-03-02", "TUN", "entry"), foreign("2022-03-06", "TUN", "exit"), entry("2022-03-07")]
    assert [trip.area for trip in trips(stamps, "TUN")] == ["TUN", "DEU"]
    assert [seen_from(stamp, "TUN").category for stamp in [*stamps, foreign()]] == ["entry", "exit", "foreign", None]


@pytest.mark.parametrize(("home", "expected"), [("TUN", ["foreign", None]), ("DEU", [None, "foreign"])])
def test_a_stamp_without_its_country_is_foreign_to_the_other_side_of_the_schengen_border(home, expected):
    assert [seen_from(stamp, home).category for stamp in (entry("2022-03-07", None), foreign("2022-03-07"))] == expected


def test_a_foreign_stamp_tells_a_day_of_transit_from_a_day_trip_abroad():
    stamps = [entry("2022-03-01"), *stay("2022-03-20", "2022-03-20")]
    assert ends(stamps) == [(1, 20), (20, None)]
    assert ends([*stamps, foreign("2022-03-09")]) == [(1, None), (20, 20)]


def test_a_transit_ends_on_its_day_when_the_night_was_spent_elsewhere():
    london, europe = trips([*stay("2022-03-01", "2022-03-09"), foreign("2022-03-01", "GBR", "entry")])
    assert (london.area, london.left_by, europe.days) == ("GBR", day("2022-03-01"), 9)


def test_a_stay_enters_the_area_on_the_day_that_its_country_joins():
    _, trip = trips([entry("2024-03-01", "BGR", category="foreign"), exit_("2024-04-09", "BGR")])
    assert (trip.area, trip.entered, trip.days) == ("Schengen", day("2024-03-31"), 10)


@seeded
@given(journeys(least_absence=1).filter(bool), st.data(), st.sampled_from(["direction", "country"]))
def test_one_stamp_without_its_direction_or_country_still_gives_the_trips_made(visits, data, value):
    stamps = [stamp for visit in visits for stamp in stay(*visit)]
    index = data.draw(st.integers(0, len(stamps) - 1))
    stamps[index] = replace(stamps[index], category=None, **{value: None})
    assert [(trip.entered, trip.left) for trip in trips(stamps)] == visits


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        ([foreign("2022-03-01", "THA", "entry"), foreign("2022-03-09", None, "exit")], [(1, 9)]),
        ([foreign("2022-03-01", "THA", "entry"), foreign("2022-03-09")], [(1, None)]),
        ([foreign("2022-03-01", "USA"), foreign("2022-03-09", None, "exit")], [(1, None)]),
        ([entry("2022-03-01"), foreign("2022-03-09", None, "exit")], [(1, None)]),
        ([entry("2022-03-01"), stamp(None, "2022-03-05", "FRA"), stamp(None, "2022-03-09", "FRA")], [(1, None)]),
    ],
)
def test_a_partly_read_stamp_is_placed_only_where_there_is_no_choice(stamps, expected):
    assert ends(stamps) == expected

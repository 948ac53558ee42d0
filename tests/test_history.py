"""Stays and absences, as forms ask for them."""

from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st
from passports import BOX, entry, exit_, foreign, stay, zone

from stampwise.findings import Booklet, assess
from stampwise.readings import Stamp
from stampwise.report import PageReport
from stampwise.travel import crossing_of, home_area
from stampwise.travel.history import Total, history_of

day = date.fromisoformat


def history(stamps, home=None, first=None, last=None):
    crossings = [crossing_of(stamp, page, home) for page, stamp in enumerate(stamps)]
    return history_of(crossings, home_area(home), first and day(first), last and day(last))


def counts(found):
    return [
        (spell.kind, None) if spell.days is None else (spell.kind, len(spell.days), len(spell.full_days))
        for spell in found.spells
    ]


def india(direction, on):
    return foreign(on, "IND", direction)


def test_a_residents_year_is_counted_with_and_without_the_travel_days():
    stamps = [india("exit", "2021-06-01"), *stay("2021-06-01", "2021-06-10"), india("entry", "2021-06-11")]
    found = history(stamps, "IND", "2021-04-01", "2022-03-31")
    assert counts(found) == [("stay", 62, 61), ("absence", 11, 9), ("stay", 294, 293)]
    assert (found.total("stay"), found.total("absence"), found.unknown_days) == (Total(356, 354), Total(11, 9), 0)
    assert [(spell.exact, spell.countries) for spell in found.spells][1:] == [(True, ("DEU", "FRA")), (False, ("IND",))]


def test_only_the_days_within_the_period_count():
    found = history(
        stay("2020-01-01", "2020-01-05") + stay("2021-12-20", "2022-01-10"), None, "2022-01-01", "2022-01-05"
    )
    assert (counts(found), found.is_exact) == ([("stay", 5, 5)], True)
    assert found.spells[0].start.stamped == day("2021-12-20")


def test_the_next_foreign_entry_bounds_a_departure_from_a_country_that_stamps_no_exits():
    stamps = [foreign(on, "USA", "entry") for on in ("2022-01-01", "2022-03-11")] + stay("2022-03-10", "2022-03-11")
    _, present, absent, _ = history(stamps, "USA").spells
    assert (absent.start.stamped, absent.start.bound, absent.exact) == (None, day("2022-03-10"), False)
    assert present.notes == absent.notes == ("USA stamps no exits: the DEU entry of 2022-03-10 bounds the departure.",)
    assert (len(present.days), len(absent.days)) == (69, 2)


def test_a_trip_with_an_unknown_end_is_a_row_whose_days_are_in_no_total():
    found = history([foreign(on, "GBR", "entry") for on in ("2022-01-01", "2022-01-21")], "GBR")
    assert counts(found) == [("absence", None), ("stay", None), ("absence", None), ("stay", 1, 0)]
    assert (found.unknown_days, found.is_exact) == (20, False)


def test_an_absence_with_no_return_lasts_at_least_to_its_last_stamp():
    last = history([*stay("2022-01-01", "2022-01-05"), foreign("2022-01-09", "THA", "entry")]).spells[-1]
    assert (last.kind, last.end.stamped, len(last.days), last.countries) == ("absence", None, 5, ("THA",))


def test_an_absence_that_may_hide_an_unstamped_return_says_so():
    abroad = stay("2022-03-01", "2022-03-09") + stay("2022-09-01", "2022-09-09")
    absent = history([foreign(on, "USA", "entry") for on in ("2022-01-01", "2022-09-10")] + abroad, "USA").spells[2]
    assert ["from 2022-03-09 to 2022-09-01" in note for note in absent.notes] == [False, True]


any_stamp = st.builds(
    Stamp,
    st.just(BOX),
    category=st.sampled_from([None, "entry", "exit", "foreign"]),
    country=st.sampled_from([None, "DEU", "BGR", "USA", "TUR"]),
    direction=st.sampled_from([None, "entry", "exit"]),
    date=st.none() | st.dates(date(2024, 3, 27), date(2024, 4, 4)),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(any_stamp, max_size=8), st.sampled_from([None, "BGR", "USA"]))
def test_any_readings_give_spells_that_run_forwards_and_no_suspicion(stamps, home):
    pages = [PageReport("scan", mrz=zone()), *(PageReport("scan", stamps=(stamp,)) for stamp in stamps)]
    assert assess([Booklet(dict(enumerate(pages)))], home=home).state != "flagged"
    if found := history(stamps, home):
        days = [end.day for spell in found.spells for end in (spell.start, spell.end) if end.day]
        assert days == sorted(days)


def test_a_foreign_stamp_within_a_stay_makes_its_count_inexact():
    _, spell, _ = history([entry("2022-01-01"), foreign("2022-02-01", "TUR"), exit_("2022-03-01")]).spells
    assert (spell.exact, "2022-02-01" in spell.notes[0]) == (False, True)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 40), st.integers(0, 40)), min_size=1, max_size=5))
def test_each_day_is_present_or_wholly_absent(journeys):
    stamps, now = [], date(2020, 1, 1)
    for absence, length in journeys:
        stamps += stay(now + timedelta(absence), now := now + timedelta(absence + length))
    found = history(stamps)
    period = (found.last - found.first).days + 1
    assert found.total("stay").days == sum(length + 1 for _, length in journeys)
    assert found.total("stay").days + found.total("absence").full_days == period
    assert found.is_exact

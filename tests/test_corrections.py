"""Corrections laid over readings, with no database."""

from dataclasses import replace
from datetime import date

import msgspec
import pytest
from passports import BOX, UNREADABLE, entry, foreign, zone

from stampwise.corrections import Correction, Dismissal, DrawnStamp, EditedStamp, TypedZone, check_place, corrected
from stampwise.geometry import Box
from stampwise.readings import Portrait, Stamp
from stampwise.report import PageReport

NEARLY = Box(14, 6, 208, 118)
ELSEWHERE = Box(300, 10, 490, 120)
MARCH = date(2019, 3, 1)


def page(*stamps, **readings):
    return PageReport("page.png", 1, 500, 400, stamps=stamps, **readings)


def stamps_after(report, *corrections):
    return corrected(report, corrections)[0].stamps


def test_an_edit_follows_its_stamp_when_another_model_moves_the_box():
    moved, other = replace(entry("2018-03-01"), box=NEARLY), replace(entry("2020-01-01"), box=ELSEWHERE)
    report, given = corrected(page(other, moved), [EditedStamp(1, BOX, {"date": MARCH})])
    assert (report.stamps, given) == ((other, replace(moved, date=MARCH)), {NEARLY: {"date": MARCH}})


def test_an_edited_stamp_stays_when_another_model_misses_it():
    edit = EditedStamp(1, BOX, {"date": MARCH, "country": "DEU", "direction": "entry"})
    assert stamps_after(page(), edit) == (entry(MARCH),)


def test_a_drawn_stamp_is_not_doubled_when_it_is_found_and_does_not_swallow_one_that_it_overlaps():
    drawn = DrawnStamp(1, BOX, {"date": MARCH, "country": "DEU", "direction": "entry"})
    assert len(stamps_after(page(replace(entry(None), box=NEARLY)), drawn)) == 1
    assert len(stamps_after(page(replace(entry("2018-01-01"), box=NEARLY)), drawn)) == 2


def test_of_two_overlapping_stamps_only_the_one_meant_is_dismissed():
    under = replace(entry(MARCH), box=NEARLY)
    assert stamps_after(page(under, entry("2018-01-01")), Dismissal(1, BOX)) == (under,)


@pytest.mark.parametrize(
    ("stamp", "values", "category"),
    [
        (entry(MARCH), {"direction": "exit"}, "exit"),
        (entry(MARCH), {"country": "THA"}, "foreign"),
        (entry(MARCH), {"country": "HRV"}, "foreign"),
        (entry(None, None), {"direction": "exit"}, "exit"),
        (entry(None, None), {"direction": None}, None),
        (foreign(None, None, "entry"), {"country": "FRA"}, "entry"),
        (foreign(None, None), {"date": MARCH}, "foreign"),
        (Stamp(BOX), {"direction": "entry"}, None),
    ],
)
def test_the_category_follows_the_values(stamp, values, category):
    assert stamps_after(page(stamp), EditedStamp(1, BOX, values))[0].category == category


def test_a_typed_zone_is_certain_and_a_zone_or_portrait_can_be_dismissed():
    report = page(mrz=UNREADABLE, portrait=Portrait(ELSEWHERE))
    assert corrected(report, [TypedZone(1, NEARLY, zone().lines)])[0].mrz == zone()
    assert corrected(report, [Dismissal(1, NEARLY, "mrz"), Dismissal(1, ELSEWHERE, "portrait")])[0] == page()


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        (Dismissal(1, ELSEWHERE), "no stamp"),
        (Dismissal(1, BOX, "mrz"), "no MRZ"),
        (DrawnStamp(1, Box(400, 300, 501, 390), {"kind": "other"}), "does not lie on the page"),
    ],
)
def test_a_correction_must_name_something_on_its_page(correction, message):
    with pytest.raises(ValueError, match=message):
        check_place(page(entry(MARCH)), correction)


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"type": "stamp", "page": 1, "box": BOX, "values": {}}, "at least one"),
        ({"type": "stamp", "page": 1, "box": BOX, "values": {"country": "France"}}, "three-letter"),
        ({"type": "stamp", "page": 1, "box": BOX, "values": {"place": "a\0b"}}, "visible"),
        ({"type": "mrz", "page": 1, "box": BOX, "lines": ["P<UTO"]}, "2 lines"),
        ({"type": "crossing", "date": "0019-03-01", "direction": "exit", "country": "FRA", "proof": "x"}, "year"),
        ({"type": "exemption", "first": "2019-03-01", "last": "2019-02-28", "reason": "x"}, "before the first"),
    ],
)
def test_an_impossible_value_is_refused(sent, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert(sent, Correction)

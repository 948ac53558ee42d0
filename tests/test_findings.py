from dataclasses import replace
from datetime import date, timedelta

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from passports import BOX, UNREADABLE, altered, entry, exit_, foreign, stamp, stay, visa, zone

from stampwise.findings import Assessment, Booklet, assess
from stampwise.geometry import Box
from stampwise.mrz.layouts import TD1
from stampwise.readings import Portrait, Stamp
from stampwise.report import PageReport, Region
from stampwise.travel import Exemption

PASSPORT = zone()
HOLIDAY = stay("2021-06-01", "2021-06-20")
TOO_LONG = stay("2022-01-01", "2022-04-30")
seeded = settings(derandomize=True, deadline=None)


def booklet(stamps=(), mrz=PASSPORT, extra=(), first_id=1, **options):
    """A data page, a page for each stamp, then the extra pages."""
    pages = [page(mrz=mrz), *(page(stamps=(stamp,)) for stamp in stamps), *extra]
    return Booklet(dict(enumerate(pages, first_id)), **options)


def page(**readings):
    return PageReport("scan.jpg", 1, 800, 600, **readings)


def codes(*arguments, home=None, **options):
    return [finding.code for finding in assess([booklet(*arguments, **options)], home=home).findings]


def test_an_honest_passport_is_clear():
    others = [foreign(), foreign("2021-06-10"), foreign(None, "THA", "entry"), Stamp(BOX, kind="other")]
    result = assess([booklet(HOLIDAY + others, extra=[page(mrz=visa("VC", "210901")), page()])])
    assert (result.state, result.findings, result.holder.name) == ("clear", (), "MARROWBY, ILSE TAVA")
    assert [(trip.area, trip.days) for trip in result.trips] == [("Schengen", 20)]


def test_an_expired_passport_is_clear():
    assert codes(stay("2014-06-01", "2014-06-20"), zone(expiry_date="150101")) == []


@pytest.mark.parametrize(("left", "expected"), [("2022-03-31", []), ("2022-04-01", ["overstay"])])
def test_the_ninety_first_day_is_an_overstay(left, expected):
    assert codes(stay("2022-01-01", left)) == expected


def test_an_overstay_says_when_and_points_at_the_stamps_that_count():
    result = assess([booklet(HOLIDAY + TOO_LONG + stay("2024-01-01", "2024-01-02"))])
    [finding] = result.findings
    assert result.state == "flagged"
    assert "from 2022-04-01 to 2022-04-30, with 120 days" in finding.message
    assert finding.evidence == (Region(4, BOX), Region(5, BOX))


def test_days_add_up_across_a_holders_booklets():
    old = booklet(stay("2022-01-01", "2022-03-01"), zone(document_number="OLD", expiry_date="220401"))
    result = assess([old, booklet(stay("2022-04-01", "2022-05-15"), first_id=10)])
    assert ([finding.code for finding in result.findings], result.holder.document_number) == (["overstay"], "KT5520816")


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        ([entry("2021-05-01"), *HOLIDAY], ["missing-exit"]),
        ([entry("2020-05-01"), *HOLIDAY], ["possible-overstay", "missing-exit"]),
        ([entry("2020-05-01"), foreign("2020-05-20"), *HOLIDAY], []),
        ([entry("2020-05-01"), foreign("2020-12-20"), *HOLIDAY], ["possible-overstay", "missing-exit"]),
        ([*HOLIDAY, entry("2022-05-01")], ["missing-exit"]),
        ([exit_("2020-05-01"), *HOLIDAY], ["missing-entry"]),
        ([*HOLIDAY, exit_("2022-05-01")], ["possible-overstay", "missing-entry"]),
        ([*HOLIDAY, foreign("2022-04-20"), exit_("2022-05-01")], []),
        ([*HOLIDAY, foreign("2021-12-20"), exit_("2022-05-01")], ["possible-overstay", "missing-entry"]),
    ],
)
def test_a_missing_stamp_is_a_gap(stamps, expected):
    assert codes(stamps) == expected


DOUBTS = {
    "could not be read may lie": {"stamps": [*TOO_LONG, exit_(None)]},
    "not be read may lie in between": {"stamps": [*TOO_LONG, Stamp(BOX, date=date(2022, 2, 1))]},
    "day trip": {"stamps": [*TOO_LONG, entry("2022-04-30")]},
    "had left in between": {"stamps": [*TOO_LONG, foreign("2022-04-20", "TUR")]},
    "outside the passport's validity": {"mrz": zone(expiry_date="220301")},
    "no data page": {"mrz": None},
    "nationality": {"mrz": UNREADABLE},
    "nationality was not read": {"mrz": zone(nationality="NZL", certain=False)},
    "diplomat": {"mrz": zone(document_code="PD")},
    "long-stay visa": {"extra": [page(mrz=visa("VD", "210301"))]},
    "a long-stay visa or": {"extra": [page(mrz=visa("VC", "220601", certain=False))]},
    "a page could not be read": {"extra": [PageReport("p9.jpg", error="the file is empty")]},
    "portrait": {"extra": [page(portrait=Portrait(BOX))]},
    "someone else": {"stamps": [*TOO_LONG, *stay("2012-01-01", "2012-01-05")], "shares_bundle": True},
    "after an unreadable MRZ": {"cut_short": True},
    "Entry/Exit System": {"stamps": stay("2026-03-01", "2026-08-01")},
    "first entry": {
        "stamps": stay("2012-01-01", "2012-03-01") + stay("2012-04-01", "2012-06-01"),
        "mrz": zone(expiry_date="150101"),
    },
}


@pytest.mark.parametrize("reason", DOUBTS)
def test_doubt_makes_an_overstay_only_possible_and_says_why(reason):
    result = assess([booklet(**{"stamps": TOO_LONG} | DOUBTS[reason])])
    [message] = [finding.message for finding in result.findings if finding.code == "possible-overstay"]
    assert (result.state, reason in message) == ("incomplete", True)


@pytest.mark.parametrize(
    "case",
    [
        {"stamps": [*TOO_LONG, foreign(), foreign("2022-01-01", "TUR", "exit"), foreign("2022-05-01")]},
        {"stamps": [*TOO_LONG, exit_("2022-02-01", kind="annulled"), entry("2022-02-05", kind="other")]},
        {"stamps": [*TOO_LONG, entry("2023-01-01", category=None, direction=None)]},
        {"stamps": TOO_LONG * 2},
        {"stamps": stay("2025-11-01", "2026-08-01")},
        {"stamps": stay("2012-01-01", "2012-06-01"), "mrz": zone(expiry_date="150101")},
        {"mrz": zone(certain=False)},
        {"mrz": zone(issuer="GBR", nationality="GBR")},
        {"extra": [page(mrz=visa("VC", "220601")), page(mrz=visa("VD", "220601", issuer="TUR"))]},
        {"extra": [page(mrz=visa("VD", "250601"))]},
        {"extra": [PageReport("notes.txt", error="the file is in none of the formats that can be read")]},
    ],
)
def test_what_could_not_change_the_count_does_not_excuse_it(case):
    assert codes(**{"stamps": TOO_LONG} | case)[0] == "overstay"


@pytest.mark.parametrize(
    "case",
    [
        {"stamps": [*TOO_LONG, entry("2023-01-01"), exit_(None)], "mrz": zone(issuer="IRL", nationality="IRL")},
        {"stamps": [entry("2019-01-01"), *stay("2020-06-01", "2021-03-31")], "mrz": zone(nationality="GBR")},
        {"extra": [page(mrz=visa("VD", "220601"))]},
        {"extra": [page(mrz=zone(TD1, document_code="IR", issuer="FRA", expiry_date="240101"))]},
        {"stamps": [entry("2026-02-01"), entry("2026-12-01"), exit_("2026-12-10"), exit_("2027-08-01")]},
        {"stamps": [foreign("2022-01-01", "THA", "entry"), foreign("2022-12-01", "THA", "exit")]},
    ],
    ids=["EU national", "Briton before 2021", "D visa", "residence permit", "EES", "abroad"],
)
def test_days_outside_the_rule_raise_nothing(case):
    assert codes(**{"stamps": TOO_LONG} | case) == []


def test_a_foreign_stamp_can_prove_that_a_long_stay_was_two_short_ones():
    assert codes([*TOO_LONG, foreign("2022-01-20"), foreign("2022-04-10")]) == []


@st.composite
def lawful_stamps(draw):
    stamps, now = [], date(2018, 1, 1)
    for length, absence in draw(st.lists(st.tuples(st.integers(0, 89), st.integers(91, 150)), min_size=1, max_size=6)):
        stamps += stay(now, now + timedelta(length))
        now += timedelta(length + absence)
    return stamps


@seeded
@given(lawful_stamps(), st.data())
def test_an_honest_holder_is_never_flagged_for_what_was_not_read(stamps, data):
    assert codes(stamps) == []
    unread = st.sets(st.sampled_from(["date", "direction", "category", "country"])).map(dict.fromkeys)
    stamps = [replace(stamp, **data.draw(unread)) for stamp in stamps]
    del stamps[data.draw(st.integers(0, len(stamps) - 1))]
    assert assess([booklet(stamps)]).state == "incomplete"


def undirected(day):
    return stamp(None, day, "FRA")


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        ([entry("2021-05-01"), undirected("2021-05-09")], []),
        ([entry("2021-05-01"), exit_(None)], []),
        ([entry("2020-05-01"), exit_(None), foreign("2020-05-09")], []),
        ([entry("2020-05-01"), exit_(None)], ["needs-reading", "possible-overstay"]),
        ([entry("2022-05-01"), exit_(None)], ["needs-reading"]),
        ([entry("2022-01-01"), undirected("2022-04-30")], ["needs-reading", "possible-overstay"]),
        ([entry("2020-01-01"), undirected("2020-04-30")], ["overstay"]),
        ([entry("2022-01-01"), undirected("2022-04-30"), foreign("2022-04-30", "TUR", "entry")], ["overstay"]),
        ([foreign("2022-01-01"), Stamp(BOX, date=date(2022, 1, 20)), foreign("2022-02-01")], []),
        ([foreign("2022-01-01"), Stamp(BOX, date=date(2022, 1, 20)), foreign("2022-08-01")], ["needs-reading"]),
        ([undirected("2021-06-10")], ["needs-reading"]),
        ([undirected("2026-06-10")], []),
    ],
)
def test_a_partly_read_stamp_needs_reading_only_if_a_verdict_could_turn_on_it(stamps, expected):
    assert codes([*HOLIDAY, *stamps]) == expected


def test_an_undated_stamp_that_another_trip_lacks_does_not_excuse_an_overstay():
    assert codes([entry("2019-01-01"), exit_(None), entry("2019-02-01"), *TOO_LONG])[0] == "overstay"


@pytest.mark.parametrize(
    ("stamps", "first", "last", "expected"),
    [
        (TOO_LONG, date(2022, 4, 1), None, []),
        (TOO_LONG, date(2022, 4, 2), None, ["overstay"]),
        (TOO_LONG, date(2021, 1, 1), date(2022, 1, 30), []),
        (TOO_LONG, date(2021, 1, 1), date(2022, 1, 29), ["overstay"]),
        ([entry("2022-01-01")], date(2022, 2, 1), None, []),
        ([entry("2022-01-01")], date(2022, 6, 1), None, ["missing-exit"]),
        ([entry(None)], date(2022, 1, 1), None, ["needs-reading"]),
        ([entry(None)], date(2010, 1, 1), None, []),
    ],
)
def test_an_auditors_exemption_takes_out_exactly_its_days(stamps, first, last, expected):
    result = assess([booklet(stamps)], exemptions=[Exemption(first, last, "Residence permit")])
    assert [finding.code for finding in result.findings] == expected


@pytest.mark.parametrize(("year", "expected"), [(2012, ["overstay"]), (2014, [])])
def test_free_movement_begins_when_a_country_joins_the_union(year, expected):
    croatian = zone(issuer="HRV", nationality="HRV", expiry_date="180101")
    assert codes(stay(date(year, 1, 1), date(year, 4, 30)), croatian) == expected


@pytest.mark.parametrize(("nationality", "expected"), [("MUS", "possible-overstay"), ("NZL", "overstay")])
def test_some_visa_waivers_kept_the_older_rule(nationality, expected):
    stamps = stay("2016-01-01", "2016-03-01") + stay("2016-04-01", "2016-06-01")
    assert codes(stamps, zone(nationality=nationality, expiry_date="200101")) == [expected]


def test_a_long_stay_visa_from_before_its_issuer_joined_exempts_nothing():
    assert codes(TOO_LONG, extra=[page(mrz=visa("VD", "220601", issuer="HRV"))]) == ["overstay"]


@pytest.mark.parametrize(("left", "expected"), [("2024-06-28", []), ("2024-06-29", ["overstay"])])
def test_days_count_from_the_day_that_the_country_joins(left, expected):
    assert codes([entry("2024-02-01", "ROU"), exit_(left, "ROU")]) == expected


@pytest.mark.parametrize(
    ("mrz", "expected"),
    [
        (altered(PASSPORT), ["mrz-check-failed"]),
        (zone(birth_date="791340"), ["mrz-check-failed"]),
        (altered(PASSPORT, certain=False), ["needs-reading"]),
        (UNREADABLE, ["needs-reading"]),
        (zone(certain=False), []),
        (None, ["no-data-page"]),
    ],
)
def test_only_a_certain_zone_can_fail_its_checks(mrz, expected):
    assert codes(HOLIDAY, mrz, extra=[page(mrz=mrz)]) == expected


def test_the_second_zone_of_a_scan_counts_like_the_first():
    assert codes(TOO_LONG, extra=[page(mrz=visa("VC", "210901"), other_zones=(visa("VD", "220601"),))]) == []
    first, second = (altered(visa("VC", expiry)) for expiry in ("210901", "211001"))
    assert codes(HOLIDAY, extra=[page(mrz=first, other_zones=(second,))]) == ["mrz-check-failed"] * 2


def test_a_strangers_passport_on_the_same_scan_puts_the_pages_in_doubt():
    stranger = zone(name="TESKERVANE<<OTTO", document_number="B1", birth_date="600101", nationality="FRA")
    renewed = zone(document_number="B2")
    assert codes(TOO_LONG, extra=[page(mrz=PASSPORT, other_zones=(renewed,))]) == ["overstay"]
    found = codes(TOO_LONG, extra=[page(mrz=PASSPORT, other_zones=(stranger,))])
    assert found == ["ownership-unsure", "possible-overstay"]


def test_a_failed_check_names_the_field():
    [finding] = assess([booklet(mrz=altered(PASSPORT))]).findings
    assert "check digits for the document number and the zone as a whole are wrong" in finding.message


def test_an_unreadable_file_is_named_with_its_cause():
    result = assess([Booklet({7: PageReport("scans/p2.jpg", error="the file is empty")})])
    assert [(finding.message, finding.evidence) for finding in result.findings] == [
        ("scans/p2.jpg could not be read: the file is empty.", (Region(7),))
    ]


@pytest.mark.parametrize(
    ("stamp", "expected"),
    [
        (foreign(authenticity="copy"), ["copied-stamp"]),
        (foreign(authenticity="copy", sticker=True), []),
        (entry("2021-06-10", kind="refused"), ["entry-refused"]),
        (foreign("2021-06-10", "TUR", "entry", kind="refused"), []),
        (entry(None), ["needs-reading"]),
        (Stamp(BOX), ["needs-reading"]),
    ],
)
def test_what_one_stamp_raises(stamp, expected):
    assert codes([*HOLIDAY, stamp]) == expected


def test_a_refusal_is_held_against_nobody_whose_pages_are_in_doubt():
    assert codes([entry("2021-06-10", kind="refused")], None) == ["no-data-page"]


@pytest.mark.parametrize(
    ("stamps", "alone", "among_others"),
    [
        (stay("2021-07-01", "2021-07-05"), ["date-outside-validity"], ["ownership-unsure"]),
        (stay("2021-06-25", "2021-07-05"), ["needs-reading"], ["ownership-unsure"]),
        (stay("2005-07-01", "2005-07-05"), ["needs-reading"], ["ownership-unsure"]),
        ([foreign("2021-09-01")], [], []),
        ([foreign("2022-09-01"), foreign("2023-09-01")], [], ["ownership-unsure"]),
    ],
)
def test_dates_outside_the_passports_validity(stamps, alone, among_others):
    mrz = zone(expiry_date="210630")
    assert (codes(stamps, mrz), codes(stamps, mrz, shares_bundle=True)) == (alone, among_others)


def test_with_one_country_as_home_its_stamps_are_paired_and_no_limit_applies():
    def visits(country):
        return [foreign("2020-01-01", country, "entry"), foreign("2021-01-01", country, "entry")]

    assert codes([*visits("TUN"), foreign("2021-12-01", "TUN", "exit"), *TOO_LONG], home="TUN") == ["missing-exit"]
    assert codes(visits("USA"), home="USA") == []
    assert codes([*visits("TUN"), foreign("2020-09-01", "DZA"), foreign("2021-02-01", "TUN", "exit")], home="TUN") == []


@pytest.mark.parametrize(("nationality", "expected"), [("TUN", []), ("UTO", ["missing-entry", "missing-exit"])])
def test_a_national_of_the_home_country_begins_and_ends_at_home(nationality, expected):
    journey = [foreign("2021-06-01", "TUN", "exit"), *HOLIDAY, foreign("2021-06-20", "TUN", "entry")]
    assert codes(journey, zone(nationality=nationality), home="TUN") == expected


def test_fingerprints_differ_between_findings_and_outlive_moved_boxes():
    stamps = [*TOO_LONG, entry("2024-01-01", authenticity="copy"), entry("2024-02-01", authenticity="copy")]
    moved = [replace(stamp, box=Box(14, 7, 190, 131)) for stamp in stamps]
    before, after = ([finding.fingerprint for finding in assess([booklet(each)]).findings] for each in (stamps, moved))
    assert before == after
    assert len(set(before)) == 5


def test_an_assessment_survives_json():
    result = assess([booklet([*TOO_LONG, foreign("2022-04-20")], altered(zone(birth_date="79<<<<")))])
    assert msgspec.json.decode(msgspec.json.encode(result), type=Assessment) == result


def test_a_photocopied_passport_is_one_remark_even_if_a_page_was_not_known_for_one():
    assert codes([*HOLIDAY, *[foreign(photocopied=True)] * 5, foreign(authenticity="copy")]) == ["photocopied-pages"]


def test_one_photocopied_page_does_not_excuse_a_reprint_among_inked_stamps():
    stamps = [*HOLIDAY, foreign(photocopied=True), foreign(authenticity="copy")]
    assert codes(stamps) == ["copied-stamp", "photocopied-pages"]

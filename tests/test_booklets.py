import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from passports import UNREADABLE, altered, visa, zone

from stampwise.pages import data_zone, holder_key, split_booklets

ZONES = {
    "A": zone(),
    "a": zone(name="MARROWBY<<ILSE<TAVAK", certain=False),  # A, scanned again and misread.
    "B": zone(name="MARROWBY<<OSKAR", document_number="KT5520817"),
    "F": zone(name="PENHALLOW<<ROS"),  # A's number under another name.
    "?": UNREADABLE,
    "v": visa("VC", "200101"),
    ".": None,
}


@pytest.mark.parametrize("booklets", ["", "...", "A..", "..A. B.", "A.v. B", "A.A.a", "A. B. A", "A. ?. ?. A", "A F"])
def test_each_new_data_page_starts_a_booklet(booklets):
    bundle = booklets.replace(" ", "")
    found = split_booklets([ZONES[page] for page in bundle])
    assert [bundle[pages.start : pages.stop] for pages in found] == booklets.split()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(list(ZONES.values())), max_size=20))
def test_splitting_as_pages_finish_gives_the_same_booklets(zones):
    found, start = [], 0
    for finished in range(1, len(zones) + 1):
        ready = split_booklets(zones[start:finished], complete=finished == len(zones))
        found += [range(start + pages.start, start + pages.stop) for pages in ready]
        start = found[-1].stop if found else 0
    assert found == split_booklets(zones)
    assert [position for pages in found for position in pages] == list(range(len(zones)))


def test_the_best_scan_of_the_data_page_speaks_for_the_booklet():
    assert data_zone([None, ZONES["v"], ZONES["a"], ZONES["A"]]) is ZONES["A"]
    assert data_zone([None, ZONES["v"]]) is None


def test_a_holders_old_and_new_passports_share_a_key():
    assert holder_key([zone()]) == holder_key([None, zone(document_number="AB1", expiry_date="180101")]) is not None
    assert holder_key([zone()]) == holder_key([altered(zone())])


@pytest.mark.parametrize(
    "other", [{"name": "MARROWBY<<ILSE"}, {"birth_date": "790204"}, {"sex": "M"}, {"nationality": "NZL"}]
)
def test_any_difference_keeps_holders_apart(other):
    assert holder_key([zone(**other)]) != holder_key([zone()])


@pytest.mark.parametrize("unknown", [None, UNREADABLE, ZONES["v"], zone(birth_date="<<<<<<"), zone(name="")])
def test_an_unknown_holder_is_merged_with_nobody(unknown):
    assert holder_key([unknown]) is None

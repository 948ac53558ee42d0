"""How often a zone is looked at, and what that must show."""

from dataclasses import replace
from pathlib import Path

from passports import zone

from stampwise.geometry import Frame
from stampwise.mrz.read import agreed_zone, read_zones
from stampwise.pages import decode_page
from stampwise.readings import ZoneRegion

ALTERED = Path(__file__).parents[1] / "examples" / "altered-mrz" / "page-1.jpg"


def test_a_failing_check_is_certain_only_if_a_second_look_agrees():
    failing = replace(zone(), valid=False, certain=True)
    assert agreed_zone([(0.99, failing), (0.98, failing)]).certain
    assert not agreed_zone([(0.99, failing)]).certain
    assert not agreed_zone([(0.99, failing), (0.9, zone(document_number="KT5520817"))]).certain


def test_a_failing_check_that_only_the_last_look_finds_gets_another():
    far_too_fine = ZoneRegion(Frame(772, 938, 1333, 127, 0), pitch=10.5, score=0.9)
    (found,) = read_zones(decode_page(ALTERED), (far_too_fine,))
    assert (found.certain, found.valid) == (True, False)


def test_a_look_that_misses_the_page_finds_nothing():
    below = ZoneRegion(Frame(772, 1400, 1333, 127, 0), pitch=30, score=0.5)
    assert read_zones(decode_page(ALTERED), (below,)) == ()

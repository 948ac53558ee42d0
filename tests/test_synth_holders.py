from datetime import date

import pytest

from stampwise import parse_mrz
from training.synth.holders import Holder, zone_lines

HOLDER = Holder("MARROWBY", "ILSABET ORA", "UT4820917", "UTO", "F", date(1984, 6, 9), date(2028, 2, 29))


def test_a_passport_that_expires_on_a_leap_day_has_a_day_of_issue():
    assert HOLDER.issued == date(2018, 2, 28)


@pytest.mark.parametrize("length", [30, 36, 44])
def test_an_invented_zone_is_valid(length):
    mrz = parse_mrz("\n".join(zone_lines(HOLDER, "I", length, "12345678901234")))
    assert (mrz.valid, mrz.given_names, mrz.expiry_date) == (True, HOLDER.given_names, HOLDER.expires)

"""The travel rules as a whole, on a small run of the benchmark's simulated readings."""

from benchmarks.travel_rules import score


def test_reading_errors_seldom_accuse_and_seldom_hide_an_overstay():
    figures = score(1000, share_abroad=0.5)
    assert figures["Honest passports that are `flagged`"] <= 0.01
    assert figures["Honest passports that are `clear`"] >= 0.8
    assert figures["Schengen trips exactly right"] >= 0.95
    assert figures["Overstays that give `overstay`"] >= 0.9
    assert figures["Overstays that give `overstay` or `possible-overstay`"] >= 0.99

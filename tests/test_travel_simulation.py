"""The travel rules as a whole, on a small run of the benchmark's simulated readings."""

from importlib import import_module
from pathlib import Path


def test_reading_errors_seldom_accuse_and_seldom_hide_an_overstay(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    figures = import_module("benchmarks.travel_rules").score(1000, share_abroad=0.5)
    assert figures["honest, flagged"] <= 0.01
    assert figures["honest, clear"] >= 0.8
    assert figures["trips right"] >= 0.95
    assert figures["overstay"] >= 0.9
    assert figures["overstay or possible-overstay"] >= 0.99

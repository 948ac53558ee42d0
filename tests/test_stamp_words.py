"""From a reader's steps to terms of the lexicon, on steps that are made by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stampwise.lexicon import terms
from stampwise.networks.vocabulary import UNKNOWN_WORD, WORD_ALPHABET, spell
from stampwise.stamps.ctc import INDEX, Spelling, likely_texts, match
from stampwise.stamps.meaning import posterior, sure, weight
from stampwise.stamps.spotting import spot

seeded = settings(derandomize=True, max_examples=60, deadline=None)


def steps(*symbols):
    return np.array([[step.get(symbol, 0) for symbol in WORD_ALPHABET] for step in symbols], np.float32)


def clearly(text):
    """A question mark is a letter that the reader could make nothing of."""
    blot = {"_": 0.7} | dict.fromkeys("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 0.3 / 26)
    return steps(*(step for sign in text for step in (blot if sign == "?" else {sign: 1}, {"_": 1})))


def seen(*lines):
    return {sighting.term.text for sighting in spot([clearly(line) for line in lines]) if weight(sighting) > 2}


def test_repeated_symbols_merge_unless_a_blank_parts_them():
    assert likely_texts(steps({"1": 1}, {"1": 1}, {"_": 1}, {"1": 1})) == {"11": 1}


def test_the_paths_to_one_text_add_up():
    assert likely_texts(steps({"7": 0.4, "_": 0.6}, {"7": 0.4, "_": 0.6})) == pytest.approx({"7": 0.64, "": 0.36})


def test_a_match_tells_where_it_lies():
    found = match(clearly("12 OSLO 3"), [Spelling.of("OSLO"), Spelling.of("ROMA")])
    assert found.probabilities[0] > 0.95 > 1e-6 > found.probabilities[1]
    assert (round(found.firsts[0]), found.lasts[0]) == (6, 12)


@seeded
@given(st.sampled_from([t for t in terms() if t.kind == "place" and t.text.isascii() and len(t.text) > 6]))
def test_every_clearly_printed_place_is_found(term):
    assert term in {sighting.term for sighting in spot([clearly(f"0417 {term.text} 23")])}


@seeded
@given(st.lists(st.text("0123456789 #", max_size=20), max_size=4))
def test_numbers_and_unknown_words_mean_nothing(lines):
    assert spot([clearly(line or " ") for line in lines]) == []


@pytest.mark.parametrize("line", ["THAILAND", "THA?LAND", "TRAILAND", "BANGKOKTHAILAND"])
def test_a_long_word_is_found_despite_one_flaw(line):
    assert "THAILAND" in seen(line)


@pytest.mark.parametrize(
    ("line", "inside"),
    [("NIGERIA", "NIGER"), ("ROMANIA", "OMAN"), ("MULTIPLE ENTRY", "ENTRY"), ("DATE OF ARRIVAL", "ARRIVAL")],
)
def test_a_term_is_not_found_inside_a_longer_one(line, inside):
    assert line in seen(line)
    assert inside not in seen(line)


def test_a_common_word_is_no_evidence_for_the_phrases_that_hold_it():
    assert seen("???? IMMIGRATION ????") == {"IMMIGRATION"}


def test_a_phrase_of_common_words_alone_is_found():
    assert "EMPLOYMENT PROHIBITED" in seen("EMPLOYMENT PROHIBITED")
    assert "EMPLOYMENT PROHIBITED" not in seen("EMPLOYMENT ??????????")


def test_a_phrase_may_run_over_two_lines():
    assert "HOMELAND SECURITY" in seen("HOMELAND", "SECURITY")


@pytest.mark.parametrize("text", ["ВЫЕЗД", "入境", "출국", "دخول"])
def test_direction_words_of_other_scripts_are_found(text):
    assert UNKNOWN_WORD not in spell(text)
    assert text in seen(spell(text))


def test_the_date_alphabet_is_the_start_of_the_word_alphabet():
    assert [INDEX[symbol] for symbol in "_ #09AZ"] == [0, 1, 2, 3, 12, 13, 38]


def test_clues_that_contradict_each_other_leave_a_value_open():
    even = {"entry": 0.5, "exit": 0.5}
    assert sure(posterior(even, [("entry", 6)]), 0.9) == "entry"
    assert sure(posterior(even, [("entry", 6), ("exit", 6), (None, 9)]), 0.9) is None

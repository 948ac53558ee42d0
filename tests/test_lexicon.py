import re
from collections import Counter
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stampwise.lexicon import Term, TermKind, date_order, direction_by_shape, fold, stamps_entries_only, terms
from stampwise.lexicon.tables import COMPILED, FOLDER, GENERATED
from stampwise.mrz.countries import COUNTRIES
from stampwise.readings import Direction, Mode


def meanings(text):
    return [term for term in terms() if term.text == fold(text)]


@pytest.mark.parametrize(
    ("printed", "folded"),
    [
        ("GİRİŞ", "GIRIS"),
        ("C\u0327\u0131k\u0131s\u0327", "CIKIS"),
        ("Đà Nẵng", "DA NANG"),
        ("København", "KOBENHAVN"),
        ("Straße", "STRASSE"),
        (" Roissy - C.D.G. ", "ROISSY CDG"),
        ("Frankfurt/Main", "FRANKFURT MAIN"),
        ("Côte d'Ivoire", "COTE DIVOIRE"),
        ("Київ", "КИЇВ"),
        ("中国边检", "中国边检"),
        ("입국", "입국"),
        ("دُخول", "دخول"),
        ("***", ""),
    ],
)
def test_folding(printed, folded):
    assert fold(printed) == folded


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(max_codepoint=0x6FF) | st.characters(min_codepoint=0x1E00, max_codepoint=0x206F)))
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


def test_every_table_is_loaded_and_has_the_columns_of_a_term():
    headers = {path.name: path.read_text(encoding="utf-8").split("\n")[0] for path in FOLDER.glob("*.tsv")}
    assert headers == dict.fromkeys(COMPILED + GENERATED, "\t".join(Term._fields))


def test_terms_are_well_formed():
    for term in terms():
        assert term.text, term
        assert term.text == fold(term.text), term
        assert term.kind in get_args(TermKind), term
        assert term.direction in (None, *get_args(Direction)), term
        assert term.mode in (None, *get_args(Mode)), term
        assert term.rank in (0, 1, 2), term


def test_each_kind_says_what_it_should_and_no_more():
    for term in terms():
        assert term.country in (COUNTRIES if term.kind in ("country", "authority", "place") else {None}), term
        assert (term.name is not None) == (term.kind == "place"), term
        if term.kind != "authority":
            assert (term.direction is not None) == (term.kind == "direction"), term


def test_no_term_mixes_latin_and_cyrillic_letters():
    assert not [term for term in terms() if re.search("[A-Z]", term.text) and re.search("[\u0400-\u04ff]", term.text)]


def test_a_text_has_one_meaning_for_a_country():
    counts = Counter((term.text, term.country) for term in terms())
    assert not [key for key, count in counts.items() if count > 1]


def test_no_general_word_also_points_to_a_country():
    general = {term.text.replace(" ", "") for term in terms() if term.country is None}
    assert not [term for term in terms() if term.country and term.text.replace(" ", "") in general]


def test_every_country_with_a_place_has_a_name():
    named = {term.country for term in terms() if term.kind == "country"}
    assert {term.country for term in terms() if term.kind == "place"} <= named


@pytest.mark.parametrize(
    ("text", "country", "mode"),
    [
        ("Heathrow", "GBR", "air"),
        ("Suvarnabhumi", "THA", "air"),
        ("Nội Bài", "VNM", "air"),
        ("Soekarno-Hatta", "IDN", "air"),
        ("Sabiha Gökçen", "TUR", "air"),
        ("Шереметьево", "RUS", "air"),
        ("Dubai", "ARE", None),
        ("Röszke", "HUN", "road"),
        ("Vainikkala", "FIN", "rail"),
        ("Algeciras", "ESP", "sea"),
    ],
)
def test_main_crossings_are_known(text, country, mode):
    assert [(term.kind, term.country, term.mode) for term in meanings(text)] == [("place", country, mode)]


def test_juxtaposed_controls_belong_to_both_countries():
    assert {term.country for term in meanings("Calais")} == {"FRA", "GBR"}
    assert {term.country: term.rank for term in meanings("Dublin")} == {"IRL": 0, "USA": 2}


@pytest.mark.parametrize(
    ("text", "kind", "direction"),
    [
        ("Giriş", "direction", "entry"),
        ("Saída", "direction", "exit"),
        ("出境", "direction", "exit"),
        ("Leave to enter", "authority", "entry"),
        ("Multiple entry", "common", None),
        ("Visa", "common", None),
        ("Embassy", "visa", None),
        ("Entry refused", "refusal", None),
    ],
)
def test_phrases_tell_crossings_from_other_stamps(text, kind, direction):
    assert [(term.kind, term.direction) for term in meanings(text)] == [(kind, direction)]


def test_dates_follow_the_stamps_rather_than_the_language():
    orders = {"USA": "mdy", "CHN": "ymd", "BRA": "dmy", "HUN": "dmy", None: "dmy"}
    assert {country: date_order(country) for country in orders} == orders


def test_a_shape_gives_a_direction_only_where_that_is_the_custom():
    assert direction_by_shape("THA", "triangle") == "exit"
    assert direction_by_shape("CHN", "oval") == "entry"
    assert direction_by_shape("THA", "oval") is None
    assert direction_by_shape("KEN", "triangle") is None


def test_some_countries_stamp_no_exits():
    assert [country for country in ("USA", "GBR", "THA", "DEU") if stamps_entries_only(country)] == ["USA", "GBR"]

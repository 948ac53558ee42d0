"""What counts as the zone's value in print, and what as another. Texts are as the readers spell them."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from passports import zone

from stampwise.geometry import Frame
from stampwise.printed.expected import fields_of
from stampwise.printed.fields import Line


def field(which, **values):
    return fields_of(zone(**values))[which]


def line(text, above, left=13):
    return Line(Frame(0, 0, 100, 20, 0), left, above, {text: 1}, np.empty(0))


def rival(of, *lines):
    found = of.rival([each if isinstance(each, Line) else line(each, 20 - 1.5 * row) for row, each in enumerate(lines)])
    return found and found.text


@pytest.mark.parametrize(
    "text",
    [
        "03 FEB 1979", "03FEB79", "O3 FEV FEB 79", "3 FEBRUARY 1979", "03 LUT 79", "03 ЛЮT 79", "03 2# FEB 1979",
        "03 02 1979", "03021979", "02 03 1979", "1979 02 03", "1979#02#03#", "03 02 79", "FEB 3 1979", "03 II 1979",
        "03 FEB 1879 03 FEB 2079", "03 FEB 19", "03 FEB 19799", "F 03 FEB 79 LONDON",
    ],
)  # fmt: skip
def test_a_date_agrees_in_any_language_and_order(text):
    assert field("birth_date").agrees(text)


@pytest.mark.parametrize("text", ["08 FEB 1979", "03 MAR 1979", "03 FEB 1978", "03 07 1979", "7902031234", ""])
def test_another_date_does_not_agree(text):
    assert not field("birth_date").agrees(text)


def test_a_months_name_may_mean_what_it_does_in_any_language():
    assert all(field("birth_date", birth_date=f"79{month}03").agrees("03 LIP 79") for month in ("06", "07"))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dates(date(1930, 1, 1), date(2020, 12, 31)),
    st.sampled_from(["%d %b %y", "%d %b %Y", "%d %m %Y", "%Y %m %d", "%d%b%y"]),
)
def test_a_date_agrees_with_itself(day, style):

    assert field("birth_date", birth_date=f"{day:%y%m%d}").agrees(day.strftime(style).upper())


def test_dates_are_told_apart_by_their_order():
    assert rival(field("birth_date"), "03 FEB 1969", "15 SEP 2018", "14 SEP 2028") == "03 FEB 1969"
    assert rival(field("expiry_date"), "03 02 1979", "14 09 2023", "15 09 2018") == "14 09 2023"
    assert rival(field("expiry_date"), "03 FEB 79", "15 SEP 18", "14 SEP 38") == "14 SEP 38"


def test_the_date_of_issue_does_not_stand_in_for_one_that_went_unread():
    assert rival(field("birth_date"), "15 SEP 2018", "14 SEP 2028") is None
    assert rival(field("expiry_date"), "03 FEB 1979", "15 SEP 2018") is None
    assert rival(field("expiry_date", birth_date="<<<<<<"), "15 SEP 2018") is None
    assert rival(field("expiry_date"), "03 FEB 1979", "08 FEB 1979", "15 SEP 2018") is None


@pytest.mark.parametrize(
    ("issuer", "dates"),
    [
        ("ETH", ["26 05 1971", "05 01 2011", "04 01 2021"]),
        ("NPL", ["20 10 2035", "30 05 2075", "29 05 2085"]),
        ("IRN", ["1357 11 14", "1397 06 24", "1407 06 24"]),
        ("SAU", ["06 03 1399", "05 01 1440", "24 04 1450"]),
        ("THA", ["03 FEB 22", "15 SEP 61", "14 SEP 71"]),
    ],
)
def test_dates_in_the_issuers_own_calendar_are_no_rivals(issuer, dates):
    assert [rival(field(which, issuer=issuer), *dates) for which in ("birth_date", "expiry_date")] == [None, None]


def test_a_date_with_unknown_parts_is_not_compared():
    assert "birth_date" not in fields_of(zone(birth_date="79<<<<"))


@pytest.mark.parametrize(
    "text", ["KT5520816", "KT 552 0816", "KTSS2OB16", "KT NO 5520816", "KT552081644", "P KT5520816"]
)
def test_a_number_agrees_despite_spaces_look_alikes_and_additions(text):
    assert field("document_number").agrees(text)


def test_a_numbers_rival_is_nearly_the_same_or_alone_at_the_top_right():
    number = field("document_number", optional_data="447190253")
    assert rival(number, "KT5529816") == "KT5529816"
    assert rival(number, line("ZB1047733", 22, 33)) == "ZB1047733"
    assert rival(number, line("ZB1047733", 12, 33)) is None
    assert rival(number, line("ZB1047733", 22, 33), line("K 55", 20, 33)) is None
    assert rival(number, line("447190253", 22, 33)) is None
    assert rival(number, "K15520816", "KT552081") is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("MUELLER<<ANNA", "MULLER"),
        ("OESTERGAARD<<ANNA", "OSTERGARD"),
        ("STRAUSS<<ANNA", "STRAU#"),
        ("THORSDOTTIR<<ANNA", "PORSDOTTIR"),
        ("CANXXAS<<ANNA", "CANAS"),
        ("OBRIEN<<ANNA", "O BRIEN"),
        ("DE<LA<CRUZ<<ANNA", "DELA CRUZ"),
        ("GARCIA<LOPEZ<<ANNA", "LOPEZ"),
        ("MARTIN<<ANNA", "MARTIN EP DUPONT"),
        ("LI<<NA", "# LI NA"),
        ("WOLFESCHLEGELSTEINHAUSENBERGERDORFF<<HU", "WOLFESCHLEGELSTEINHAUSENBERGERDORFFWELCHE"),
        ("WOLFESCHLEGELSTEINHAUSENBERGERDORFFWELT", "WOLFESCHLEGELSTEINHAUSENBERGERDORFFWELPOR"),
    ],
)
def test_a_surname_agrees_despite_transliteration_and_cuts(name, text):
    assert field("surname", name=name).agrees(text)


@pytest.mark.parametrize("text", ["MARROWLY", "MARROWBYSON", "########"])
def test_another_surname_does_not_agree(text):
    assert not field("surname").agrees(text)


def test_a_surnames_rival_is_nearly_the_same_or_straight_under_its_caption():
    surname = field("surname")
    assert rival(surname, "MARROWLY ILSE TAVA") == "MARROWLY"
    assert rival(surname, "SURNAME NOM", "VAN DRESK") == "VAN DRESK"
    assert rival(surname, "DRESK", "ILSE TAVA") is None
    assert rival(surname, line("SURNAME NOM", 20), line("DRESK", 17.4)) is None  # a name at birth, on the second line


@pytest.mark.parametrize("text", ["ARROWBY", "AMARROWBY", "MAPPOБИ", "KOCTEHKO", "ILSE TAVA", "GIVEN NAMES"])
def test_part_of_the_name_another_script_or_another_field_is_no_rival(text):
    assert rival(field("surname"), "SURNAME NOM", text) is None

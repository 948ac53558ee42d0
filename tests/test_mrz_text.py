from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from passports import BOX, HOLDER

from stampwise import parse_mrz
from stampwise.mrz import Zone, check_digit
from stampwise.mrz.layouts import CHARACTERS, DIGITS, FRA_ID, LAYOUTS, LETTERS, TD1, TD2, TD3

# The specimen of ICAO Doc 9303.
SPECIMEN = ["P<UTOERIKSSON<<ANNA<MARIA<<<<<<<<<<<<<<<<<<<", "L898902C36UTO7408122F1204159ZE184226B<<<<<10"]
CODES = {"TD1": "I", "TD2": "AR", "TD3": "PP", "MRV-A": "V", "MRV-B": "VC"}
seeded = settings(derandomize=True, deadline=None)


def parsed(layout=TD3, **fields):
    return parse_mrz("\n".join(layout.compose(HOLDER | fields)))


def with_character(lines, line, column, character):
    lines = list(lines)
    lines[line] = lines[line][:column] + character + lines[line][column + 1 :]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "lines",
    [
        SPECIMEN,
        ["I<UTOD231458907<<<<<<<<<<<<<<<", "7408122F1204159UTO<<<<<<<<<<<6", "ERIKSSON<<ANNA<MARIA<<<<<<<<<<"],
        ["I<UTOERIKSSON<<ANNA<MARIA<<<<<<<<<<<", "D231458907UTO7408122F1204159<<<<<<<6"],
    ],
)
def test_the_standards_specimens(lines):
    mrz = parse_mrz("\n".join(lines))
    assert (mrz.valid, mrz.surname, mrz.given_names, mrz.sex) == (True, "ERIKSSON", "ANNA MARIA", "F")
    assert (mrz.birth_date, mrz.expiry_date, mrz.nationality) == (date(1974, 8, 12), date(2012, 4, 15), "UTO")


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_fields_and_check_digits_fill_each_position_once(layout):
    spans = [field.span for field in layout.fields.values()] + [check.digit for check in layout.checks.values()]
    positions = sorted(position for span in spans for position in span.positions)
    assert positions == [(line, column) for line in range(layout.height) for column in range(layout.width)]
    assert [len(line) for line in layout.alphabets] == [layout.width] * layout.height


@st.composite
def documents(draw):
    format = draw(st.sampled_from(sorted(CODES)))
    born = draw(st.dates(date(1945, 1, 1), date(2020, 1, 1)))
    expires = draw(st.dates(max(born, date(1980, 1, 1)), date(2040, 1, 1)))
    surname, given_names = (draw(st.text(LETTERS, min_size=1, max_size=12)) for _ in range(2))
    number = draw(st.text(LETTERS + DIGITS, min_size=5, max_size=9))
    fields = {
        "document_code": CODES[format],
        "name": f"{surname}<<{given_names}",
        "document_number": number,
        "birth_date": f"{born:%y%m%d}",
        "expiry_date": f"{expires:%y%m%d}",
        "optional_data": draw(st.text(CHARACTERS, max_size=7)),
    }
    return LAYOUTS[format].compose(HOLDER | fields), (format, surname, given_names, number, born, expires)


@seeded
@given(documents())
def test_a_composed_zone_is_valid_and_gives_back_its_fields(document):
    lines, expected = document
    mrz = parse_mrz("\n".join(lines))
    assert mrz.valid
    assert (mrz.format, mrz.surname, mrz.given_names, mrz.document_number, mrz.birth_date, mrz.expiry_date) == expected


@seeded
@given(documents(), st.data())
def test_any_changed_digit_under_a_check_is_caught_and_kept(document, data):
    lines, (format, *_) = document
    name, check = data.draw(st.sampled_from(list(LAYOUTS[format].checks.items())))
    positions = [position for span in (*check.covers, check.digit) for position in span.positions]
    line, column = data.draw(st.sampled_from([at for at in positions if lines[at[0]][at[1]] in DIGITS]))
    text = with_character(lines, line, column, data.draw(st.sampled_from(DIGITS.replace(lines[line][column], ""))))
    mrz = parse_mrz(text)
    assert (mrz.valid, name in mrz.failed_checks, "\n".join(mrz.lines)) == (False, True, text)


@seeded
@given(st.one_of(st.text(), *(st.text(CHARACTERS + DIGITS * 4, min_size=n, max_size=n) for n in (72, 88, 90))))
def test_any_text_gives_a_zone_or_a_value_error(text):
    try:
        mrz = parse_mrz(text)
    except ValueError:
        return
    assert "".join(mrz.lines) == "".join(text.split()).upper()


@pytest.mark.parametrize(
    "text",
    [
        "\r\n".join(SPECIMEN) + "\r\n",
        "\n\n  " + "\t\n\n\N{NO-BREAK SPACE}".join(SPECIMEN).lower(),
        "\N{ZERO WIDTH NO-BREAK SPACE}" + "\N{ZERO WIDTH SPACE}\n".join(SPECIMEN),
        " ".join(SPECIMEN),
        "".join(SPECIMEN),
    ],
)
def test_pasted_text_is_tidied(text):
    assert parse_mrz(text) == parse_mrz("\n".join(SPECIMEN))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "0 lines"),
        (SPECIMEN[0], "of 44"),
        (f"{SPECIMEN[0][:-1]}\n{SPECIMEN[1]}", "of 43, 44"),
        ("\n".join(SPECIMEN).replace("<<", "«"), "line 1 has"),
        ("\n".join(SPECIMEN).replace("SS", "ß"), "line 1 has"),
        ("\n".join(["THEBEARERISREQUESTEDTOSIGNHEREBEFOREANYUSEOF"] * 2), "no document code and dates"),
        ("<" * 88, "no document code and dates"),
    ],
)
def test_other_text_is_refused_without_being_repeated(text, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        parse_mrz(text)
    assert "ERIK" not in str(raised.value)


@pytest.mark.parametrize(
    ("birth", "expiry", "expected"),
    [
        ("660911", "280914", ("1966-09-11", "2028-09-14")),
        ("210911", "280914", ("2021-09-11", "2028-09-14")),
        ("210911", "960101", ("1921-09-11", "1996-01-01")),
        ("000229", "040101", ("2000-02-29", "2004-01-01")),
        ("6609<<", "<<<<<<", ("1966-09", "None")),
        ("66XXXX", "280914", ("1966", "2028-09-14")),
        ("660000", "280914", ("1966", "2028-09-14")),
        ("<<<<<<", "280914", ("None", "2028-09-14")),
    ],
)
def test_centuries_and_unknown_parts(birth, expiry, expected):
    mrz = parsed(birth_date=birth, expiry_date=expiry)
    assert (mrz.valid, (str(mrz.birth_date), str(mrz.expiry_date))) == (True, expected)


def test_nobody_is_born_in_the_future():
    soon = date.today() + timedelta(400)
    assert parsed(birth_date=f"{soon:%y}0615", expiry_date="790101").birth_date <= date.today()


@pytest.mark.parametrize("birth", ["791303", "790230", "79O203", "7<0203"])
def test_an_impossible_date_spoils_no_other_field(birth):
    mrz = parsed(birth_date=birth)
    assert (mrz.valid, mrz.failed_checks, mrz.impossible_dates) == (False, (), ("birth_date",))
    assert (mrz.birth_date, mrz.expiry_date, mrz.surname) == (None, date(2028, 9, 14), "MARROWBY")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("VAN<DER<HOLK<<EVI<JO", ("VAN DER HOLK", "EVI JO")),
        ("<<RAMUNI", ("", "RAMUNI")),
        ("SUKATRI", ("SUKATRI", "")),
    ],
)
def test_only_the_double_filler_ends_the_surname(name, expected):
    mrz = parsed(name=name)
    assert (mrz.surname, mrz.given_names) == expected


def test_germany_and_the_unspecified_sex():
    mrz = parsed(issuer="D", nationality="D", sex="<")
    assert (mrz.issuer, mrz.nationality, mrz.sex) == ("DEU", "DEU", "X")


@pytest.mark.parametrize(("personal_number", "holds"), [("", True), ("1234", False)])
def test_a_filler_is_a_check_digit_only_for_an_empty_field(personal_number, holds):
    mrz = parse_mrz(with_character(TD3.compose(HOLDER | {"optional_data": personal_number}), 1, 42, "<"))
    assert ("optional_data" not in mrz.failed_checks) == holds


@pytest.mark.parametrize("layout", [TD1, TD2], ids=["TD1", "TD2"])
@pytest.mark.parametrize(("summed", "holds"), [("KT5520816437", True), ("KT5520816<437", True), ("KT55208", False)])
def test_a_long_number_runs_on_into_the_optional_data(layout, summed, holds):
    lines = layout.compose(HOLDER | {"document_code": "I", "optional_data": f"437{check_digit(summed)}<AB"})
    digit = layout.checks["document_number"].digit
    mrz = parse_mrz(with_character(lines, digit.line, digit.start, "<"))
    assert (mrz.document_number, "document_number" not in mrz.failed_checks) == ("KT5520816437", holds)


def test_the_old_french_card():
    names = {"document_code": "ID", "issuer": "FRA", "surname": "LE<GOARVEC", "given_names": "YANN<<ELOI"}
    lines = FRA_ID.compose(names | {"document_number": "090329100544", "birth_date": "790203", "sex": "M"})
    mrz = parse_mrz("\n".join(lines))
    assert (mrz.format, mrz.valid, mrz.surname, mrz.given_names) == ("FRA-ID", True, "LE GOARVEC", "YANN ELOI")
    assert (mrz.document_number, mrz.nationality, mrz.expiry_date) == ("090329100544", None, None)


@pytest.mark.parametrize("lines", [[], ["Q" * 44] * 2])
def test_an_unreadable_zone_has_no_fields(lines):
    zone = Zone.from_lines(lines, box=BOX, certain=True)
    assert zone == Zone(box=BOX, lines=(), valid=False, certain=False, reason=zone.reason)
    assert "known layout" in zone.reason

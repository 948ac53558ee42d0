"""Watchlists as spreadsheets save them."""

import csv
import io
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stampwise.screening.births import birth_date
from stampwise.screening.entries import Entry
from stampwise.screening.lists import read_list
from stampwise.screening.sheets import ListError

HEADER = "surname,given names,birth date,document number,issuer,reason"
ROW = "Sørbø,Jürgen,1987-03-14,X4417302,DEU,Fraud"
ENTRY = Entry(0, ("Jürgen Sørbø",), ("1987-03-14",), ("X4417302",), ("DEU",), "Fraud")
seeded = settings(derandomize=True, deadline=None)


def entries(content, **options):
    file = read_list(content if isinstance(content, bytes) else content.encode(), **options)
    return [replace(entry, row=0, code_page=None) for entry, _ in file.entries()]


def births(*dates, **options):
    rows = "".join(f"\nIlse Marrowby,{day}" for day in dates)
    return [entry.birth_dates[0] for entry in entries(f"name,dob{rows}", **options)]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        f"{HEADER}\n{ROW}",
        f"{HEADER}\r\n{ROW}\r\n".encode("utf-8-sig"),
        f"{HEADER}\r\n{ROW}\r\n".replace(",", ";").encode("cp1252"),
        f"{HEADER}\r\n{ROW}\r\n".replace(",", "\t").encode("utf-16"),
        f"sep=;\nPersons of interest;;\n\n{HEADER}\n;;;;;\n{ROW}\n{HEADER}\n".replace(",", ";"),
        "Reason, Passport No., Issuing_Country, D.O.B. (dd/mm/yyyy), First Name, Name*\n"
        'Fraud, X4417302, Germany, 14/03/1987, Jürgen, "Sørbø "',
        "Full name,Born,Passport,Nationality,Notes\nJürgen Sørbø,14 March 1987,X4417302,de,Fraud",
    ],
)
def test_a_list_gives_the_same_entry_however_it_is_saved(content):
    assert entries(content) == [ENTRY]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Jiří Dvořák", "cp1250"), ("Doğan Şahin", "cp1254"), ("José Müller", "mac_roman")]
)
def test_a_name_is_sought_as_it_was_meant_whatever_the_code_page(name, encoding):
    ((entry, _),) = read_list(f"name,birth date\r\n{name},1980-01-02".encode(encoding)).entries()
    assert name in entry.spellings


@pytest.mark.parametrize(("name", "encoding"), [("Ли Ян", "utf-8"), ("Иван Иванов", "cp1251"), ("Öz Ümit", "cp1252")])
def test_even_one_short_name_keeps_its_letters(name, encoding):
    assert entries(f"surname,birth date\r\n{name},1980-01-02".encode(encoding))[0].names == (name,)


def test_a_workbook_gives_its_dates_and_numbers_from_every_sheet_with_headings():
    header = HEADER.split(",")
    content = workbook(
        Notes=[["Confidential"]],
        One=[["Title"], [], header, ["Sørbø", "Jürgen", datetime(1987, 3, 14), "X4417302", "D", "Fraud"]],
        Two=[header, ["Marrowby", "Ilse", 1979, 441730212.0, "UTO"]],
    )
    assert entries(content) == [ENTRY, Entry(0, ("Ilse Marrowby",), ("1979",), ("441730212",), ("UTO",))]


@pytest.mark.parametrize(
    "text",
    ["14.3.1987", "3/14/87", "14-Mar-87", "March 14th, 1987", "19870314", "31850", "1987/03/14 00:00:00", "14MAR1987"],
)
def test_the_ways_to_write_a_date(text):
    assert birth_date(text) == "1987-03-14"


@seeded
@given(st.dates(date(1930, 1, 1), date(2020, 1, 1)))
def test_a_date_is_read_rightly_or_refused(day):
    for style in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%y-%m-%d", "%y%m%d", "%d %b %y"):
        with suppress(ValueError):
            assert birth_date(day.strftime(style))[2:] == str(day)[2:]


def test_the_order_of_day_and_month_comes_from_the_column_or_the_user():
    assert births("03/04/1980", "25/12/1970") == ["1980-04-03", "1970-12-25"]
    assert births("03/04/1980", "12/25/1970") == ["1980-03-04", "1970-12-25"]
    assert births("03/04/1980", order="month-first") == ["1980-03-04"]
    assert entries("name,DOB (MM/DD/YYYY)\nIlse Marrowby,03/04/1980")[0].birth_dates == ("1980-03-04",)


@pytest.mark.parametrize("others", [[], ["25/12/1970", "12/25/1970"]])
def test_an_ambiguous_date_is_named(others):
    with pytest.raises(ListError, match='Row 2: the birth date "03/04/1980" could be 1980-03-04 or 1980-04-03'):
        births("03/04/1980", *others)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{HEADER}\n{ROW}\nA,B,1987-02-30,,,", 'Row 3: "1987-02-30" is no date'),
        (f"{HEADER}\nA,B,,4.41730E+08,DEU,", "Row 2: a spreadsheet has rounded"),
        (f"{HEADER}\nA,B,,X1,Germny,", 'Row 2: the issuer "Germny" is not known.*DEU'),
        (f"{HEADER}\n{ROW},and theft", "Row 2: it has more cells"),
        (f'{HEADER}\n"{ROW}\n{ROW}', "Row 2: a quotation mark"),
        (HEADER, "No row has"),
        (ROW, "No row of headings"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
    ],
)
def test_a_list_that_cannot_be_trusted_is_refused_with_the_cause(content, cause):
    with pytest.raises(ListError, match=cause):
        entries(content)


def test_rows_that_can_match_nobody_and_unknown_columns_are_named():
    file = read_list(f"{HEADER},Desk\n{ROW}\nMarrowby,Ilse,n/a,,,\n,,,X1,,".encode())
    assert (len(list(file.entries())), file.unusable) == (1, ["Row 3", "Row 4"])
    assert file.tables[0].unused_headings == ['"Desk"']


def test_initials_and_a_number_of_zeros_can_match_nobody():
    file = read_list(f"{HEADER}\n{ROW}\nA,B,1979-02-03,,,\n,,,000,UTO,".encode())
    assert (len(list(file.entries())), file.unusable) == (1, ["Row 3", "Row 4"])


def test_opensanctions_gives_its_persons_with_all_their_values():
    aliases, born = '"Tava; the elder";Ильзе', "1979;1979-02-03;0001"
    rows = [
        ["id", "schema", "name", "aliases", "birth_date", "countries", "addresses", "identifiers", "dataset"],
        ["n-1", "Person", "Ilse Marrowby", aliases, born, "de;suhh;xk", "x" * 200_000, "A1;B2", "Test list"],
        ["n-2", "Vessel", "Ilse", "", "", "de", "", "C3", "Test list"],
    ]
    csv.writer(text := io.StringIO(), csv.unix_dialect).writerows(rows)
    names = "Ilse Marrowby", "Tava; the elder", "Ильзе"
    assert entries(text.getvalue()) == [
        Entry(0, names, ("1979", "1979-02-03"), ("A1", "B2"), ("DEU", "RKS"), "Test list", "n-1")
    ]


@seeded
@given(st.lists(st.text('0123456789/.-;,"\n xMar?é²\0', max_size=12), max_size=8), st.sampled_from(["", "schema,"]))
def test_any_text_gives_entries_or_a_refusal(cells, schema):
    with suppress(ListError):
        assert all(entry.can_match for entry in entries(f"{schema}{HEADER}\n{schema and 'Person,'}{','.join(cells)}"))


@pytest.mark.parametrize(("namesakes", "common"), [(5, False), (30, True)])
def test_a_name_is_common_only_if_many_in_its_list_bear_it(namesakes, common):
    rows = ["name,born", "Oskar Tavi Halverin,1965", *(f"Ilse Nora Marrowby,{1950 + n}" for n in range(namesakes))]
    rare, *others = (entry for entry, _ in read_list("\n".join(rows).encode()).entries())
    assert (rare.common_name, {entry.common_name for entry in others}) == (False, {common})

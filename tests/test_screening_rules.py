"""Holders against visas, each other and watchlist entries, apart from the store."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from passports import stay, visa, zone

from stampwise.findings import Booklet, Counterpart, assess
from stampwise.findings.comparisons import Comparisons
from stampwise.mrz.layouts import TD1
from stampwise.report import PageReport, Region
from stampwise.screening.entries import Entry, Listing, entry_keys, grounds, zone_keys
from stampwise.screening.holders import Document, differences

PASSPORT = zone()
BORN = ("1979-02-03",)
STRANGER = {"name": "HALVERIN<<OSKAR", "birth_date": "650921"}


def findings(*zones, stamps=(), shares_bundle=False, **comparisons):
    pages = {page: PageReport("scan.jpg", 1, 800, 600, mrz=each) for page, each in enumerate(zones, 1)}
    pages[99] = PageReport("scan.jpg", 1, 800, 600, stamps=tuple(stamps))
    return assess([Booklet(pages, shares_bundle)], comparisons=Comparisons(**comparisons)).findings


def codes(*zones, **options):
    return [finding.code for finding in findings(*zones, **options)]


def doubting(original, line, column):
    confidences = [[1.0] * len(text) for text in original.lines]
    confidences[line][column] = 0.5
    return replace(original, certain=False, confidences=confidences)


def found(holder, entry):
    """The grounds of a match, provided that the index would offer the entry."""
    return grounds(holder, entry) if zone_keys(holder) & entry_keys(entry) else []


@pytest.mark.parametrize(
    ("in_zone", "listed"),
    [
        ("MUELLER<<JOERG", "Jörg Müller"),
        ("MULLER<<JORG", "MÜLLER, Jörg"),
        ("MUXXLLER<<JOERG", "Joerg Mueller"),
        ("MUNXXOZ<<INES", "Inés Muñoz"),
        ("SOERENSEN<<AASE", "Åse Sørensen"),
        ("STRAUSS<<THORA", "Þóra Strauß"),
        ("OBRIEN<LACY<<SEAN", "Dr. Seán O'Brien-Lacy"),
        ("OBRIEN<<SEAN", "Sean O Brien"),
        ("ALSAYED<<ABDULRAHIM", "Abdul Rahim al-Sayed"),
        ("TARVESHI<<MOHAMMED", "Muhammad Tarveshi"),
        ("ZHUKHOVSKII<<IURII", "Юрий Петрович Жуховский"),
        ("LIN<<XIAOMING", "林小明"),
        ("MARROWBY<<ILSE<TAVA", "Ilse Marrowby"),
        ("MARROWBY<<MARA<TAVA", "Mara Marrowby"),
        ("WOLFESCHLEGELSTEINHAUSENBERGER<<HUBERTUS", "Hubertus Blaine Wolfeschlegelsteinhausenberger"),
        ("SUKARMAN", "Sukarman"),
    ],
)
def test_a_name_matches_however_it_is_spelt_cut_or_ordered(in_zone, listed):
    assert found(zone(name=in_zone), Entry(1, (listed,), BORN)) == ["name", "date of birth"]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (Entry(1, ("Ilse Marrowby",), ("1979-03-02",)), []),
        (Entry(1, ("Oskar Marrowby",), BORN), []),
        (Entry(1, ("Ilse Tava",), BORN), []),
        (Entry(1, ("Marrowby",), BORN), []),
        (Entry(1, ("Ilse Nora Marrowby",), BORN), []),
        (Entry(1, ("Ilse Tava Marrowby",), ("1979",)), ["name", "year of birth"]),
        (Entry(1, ("Ilse Tava Marrowby",), ("1979-03",)), []),
        (Entry(1, ("Ilse Marrowby",), ("1979",)), []),
        (Entry(1, ("Ilse Tava Nora Marrowby",), ("1979",)), ["name", "year of birth"]),
        (Entry(1, ("Ilse Tava Nora Marrowby",), ("1979",), common_name=True), []),
        (Entry(1, ("Ilse Tava Marrowby",), ("1979",), common_name=True), ["name", "year of birth"]),
        (Entry(1, ("Ilse Tava Nora Marrowby",), BORN, common_name=True), ["name", "date of birth"]),
        (Entry(1, ("Nora Ilse Tava Marrowby",), ("1979",)), []),
        (Entry(1, numbers=("kt 552-o816",), countries=("UTO",)), ["document number", "issuer"]),
        (Entry(1, numbers=("KT5520816",), countries=("FRA",)), []),
        (Entry(1, ("Oskar Halverin",), numbers=("KT5520816",)), []),
        (Entry(1, ("Ilse Marrowby",), numbers=("KT5520816",)), ["name", "document number"]),
    ],
)
def test_what_is_enough_for_a_match(entry, expected):
    assert found(PASSPORT, entry) == expected


syllables = st.sampled_from(["ka", "mü", "rö", "ste", "ñi", "lå", "dra", "vo", "thé", "bu", "øn", "ßa"])
word = st.lists(syllables, min_size=2, max_size=5).map("".join)


@settings(derandomize=True, deadline=None)
@given(word, st.lists(word, min_size=1, max_size=3), st.booleans(), st.randoms())
def test_any_name_finds_its_own_entry_and_differs_not_from_itself(surname, given_names, expand, random):
    long, short = ["ue", "oe", "nxx", "aa", "e", "oe", "ss"], ["u", "o", "n", "a", "e", "o", "ss"]
    tables = [str.maketrans(dict(zip("üöñåéøß", each, strict=True))) for each in (long, short)]
    one, other = (f"{surname}<<{'<'.join(given_names)}".translate(table).upper() for table in tables)
    listed = " ".join(random.sample([surname, *given_names], len(given_names) + 1))
    assert "name" in found(zone(name=one if expand else other), Entry(1, (listed,), BORN))
    assert differences(zone(name=one), visa("VC", "210901", name=other)) == []


def test_an_unsure_number_on_a_watchlist_asks_for_a_reading_unless_the_name_agrees():
    stolen = Listing(1, "stolen", Entry(2, numbers=("KT5520816",), countries=("UTO",)))
    named = replace(stolen, entry=replace(stolen.entry, names=("Ilse Marrowby",)))
    assert codes(PASSPORT, listings=[stolen]) == ["watchlist-match"]
    assert codes(doubting(PASSPORT, 1, 3), listings=[stolen]) == ["needs-reading"]
    assert codes(doubting(PASSPORT, 1, 3), listings=[named]) == ["watchlist-match"]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        (STRANGER, "surname, given names and date of birth"),
        ({"name": "HALVERIN<<ILSE<TAVA"}, "surname"),
        ({"birth_date": "790204"}, "date of birth"),
        ({"name": "ILSE<<MARROWBY"}, None),
        ({"name": "MAROWBY<HALVERIN<<ILSA"}, None),
        ({"name": "ILSE<TAVA<MARROWBY<<FNU"}, None),
        ({"birth_date": "79<<<<"}, None),
        ({"name": "MARROWBY<<PIA", "birth_date": "120506"}, None),  # her child
    ],
)
def test_a_visa_of_another_holder(fields, said):
    messages = [(each.code, each.message) for each in findings(PASSPORT, visa("VC", "210901", **fields))]
    assert messages == ([("visa-holder-differs", f"A visa and the data page differ in the {said}.")] if said else [])


def test_an_unsure_character_hides_only_the_difference_in_its_own_field():
    renamed = visa("VC", "210901", name="HALVERIN<<ILSE")
    assert codes(PASSPORT, doubting(renamed, 0, 7)) == codes(doubting(PASSPORT, 0, 7), renamed) == []
    assert codes(PASSPORT, replace(renamed, certain=False)) == []
    assert codes(PASSPORT, doubting(renamed, 0, 30)) == codes(PASSPORT, doubting(renamed, 1, 14)) != []
    assert codes(PASSPORT, doubting(visa("VC", "210901", birth_date="790204"), 1, 18)) == []


def test_a_strangers_visa_ahead_of_the_data_page_in_a_shared_bundle_is_a_gap():
    assert codes(visa("VC", "210901", **STRANGER), PASSPORT, shares_bundle=True) == ["ownership-unsure"]


def test_a_shared_number_points_at_the_other_case_and_quotes_nothing_of_it():
    [finding] = findings(PASSPORT, same_number=[Document(7, other := zone(**STRANGER), case=3)])
    assert (finding.code, finding.counterparts) == ("number-shared-by-holders", (Counterpart(3, Region(7, other.box)),))
    assert "HALVERIN" not in repr(finding)


@pytest.mark.parametrize(
    "other",
    [
        PASSPORT,
        zone(**STRANGER, issuer="FRA"),
        zone(TD1, **STRANGER, document_code="I"),
        doubting(zone(**STRANGER), 1, 3),
        doubting(zone(**STRANGER), 0, 3),
    ],
)
def test_a_number_is_not_shared_with_oneself_another_series_or_an_unsure_reading(other):
    assert codes(PASSPORT, same_number=[Document(7, other, case=3)]) == []


@pytest.mark.parametrize(
    ("holder", "column"), [(zone(expiry_date="210630"), 23), (zone(birth_date="220101", expiry_date="270101"), 14)]
)
def test_stamps_after_the_expiry_or_before_the_birth_need_only_that_date_to_be_sure(holder, column):
    stamps = stay("2021-07-01", "2021-07-05")
    assert codes(doubting(holder, 0, 7), stamps=stamps) == ["date-outside-validity"]
    assert codes(doubting(holder, 1, column), stamps=stamps) == ["needs-reading"]

"""`stampwise trips`, as a user runs it."""

import json

import openpyxl
import pytest
from archive import Archive

from stampwise.store import connect

AMERICA = "0 1 country=USA direction=entry"
RESIDENT = ["ANNA", f"abroad 2019-01-05 {AMERICA}", "in 2019-03-01", "out 2019-03-09", f"abroad 2019-03-10 {AMERICA}"]


@pytest.fixture
def archive(store, tmp_path):
    archive = Archive(store, tmp_path / "scans")
    archive.audit("anna", RESIDENT)
    return archive


def test_the_table_gives_bounds_totals_and_their_causes(operator, archive):
    result = operator.run("trips", "1", "--home", "United States", "--from", "2019", "--to", "31 March 2019")
    words = " ".join(result.stdout.split())
    assert (result.returncode, result.stderr) == (0, "")
    assert "QUILLMERE, ANNA: USA, 2019-01-01 to 2019-03-31" in words
    assert "absence ≤2019-03-01 2019-03-10 ≥10 ≥8 NLD" in words
    assert "Present 78 days with the travel days, 75 without" in words
    assert "USA stamps no exits: the NLD entry of 2019-03-01 bounds the departure." in words


def test_the_suffix_chooses_the_format_and_the_file_is_private(operator, archive, tmp_path):
    for name in ("trips.jsonl", "TRIPS.XLSX"):
        assert operator.run("trips", "1", "--output", name).stdout == ""
        assert (tmp_path / name).stat().st_mode & 0o077 == 0
    rows = [json.loads(line) for line in (tmp_path / "trips.jsonl").read_text().splitlines()]
    assert [(row["kind"], row["days"], row["count"]) for row in rows] == [
        ("absence", 56, "at least"),
        ("stay", 9, "exact"),
        ("absence", 2, "at least"),
        ("total present", 9, "estimated"),
        ("total absent", 58, "estimated"),
        ("total unknown", 0, None),
    ]
    sheet = openpyxl.load_workbook(tmp_path / "TRIPS.XLSX").active
    assert [cell.value for cell in sheet["G"]] == ["days", *(row["days"] for row in rows)]


def test_home_is_the_one_that_the_case_was_assessed_for_unless_another_is_named(operator, archive, store):
    with connect(store.settings.model_copy(update={"home_country": "USA"})) as american:
        Archive(american, archive.root).audit("boris", ["BORIS", *RESIDENT[1:]])
    assert "BORIS: USA, " in operator.run("trips", "2").stdout
    assert "Present  9 days" in operator.run("trips", "2", "--home", "schengen").stdout


def test_a_holders_passports_from_two_folders_are_listed_together_but_never_a_strangers(operator, archive):
    archive.audit("renewed", ["ANNA#2", "in 2020-03-01", "out 2020-03-05"])
    archive.audit("boris", ["BORIS"])
    assert "Try `stampwise trips 2 1`" in operator.run("trips", "2").stderr
    both = operator.run("trips", "2", "1")
    assert ("Cases 2 and 1, " in both.stdout, "Present  14 days" in both.stdout, both.stderr) == (True, True, "")
    strangers = operator.run("trips", "1", "3")
    assert (strangers.returncode, "differ in the given names" in strangers.stderr) == (2, True)


def test_what_the_list_cannot_show_is_said(operator, archive):
    archive.audit("nobody", ["in 2019-03-01", "abroad 2019-04-01 0 1"])
    said = " ".join(operator.run("trips", "2", "--home", "tha").stderr.split())
    for warning in ("No stamp of THA", "leaves out 1 partly read stamp", "No data page"):
        assert warning in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["7"], "no case 7"),
        (["2"], "still being read"),
        (["1", "--from", "01/03/2019"], "1 March or 3 January"),
        (["1", "--from", "2020", "--to", "2019"], "before it begins"),
        (["1", "--home", "Germny"], "Did you mean DEU"),
        (["1", "--output", "trips.pdf"], ".csv, .xlsx or .jsonl"),
        (["1", "--output", "nowhere/trips.csv"], "No such file"),
    ],
)
def test_wrong_usage_names_its_cause(operator, archive, arguments, cause):
    archive.send(archive.folder("boris", ["BORIS"]))
    result = operator.run("trips", *arguments)
    assert (result.returncode, result.stdout, cause in result.stderr) == (2, "", True)

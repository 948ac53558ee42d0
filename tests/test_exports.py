import csv
import io
import json
import os
import pty
import stat
from datetime import date, datetime

import openpyxl
import pytest
from archive import BOX, Archive
from sqlalchemy import select

from stampwise.corrections import EditedStamp
from stampwise.store import cases, tables
from stampwise.store.corrections import correct
from stampwise.store.decisions import decide, reopen
from stampwise.store.exports import TABLES, Export, start_export
from stampwise.store.queue import Filters


@pytest.fixture
def archive(store, tmp_path):
    archive = Archive(store, tmp_path / "scans")
    archive.audit("anna", ["ANNA", "in 2019-03-01", "out 2019-03-09"])
    archive.audit("boris", ["BORIS", "in 2019-01-10", "out 2019-05-20", "in 2019-12-01", "in 2020-01-05"])
    return archive


@pytest.fixture
def auditor_id(store):
    with store.transaction() as session:
        session.add(user := tables.User(name="=Zoë", role="auditor", password_hash="", login_id="zoe"))
    return user.id


def exported(store, format, **options):
    return b"".join(start_export(store, Export(format=format, **options), user_id=None))


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def sheets_of(content):
    book = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))}
    return {name: [dict(zip(heading, row, strict=True)) for row in rows] for name, (heading, *rows) in book.items()}


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_a_workbook_has_a_sheet_for_each_table(store, archive):
    book = sheets_of(exported(store, "xlsx"))
    assert picked(book["Cases"], "id", "state", "pages", "birth_date", "document_number", "suspicions", "gaps") == [
        (1, "clear", 3, datetime(1987, 3, 14), "ANNA00001", None, None),
        (2, "flagged", 5, datetime(1987, 3, 14), "BORI00001", "overstay", "missing-exit"),
    ]
    assert picked(book["Stamps"], "case", "direction", "country", "date", "authenticity")[:2] == [
        (1, "entry", "NLD", datetime(2019, 3, 1), "ink"),
        (1, "exit", "NLD", datetime(2019, 3, 9), "ink"),
    ]
    assert picked(book["Trips"], "holder", "entered", "days")[:2] == [
        ("QUILLMERE, ANNA", datetime(2019, 3, 1), 9),
        ("QUILLMERE, BORIS", datetime(2019, 1, 10), 131),
    ]
    assert picked(book["Findings"], "case", "code", "message") == [
        (2, finding["code"], finding["message"]) for finding in archive.cases()[1]["findings"]
    ]


@pytest.mark.parametrize("table", TABLES[1:])
def test_csv_and_json_lines_have_the_same_rows(store, archive, table):
    lines = [json.loads(line) for line in exported(store, "jsonl", table=table).splitlines()]
    as_text = [{name: "" if value is None else str(value) for name, value in line.items()} for line in lines]
    assert as_text == rows_of(exported(store, "csv", table=table)) != []


def test_corrections_and_the_standing_decision_are_exported(store, archive, auditor_id):
    def edit(change, *values):
        change(store, 2, *values, version=cases.load_case(store, 2).version, user_id=auditor_id)

    exit_page = archive.cases()[1]["pages"][2]["id"]
    edit(correct, EditedStamp(exit_page, BOX, {"date": date(2019, 1, 20)}))
    edit(decide, "escalated", "First thoughts")
    edit(decide, "cleared", "=1+1")
    book = sheets_of(exported(store, "xlsx", case_id=2))
    assert picked(book["Stamps"], "date", "corrected")[:2] == [
        (datetime(2019, 1, 10), None),
        (datetime(2019, 1, 20), "date"),
    ]
    assert picked(book["Cases"], "verdict", "decided_by", "note") == [("cleared", "=Zoë", "=1+1")]
    assert picked(rows_of(exported(store, "csv", case_id=2)), "decided_by", "note") == [("'=Zoë", "'=1+1")]
    edit(reopen)
    assert picked(rows_of(exported(store, "csv", case_id=2)), "verdict", "note") == [("", "")]


def test_filters_reach_every_table_and_the_trail(store, archive):
    book = sheets_of(exported(store, "xlsx", filters=Filters(batch_id=2)))
    assert {name: {next(iter(row.values())) for row in rows} for name, rows in book.items()} == {
        name.title(): {2} for name in TABLES
    }
    with store.snapshot() as session:
        details = session.scalars(select(tables.TrailEvent.details).filter_by(action="exported")).one()
    assert details == {"format": "xlsx", "batch": 2}


def test_a_case_that_is_still_being_read_has_a_row(store, archive):
    archive.send(archive.folder("carla", ["CARLA"]))
    assert picked(rows_of(exported(store, "csv")), "state", "surname")[-1] == ("processing", "")


def test_a_download_under_way_shows_the_moment_at_which_it_began(store, archive, auditor_id, monkeypatch):
    monkeypatch.setattr(cases, "CASES_PER_QUERY", 1)
    before = archive.cases()
    pieces = start_export(store, Export(format="jsonl"), user_id=None)
    first = next(pieces)
    decide(store, 2, "cleared", version=before[1]["version"], user_id=auditor_id)
    assert [json.loads(line) for line in (first, *pieces)] == before


def test_the_command_takes_the_format_from_the_file_name(operator, archive):
    assert operator.run("export", "--output", "all.XLSX", "--case", "1").returncode == 0
    path = operator.folder / "all.XLSX"
    assert [len(rows) for rows in sheets_of(path.read_bytes()).values()] == [1, 2, 1, 0]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_terminal_gets_no_workbook_and_no_escape_codes(operator, archive):
    archive.audit("red\x1b[31m", ["CARLA"])
    screen, terminal = pty.openpty()
    refused = operator.run("export", "--format", "xlsx", stdout=terminal)
    assert (refused.returncode, "--output" in refused.stderr) == (2, True)
    operator.run("export", "--format", "csv", "--table", "cases", "--batch", "3", stdout=terminal)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)
    assert shown.startswith("id,name,state")
    assert r"red\x1b[31m" in shown

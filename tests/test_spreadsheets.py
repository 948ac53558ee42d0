import csv
import io
import json
import tempfile
from datetime import date, datetime, timedelta, timezone

import openpyxl
import pytest

from stampwise import spreadsheets
from stampwise.spreadsheets import Table, encoded, workbook

TEXTS = ["=1+1", "{=1+1}", "\t@SUM(A1)", "-2", "007", "1E5", "http://localhost/", "<r>a</r>", 'Zoë, "two\nlines"']
NOON_IN_UTC = datetime(2019, 3, 1, 14, tzinfo=timezone(timedelta(hours=2)))


def written(format, rows):
    return b"".join(encoded(Table("Things", ["text", "number", "day"], iter(rows)), format))


def test_xlsx_keeps_each_type():
    content = written("xlsx", [[text, -2, date(2019, 3, 1)] for text in TEXTS] + [[None, 0, NOON_IN_UTC]])
    _, *rows, last = openpyxl.load_workbook(io.BytesIO(content)).active.rows
    assert [(row[0].value, row[0].data_type, row[0].hyperlink) for row in rows] == [(text, "s", None) for text in TEXTS]
    assert [cell.value for cell in rows[0][1:]] == [-2, datetime(2019, 3, 1)]
    assert [cell.value for cell in last] == [None, 0, datetime(2019, 3, 1, 12)]


def test_xlsx_goes_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(spreadsheets, "ROWS_PER_SHEET", 2)
    tables = [Table(name, ["n"], ([n] for n in range(size))) for name, size in (("Long", 5), ("Full", 2), ("Empty", 0))]
    book = openpyxl.load_workbook(io.BytesIO(b"".join(workbook(tables))))
    assert {sheet.title: [value for (value,) in sheet.values] for sheet in book} == {
        "Long": ["n", 0, 1],
        "Long 2": ["n", 2, 3],
        "Long 3": ["n", 4],
        "Full": ["n", 0, 1],
        "Empty": ["n"],
    }


def test_xlsx_refuses_to_cut_a_text_short_and_leaves_no_file(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(ValueError, match="Row 2 of Things has a text too long"):
        written("xlsx", [["x", 1, None], ["x" * 40_000, 1, None]])
    assert list(tmp_path.iterdir()) == []


def test_csv_defuses_only_text_that_would_be_a_formula():
    content = written("csv", [[text, -2, date(2019, 3, 1)] for text in TEXTS] + [[None, 0, NOON_IN_UTC]])
    *rows, last = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert [row["text"] for row in rows] == ["'=1+1", "{=1+1}", "'\t@SUM(A1)", "'-2", *TEXTS[4:]]
    assert (rows[0]["number"], rows[0]["day"]) == ("-2", "2019-03-01")
    assert last == {"text": "", "number": "0", "day": "2019-03-01 12:00:00"}


def test_jsonl_changes_nothing():
    content = written("jsonl", [["=1+1", None, date(2019, 3, 1)]])
    assert json.loads(content) == {"text": "=1+1", "number": None, "day": "2019-03-01"}

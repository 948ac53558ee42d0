import csv
import io
import json
from datetime import date, datetime

import openpyxl
import pytest

from stampwise.spreadsheets import WRITERS

TEXTS = ["=1+1", "{=1+1}", "\t@SUM(A1)", "-2", "007", "http://localhost/", 'Zoë, "two\nlines"']


def written(kind, rows):
    file = io.BytesIO()
    WRITERS[kind](file, ["text", "number", "day"], iter(rows))
    return file.getvalue()


def test_xlsx_keeps_each_type():
    content = written("xlsx", [[text, -2, date(2019, 3, 1)] for text in TEXTS] + [[None, 0, None]])
    _, *rows, last = openpyxl.load_workbook(io.BytesIO(content)).active.rows
    assert [(row[0].value, row[0].data_type, row[0].hyperlink) for row in rows] == [(text, "s", None) for text in TEXTS]
    assert [cell.value for cell in (*rows[0][1:], *last)] == [-2, datetime(2019, 3, 1), None, 0, None]


def test_xlsx_refuses_to_cut_a_text_short():
    with pytest.raises(ValueError, match="Row 1 does not fit"):
        written("xlsx", [["x" * 40_000, 1, None]])


def test_csv_defuses_only_text_that_would_be_a_formula():
    content = written("csv", [[text, -2, date(2019, 3, 1)] for text in TEXTS]).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(content)))
    assert [row["text"] for row in rows] == ["'=1+1", "{=1+1}", "'\t@SUM(A1)", "'-2", *TEXTS[4:]]
    assert (rows[0]["number"], rows[0]["day"]) == ("-2", "2019-03-01")


def test_jsonl_changes_nothing():
    content = written("jsonl", [["=1+1", None, date(2019, 3, 1)]])
    assert json.loads(content) == {"text": "=1+1", "number": None, "day": "2019-03-01"}

"""Tables as CSV, xlsx or JSON Lines, with a few rows in memory at a time. No spreadsheet takes text for a formula."""

import codecs
import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

Cell = str | int | float | date | None
Format = Literal["jsonl", "csv", "xlsx"]
FORMATS: tuple[Format, ...] = get_args(Format)

ROWS_PER_SHEET = 2**20 - 1
"""All that Excel takes below a heading."""

_FORMULA_STARTS = ("=", "+", "-", "@")
_LEAST_COLUMN_WIDTH = 12  # A date in a narrower column shows as ####.
_MOMENT_WIDTH = 20
_ROWS_PER_CHUNK = 500
_BYTES_PER_CHUNK = 2**18


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[str]
    """One that holds moments has a name that ends in `_at`."""
    rows: Iterable[Sequence[Cell]]


def format_of(path: Path) -> Format | None:
    return next((each for each in FORMATS if path.suffix.lower() == f".{each}"), None)


def encoded(table: Table, format: Format) -> Iterator[bytes]:
    """The file, piece by piece."""
    match format:
        case "jsonl":
            return json_lines(dict(zip(table.columns, row, strict=True)) for row in table.rows)
        case "csv":
            return _csv(table)
        case "xlsx":
            return workbook([table])


def json_lines(values: Iterable[object]) -> Iterator[bytes]:
    return (msgspec.json.encode(value) + b"\n" for value in values)


def workbook(tables: Iterable[Table]) -> Iterator[bytes]:
    """An xlsx file. A table that is too long for one sheet goes on in "NAME 2", "NAME 3" and so on.

    It is made on disk, so nothing comes until the last row is written. Raises ValueError for a text that no cell holds.
    """
    from xlsxwriter import Workbook

    with tempfile.TemporaryDirectory(prefix="stampwise-") as folder:
        path = Path(folder, "workbook.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True, "default_date_format": "yyyy-mm-dd"}
        book = Workbook(path, options)  # not in a `with`, which would pack it all up even after Ctrl-C
        for table in tables:
            rows = iter(table.rows)
            _write_sheet(book, table.name, table.columns, islice(rows, ROWS_PER_SHEET))
            for number, first in zip(count(2), rows):
                more = chain([first], islice(rows, ROWS_PER_SHEET - 1))
                _write_sheet(book, f"{table.name} {number}", table.columns, more)
        book.close()
        with path.open("rb") as file:
            while chunk := file.read(_BYTES_PER_CHUNK):
                yield chunk


def _write_sheet(book: Any, name: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    moment_format = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def write_moment(sheet: Any, row: int, column: int, moment: datetime, *_: object) -> Any:
        return sheet.write_datetime(row, column, moment.astimezone(UTC).replace(tzinfo=None), moment_format)

    sheet = book.add_worksheet(name)
    # Left to itself, `write` turns some strings into formulas and links.
    sheet.add_write_handler(str, type(sheet).write_string)
    sheet.add_write_handler(datetime, write_moment)
    sheet.freeze_panes(1, 0)
    for index, heading in enumerate(columns):
        least = _MOMENT_WIDTH if heading.endswith("_at") else _LEAST_COLUMN_WIDTH
        sheet.set_column(index, index, max(len(heading) + 4, least))
    sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
    number = 0
    for number, row in enumerate(rows, 1):
        if sheet.write_row(number, 0, row):
            raise ValueError(f"Row {number:,} of {name} has a text too long for xlsx. Use CSV or JSON Lines.")
    sheet.autofilter(0, 0, number, len(columns) - 1)


def _csv(table: Table) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel reads the file in the system's legacy encoding.
    rows = chain([table.columns], table.rows)
    while chunk := list(islice(rows, _ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(map(_csv_cell, row) for row in chunk)
        yield text.getvalue().encode()


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
    return f"{cell.astimezone(UTC):%Y-%m-%d %H:%M:%S}" if isinstance(cell, datetime) else cell

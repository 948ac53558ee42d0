"""Writing a table as CSV, xlsx or JSON Lines, a row at a time. No spreadsheet takes its text for a formula."""

import codecs
import csv
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import BinaryIO

import msgspec

Cell = str | int | float | date | None
Rows = Iterable[Sequence[Cell]]

_FORMULA_STARTS = ("=", "+", "-", "@")
_LEAST_COLUMN_WIDTH = 12  # A date in a narrower column shows as ####.


def write_csv(file: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(columns)
    writer.writerows(map(_defused, row) for row in rows)


def write_xlsx(file: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
    """Raises ValueError for more rows or a longer text than the format holds."""
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet()
        # Left to itself, `write` turns some strings into formulas and links.
        sheet.add_write_handler(str, type(sheet).write_string)
        sheet.freeze_panes(1, 0)
        for index, name in enumerate(columns):
            sheet.set_column(index, index, max(len(name) + 2, _LEAST_COLUMN_WIDTH))
        sheet.write_row(0, 0, columns, workbook.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            if sheet.write_row(number, 0, row):
                raise ValueError(f"Row {number:,} does not fit in an xlsx file. Use CSV or JSON Lines.")


def write_jsonl(file: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
    file.writelines(msgspec.json.encode(dict(zip(columns, row, strict=True))) + b"\n" for row in rows)


WRITERS: dict[str, Callable[[BinaryIO, Sequence[str], Rows], None]] = {
    "csv": write_csv,
    "xlsx": write_xlsx,
    "jsonl": write_jsonl,
}


def _defused(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell

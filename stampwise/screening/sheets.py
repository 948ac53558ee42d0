"""The rows of a CSV or xlsx file, as text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

import charset_normalizer

MAX_BYTES = 2**30
"""Of a file, and of what an xlsx file unpacks to."""
MAX_CELL = 2**22
DELIMITERS = ",;\t|"

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "cp1251"]
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u200b-\u200f\u2060\ufeff]")
_XLS = b"\xd0\xcf\x11\xe0"

Rows = Iterator[tuple[int, list[str]]]
"""Each with its number, as a spreadsheet shows it."""


class ListError(ValueError):
    """A file cannot be used as a watchlist. The message says why, in one line for each cause."""

    def __init__(self, *causes: str, option: str | None = None) -> None:
        super().__init__("\n".join(causes))
        self.option = option
        """The command's option that would settle it."""


@dataclass(frozen=True)
class Sheet:
    name: str | None
    """None for a CSV file."""
    rows: Callable[[], Rows]
    code_page: str | None = None
    """Where a text is not Unicode, and so does not say what its letters are."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ListError(f"The list is larger than {MAX_BYTES >> 30} GB. Split it into several lists.")


def sheets_of(content: bytes) -> list[Sheet]:
    """A workbook's visible sheets, or a text as each delimiter would split it."""
    check_size(len(content))
    if content.startswith(_XLS):
        raise ListError("This is an old .xls file, or one with a password. Save it as .xlsx or CSV, without one.")
    if content.startswith(b"PK\x03\x04"):
        return _worksheets(content)
    # Text that is valid UTF-8 is hardly ever meant as anything else, however odd a short list's names may look.
    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
    text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if text is None:
        raise ListError("This is neither an xlsx file nor text. Save the list as .xlsx or as CSV UTF-8.")
    guessed = text.encoding if text.encoding.startswith("cp") else None
    return [Sheet(None, partial(_text_rows, content, text.encoding, delimiter), guessed) for delimiter in DELIMITERS]


def _text_rows(content: bytes, encoding: str, delimiter: str) -> Rows:
    csv.field_size_limit(MAX_CELL)
    text = io.TextIOWrapper(io.BytesIO(content), encoding.replace("utf_8", "utf_8_sig"), newline="")
    number = 0
    try:
        for number, row in enumerate(csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True), 1):
            yield number, [_tidy(cell) for cell in row]
    except csv.Error:
        raise ListError(f"Row {number + 1}: a quotation mark is not closed, or ends before its cell does.") from None
    except UnicodeError:
        raise ListError("The file mixes character encodings. Save it as .xlsx or as CSV UTF-8.") from None


def _worksheets(content: bytes) -> list[Sheet]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except ListError:
        raise
    except Exception:  # openpyxl lets through whatever a damaged file causes
        raise ListError("This is no xlsx file, or it is damaged. Save the list as .xlsx or CSV.") from None
    visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    return [Sheet(sheet.title, partial(_worksheet_rows, sheet)) for sheet in visible]


def _worksheet_rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    try:
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [_as_text(cell) for cell in row]
    except Exception:
        raise ListError(f"The sheet {sheet.title} is damaged. Save the list again.") from None


def _as_text(cell: object) -> str:
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else _tidy(str(cell))


def _tidy(cell: str) -> str:
    return (cell if cell.isprintable() else _CONTROLS.sub("", cell)).strip()

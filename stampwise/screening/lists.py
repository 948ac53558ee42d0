"""Reading a watchlist: a table of the user's own, or OpenSanctions' `targets.simple.csv`."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice

import iso3166

from ..typed import parse_country
from .births import AmbiguousDateError, Order, birth_date, orders_of
from .census import Census
from .columns import Column, Columns, columns_of
from .entries import Entry
from .sheets import ListError, Rows, Sheet, sheets_of

MOST_PROBLEMS = 10
MOST_BIRTH_DATES = 50
MOST_NAMES = 500
LONGEST_TEXT = 1000

_ROWS_TO_HEADER = 50
_NO_HEADER = (
    "No row of headings was found. A list needs the columns surname (or name) and birth date, "
    "or document number and issuer."
)
_NOTHING = {"", "-", "--", "–", "—", "?", "-0-", "n/a", "#n/a", "none", "null", "unknown"}  # noqa: RUF001
_SEPARATORS = re.compile(r"[;|\n]")
_NUMBER_SEPARATORS = re.compile(r"[;|\n]|,(?!\d{3}\b)")
_STATED_ORDER = re.compile(r"\b(?:(?P<day>dd\W?mm)|mm\W?dd)\W?yy", re.I)
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)
_NO_FRACTION = re.compile(r"(?<=\d)[.,]00?$")


@dataclass
class Table:
    """A sheet below its headings."""

    sheet: Sheet
    header_row: int
    header: list[str]
    columns: Columns
    order: Order | None

    def rows(self) -> Rows:
        for number, row in self.sheet.rows():
            if number > self.header_row and any(row) and row != self.header:
                yield number, row

    def cells(self, row: list[str], column: Column) -> list[str]:
        return [row[at] for at in self.columns.get(column, ()) if at < len(row) and row[at]]

    def values(self, row: list[str], column: Column, separators: re.Pattern[str] = _SEPARATORS) -> list[str]:
        parts = (part.strip() for cell in self.cells(row, column) for part in separators.split(cell))
        return [part for part in parts if part.lower() not in _NOTHING]

    def names(self, row: list[str]) -> list[str]:
        given, middle, surname, name = (self.cells(row, column) for column in ("given", "middle", "surname", "name"))
        # Beside only one of the two parts, the heading "name" means the other.
        apart = "given" in self.columns and "surname" in self.columns
        return [" ".join(given + middle + surname), *name] if apart else [" ".join(given + name + middle + surname)]

    @property
    def unused_headings(self) -> list[str]:
        """In a user's own list, one of them may be a column that was meant to count."""
        used = {at for positions in self.columns.values() for at in positions}
        unused = [_quoted(heading) for at, heading in enumerate(self.header) if heading and at not in used]
        return [] if "schema" in self.columns else unused

    def place(self, number: int) -> str:
        return f"Sheet {self.sheet.name}, row {number}" if self.sheet.name else f"Row {number}"

    @cached_property
    def orders(self) -> frozenset[Order]:
        return orders_of(text for _, row in self.rows() for text in self.values(row, "birth"))


@dataclass
class ListFile:
    """A list that is read as it is stored. Its counts are final when `entries` has ended."""

    tables: list[Table]
    entry_count: int = 0
    unusable_count: int = 0
    """Rows that say too little for a match."""
    unusable: list[str] = field(default_factory=list)
    """The first few of those."""
    datasets: set[str] = field(default_factory=set)
    """The sources that OpenSanctions names."""

    def entries(self) -> Iterator[tuple[Entry, str | None]]:
        """Each with its photo's file name. Raises ListError by the end, so that a caller keeps all or nothing."""
        problems: list[tuple[str, ValueError]] = []
        for table in self.tables:
            read = self._target if "schema" in table.columns else _plain_entry
            for number, row in table.rows():
                try:
                    entry = read(table, number, row)
                except ValueError as error:
                    problems.append((table.place(number), error))
                    if len(problems) == MOST_PROBLEMS:
                        raise _refusal(problems, "There may be more.") from None
                    continue
                if entry and entry.can_match:
                    self.entry_count += 1
                    entry = replace(entry, code_page=page) if (page := table.sheet.code_page) else entry
                    if entry.may_rest_on_year and self._census.is_common(entry.names[0]):
                        entry = replace(entry, common_name=True)
                    yield entry, next(iter(table.cells(row, "photo")), None)
                elif entry:
                    self.unusable_count += 1
                    self.unusable += [table.place(number)][: MOST_PROBLEMS - len(self.unusable)]
        if problems:
            raise _refusal(problems)
        if not self.entry_count:
            raise ListError("No row has a name with a birth date, or a document number with its issuer.")

    @cached_property
    def _census(self) -> Census:
        return Census(table.names(row)[0] for table in self.tables for _, row in table.rows())

    def _target(self, table: Table, number: int, row: list[str]) -> Entry | None:
        """Nobody can mend a published list, so a value that makes no sense is left out."""

        def values(column: Column) -> list[str]:
            try:
                return [value for part in csv.reader(table.cells(row, column), delimiter=";") for value in part]
            except csv.Error:
                raise ValueError(f"its {column} cell is not as OpenSanctions writes it.") from None

        if table.cells(row, "schema") != ["Person"]:
            return None
        self.datasets.update(values("dataset"))
        return _entry(
            number,
            names=[*table.cells(row, "name"), *values("aliases")],
            births=_those_that_parse(birth_date, values("birth")),
            numbers=values("number"),
            countries=_those_that_parse(_country, values("country")),
            reasons=values("reason") or values("dataset"),
            references=table.cells(row, "reference"),
        )


def read_list(content: bytes, *, order: Order | None = None) -> ListFile:
    """`order` says how dates such as 03/04/1980 are meant. Raises ListError."""
    tables = [table for sheet in sheets_of(content) if (table := _table(sheet, order))]
    if not tables:
        raise ListError(_NO_HEADER)
    return ListFile(tables if tables[0].sheet.name else tables[:1])


def _refusal(problems: list[tuple[str, ValueError]], *more: str) -> ListError:
    ambiguous = any(isinstance(error, AmbiguousDateError) for _, error in problems)
    return ListError(
        *(f"{place}: {error}" for place, error in problems), *more, option="--dates" if ambiguous else None
    )


def _table(sheet: Sheet, order: Order | None) -> Table | None:
    try:
        for number, row in islice(sheet.rows(), _ROWS_TO_HEADER):
            if columns := columns_of(row):
                return Table(sheet, number, row, columns, order or _stated_order(row, columns))
    except ListError:
        if sheet.name:  # In a text, this only shows that the delimiter is another.
            raise
    return None


def _stated_order(header: list[str], columns: Columns) -> Order | None:
    """As in the heading "DOB (dd/mm/yyyy)"."""
    stated = _STATED_ORDER.search(" ".join(header[at] for at in columns.get("birth", ())))
    return None if stated is None else "day-first" if stated["day"] else "month-first"


def _plain_entry(table: Table, number: int, row: list[str]) -> Entry:
    if table.sheet.name is None and any(row[len(table.header) :]):
        raise ValueError("it has more cells than there are headings. Put quotation marks round a cell with a comma.")
    issuers = [_checked(_country, "issuer", text) for text in table.values(row, "issuer")]
    return _entry(
        number,
        names=[*table.names(row), *table.values(row, "aliases")],
        births=[_birth_date(table, text) for text in table.values(row, "birth")],
        numbers=[_document_number(text) for text in table.values(row, "number", _NUMBER_SEPARATORS)],
        countries=issuers or _those_that_parse(_country, table.values(row, "country")),
        reasons=table.cells(row, "reason"),
        references=table.cells(row, "reference"),
    )


def _entry(
    row: int,
    *,
    names: list[str],
    births: list[str],
    numbers: list[str],
    countries: list[str],
    reasons: list[str],
    references: list[str],
) -> Entry:
    if len(births) > MOST_BIRTH_DATES:
        raise ValueError(f"it has more than {MOST_BIRTH_DATES} dates of birth.")
    return Entry(
        row,
        names=_tidy(names)[:MOST_NAMES],
        birth_dates=_tidy(births),
        numbers=_tidy(numbers),
        countries=_tidy(countries),
        reason=next(iter(_tidy(["; ".join(reasons)])), None),
        reference=next(iter(_tidy(references)), None),
    )


def _tidy(values: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tidy for value in values if (tidy := " ".join(value[:LONGEST_TEXT].split()))))


def _birth_date(table: Table, text: str) -> str:
    try:
        try:
            return birth_date(text, [table.order]) if table.order else birth_date(text)
        except AmbiguousDateError:
            return birth_date(text, table.orders)
    except AmbiguousDateError as error:
        remedy = "Say in which order the list writes its dates, or write them as 1987-03-14."
        raise AmbiguousDateError(f"the birth date {_quoted(text)} {error}. {remedy}") from None
    except ValueError as error:
        raise ValueError(f"{_quoted(text)} {error}. Write it as 1987-03-14, 1987-03 or 1987.") from None


def _document_number(text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise ValueError(f"a spreadsheet has rounded the document number to {text}. Format the column as text.")
    return _NO_FRACTION.sub("", text)


@lru_cache(1024)
def _country(text: str) -> str:
    """OpenSanctions writes two letters, and adds more for a region, as in `ua-cri`."""
    known = iso3166.countries_by_alpha2.get(text.upper().partition("-")[0])
    return known.alpha3.replace("XKX", "RKS") if known else parse_country(text[:LONGEST_TEXT])


def _checked(parse: Callable[[str], str], what: str, text: str) -> str:
    try:
        return parse(text)
    except ValueError as error:
        raise ValueError(f"the {what} {_quoted(text)} is not known. {error}") from None


def _those_that_parse(parse: Callable[[str], str], texts: list[str]) -> list[str]:
    values = []
    for text in texts:
        with suppress(ValueError):
            values.append(parse(text))
    return values


def _quoted(text: str) -> str:
    return f'"{text[:60]}"'

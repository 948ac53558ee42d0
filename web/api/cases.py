"""Listing, fetching and exporting cases."""

from typing import Annotated, Any, Literal

from flask import Response, abort
from msgspec import UNSET, Meta, Struct, UnsetType

from stampwise.spreadsheets import Format
from stampwise.store.exports import Export, TableName
from stampwise.store.queue import QueuedCase, case_queue, search_cases

from .. import cases, scans
from ..access import record
from ..context import current_store
from ..exports import BUSY, MEDIA_TYPES, export_response
from .operations import Input, operation
from .schemas import Case, CaseFilters, Id, Limit, NextCursor


class CaseQuery(CaseFilters):
    cursor: Annotated[str, Meta(description="The `next_cursor` of the answer before.")] | UnsetType = UNSET
    limit: Limit = 50


class Search(Input):
    text: Annotated[str, Meta(max_length=200, description="A name, a document number, or a case's name or id.")]
    limit: Limit = 50


class ImageQuery(Input):
    size: Annotated[Literal["screen", "full"], Meta(description="Boxes are in the pixels of `full`.")] = "full"


class ExportQuery(CaseFilters):
    format: Format = "jsonl"
    table: TableName | UnsetType = UNSET
    case: Id | UnsetType = UNSET


class CaseList(Struct):
    items: list[QueuedCase]
    next_cursor: NextCursor


@operation("GET", "/cases", role="auditor", returns=CaseList)
def list_cases(query: CaseQuery) -> CaseList:
    """List the cases that meet all filters, worst first.

    A case whose findings or state change between two requests changes its place. An export has each case once.
    """
    try:
        page = case_queue(current_store(), query.as_filters(), after=query.cursor or None, limit=query.limit)
    except ValueError:
        abort(422, "The cursor is not one that this list gave.")
    return CaseList(page.cases, page.next_cursor)


@operation("POST", "/search", role="auditor", returns=list[QueuedCase])
def search(body: Search) -> list[QueuedCase]:
    """Find cases, forgiving misspellings.

    The closest matches come first. It is a POST, so that no name is in an address that a proxy logs.
    """
    return search_cases(current_store(), body.text, limit=body.limit)


@operation("GET", "/cases/{case_id}", role="auditor", returns=Case)
def get_case(case_id: int) -> dict[str, Any]:
    """Fetch a case with its pages, trips, findings, corrections and decision."""
    case = cases.existing_case(case_id)
    record("viewed", case_id=case_id)
    return case.as_dict()


@operation("GET", "/pages/{page_id}/image", role="auditor", returns=("image/jpeg",))
def get_image(page_id: int, query: ImageQuery) -> Response:
    """Fetch a page's scan."""
    return scans.image(page_id, query.size)


@operation(
    "GET", "/export", role="auditor", returns=tuple(MEDIA_TYPES.values()), refusals={404: cases.NO_CASE, 429: BUSY}
)
def export(query: ExportQuery) -> Response:
    """Download the cases that meet all filters, or their stamps, trips or findings.

    The file is the one that `stampwise export` writes. Without a `table`, it has the cases, and xlsx has all tables.
    """
    filters, case_id = query.as_filters(), query.case or None
    return export_response(Export(format=query.format, table=query.table or None, filters=filters, case_id=case_id))

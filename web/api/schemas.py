"""The shapes that several operations share."""

import datetime
from collections.abc import Collection
from typing import Annotated, Any, get_type_hints

from msgspec import UNSET, Meta, Struct, UnsetType, defstruct

from stampwise.findings.finding import Gap, Suspicion
from stampwise.ids import LARGEST_ID
from stampwise.mrz import Zone
from stampwise.readings import Stamp
from stampwise.report import PageReport
from stampwise.store.cases import StoredCase
from stampwise.store.history import StoredDecision
from stampwise.store.queue import Filters
from stampwise.store.ranking import CaseState, Verdict
from stampwise.travel import Exemption
from stampwise.typed import check_year

from .operations import Input

Id = Annotated[int, Meta(ge=1, le=LARGEST_ID, examples=[1])]
Limit = Annotated[int, Meta(ge=1, le=200, description="The most items in one answer.")]
NextCursor = Annotated[str | None, Meta(description="The `cursor` of the next page, or null on the last.")]
Country = Annotated[str, Meta(pattern="^[A-Z]{3}$", max_length=3)]


class CaseFilters(Input):
    state: CaseState | UnsetType = UNSET
    verdict: Verdict | UnsetType = UNSET
    finding: Annotated[Suspicion | Gap, Meta(description="The code of a finding that the case has.")] | UnsetType = (
        UNSET
    )
    batch: Id | UnsetType = UNSET
    nationality: Country | UnsetType = UNSET
    visited: Annotated[Country, Meta(description="A country that one of the trips names.")] | UnsetType = UNSET
    added_from: datetime.date | UnsetType = UNSET
    added_to: datetime.date | UnsetType = UNSET

    def __post_init__(self) -> None:
        for day in (self.added_from, self.added_to):
            if day:
                check_year(day.year)

    def as_filters(self) -> Filters:
        given: dict[str, Any] = {name: getattr(self, name) or None for name in CaseFilters.__struct_fields__}
        return Filters(batch_id=given.pop("batch"), **given)


def printed(name: str, source: type, about: str, *, without: Collection[str] = (), **changed: Any) -> Any:
    """The type of a dataclass's JSON form, so that a field that the class gains is in the document too."""
    fields = [(field, kind) for field, kind in (get_type_hints(source) | changed).items() if field not in without]
    return defstruct(name, fields, namespace={"__doc__": about})


class Taught(Struct):
    """The values that a stamp has from a taught design."""

    design: int
    values: list[str]


_Date = Annotated[str, Meta(description="With unknown parts it is shortened, to `1987-03` or `1987`.")] | None
_Zone = printed("Zone", Zone, "A machine readable zone.", without={"frame"}, birth_date=_Date, expiry_date=_Date)
_Stamp = printed(
    "Stamp",
    Stamp,
    "A stamp, with its corrections. An unsure value is null.",
    without={"signature", "fingerprint"},
    taught=Taught | None,
    corrected=Annotated[list[str], Meta(description="The names of the values that an auditor gave.")],
)
_Page = printed(
    "Page",
    PageReport,
    "What is on a page, with its corrections. One that cannot be read has an `error`.",
    mrz=_Zone | None,
    other_zones=list[_Zone],  # type: ignore[valid-type]
    stamps=list[_Stamp],  # type: ignore[valid-type]
    id=int,
    booklet=int,
)
Case = printed(
    "Case",
    StoredCase,
    "One holder's pages, and what follows from them. `stampwise export` prints the same.",
    without={"home", "booklets", "decisions", "lessons"},
    pages=list[_Page],  # type: ignore[valid-type]
    exemptions=list[Exemption],
    decision=StoredDecision | None,
)

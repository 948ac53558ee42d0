"""A reason to look at a case."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

from ..report import NO_PAGE, Region
from ..screening.entries import Listing

Suspicion = Literal[
    "mrz-check-failed",
    "mrz-differs-from-print",
    "copied-stamp",
    "cloned-stamp",
    "differs-from-reference",
    "date-outside-validity",
    "overstay",
    "entry-refused",
    "visa-holder-differs",
    "number-shared-by-holders",
    "watchlist-match",
    "portrait-match",
    "portrait-differs",
]
Gap = Literal[
    "unreadable-file",
    "no-data-page",
    "ownership-unsure",
    "needs-reading",
    "photocopied-pages",
    "missing-entry",
    "missing-exit",
    "possible-overstay",
]
SUSPICIONS: frozenset[str] = frozenset(get_args(Suspicion))


@dataclass(frozen=True)
class Counterpart:
    """Evidence in another case. A finding quotes nothing else of that case, which may be erased."""

    case: int
    region: Region


@dataclass(frozen=True)
class Finding:
    code: Suspicion | Gap
    kind: Literal["suspicion", "gap"]
    message: str
    evidence: tuple[Region, ...]
    fingerprint: str
    """Unique in its case, and the same when other models read the same things on the same pages."""
    counterparts: tuple[Counterpart, ...] = ()
    listing: Listing | None = None
    """The watchlist's entry that it is about."""

    @classmethod
    def of(cls, code: Suspicion | Gap, message: str, evidence: Iterable[Region], *, about: object) -> Self:
        """`about` tells it from others of its code: page ids or dates, and never a box, which models move."""
        fingerprint = hashlib.sha256(f"{code} {about}".encode()).hexdigest()[:16]
        kind: Literal["suspicion", "gap"] = "suspicion" if code in SUSPICIONS else "gap"
        regions = dict.fromkeys(region for region in evidence if region != NO_PAGE)
        return cls(code, kind, message, tuple(regions), fingerprint)

    def against(self, *counterparts: Counterpart) -> Self:
        return replace(self, counterparts=counterparts)

    @property
    def is_suspicion(self) -> bool:
        return self.kind == "suspicion"

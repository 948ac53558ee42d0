"""The tables. Importing this package registers all of them in `Base.metadata`."""

from .access import ApiToken, Erasure, Invitation, SiteValue, TrailEvent, User
from .base import Base
from .intake import Batch, Bundle, File, Page, PageState, Placement, Reading, Source, Stage, Tombstone
from .references import Design, FaceTemplate, Impression, Watchlist, WatchlistEntry
from .review import Booklet, BookletPage, Case, Correction, Decision, Finding, SearchKeys, Trip
from .screening import Link

__all__ = [
    "ApiToken", "Base", "Batch", "Booklet", "BookletPage", "Bundle", "Case", "Correction", "Decision", "Design",
    "Erasure", "FaceTemplate", "File", "Finding", "Impression", "Invitation", "Link", "Page", "PageState", "Placement",
    "Reading", "SearchKeys", "SiteValue", "Source", "Stage", "Tombstone", "TrailEvent", "Trip", "User", "Watchlist",
    "WatchlistEntry",
]  # fmt: skip

"""The tables. Importing this package registers all of them in `Base.metadata`."""

from .access import ApiToken, Erasure, Invitation, SiteValue, TrailEvent, User
from .base import Base
from .forgery import Clone, Fingerprint, Reference, ReferenceCheck
from .intake import Batch, Bundle, File, Page, PageState, Placement, Reading, Source, Stage, Tombstone
from .overview import BacklogSample
from .references import Design, Impression
from .review import Booklet, BookletPage, Case, Correction, Decision, Finding, SearchKeys, Trip
from .screening import Document, FaceMatch, FaceTemplate, Link, TemplateState, Watchlist, WatchlistEntry

__all__ = [
    "ApiToken", "BacklogSample", "Base", "Batch", "Booklet", "BookletPage", "Bundle", "Case", "Clone", "Correction",
    "Decision", "Design", "Document", "Erasure", "FaceMatch", "FaceTemplate", "File", "Finding", "Fingerprint",
    "Impression", "Invitation", "Link", "Page", "PageState", "Placement", "Reading", "Reference", "ReferenceCheck",
    "SearchKeys", "SiteValue", "Source", "Stage", "TemplateState", "Tombstone", "TrailEvent", "Trip", "User",
    "Watchlist", "WatchlistEntry",
]  # fmt: skip

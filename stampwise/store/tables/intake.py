"""What was sent, and what the chain read on it.

A page is content: it is stored and read once, however often it is sent. A placement says where it lay in a bundle.
"""

import datetime
from enum import IntEnum, StrEnum

from sqlalchemy import ForeignKey, Index, UniqueConstraint, case, text
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Counter, Flag, Id, Json, Now


class PageState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Stage(IntEnum):
    PREPROCESS = 0
    SEGMENT = 1
    CLASSIFY_STAMPS = 2
    VERIFY_AUTHENTICITY = 3
    READ_MRZ = 4


class Batch(Base):
    """One command or upload."""

    __tablename__ = "batches"
    __table_args__ = (Index("batches_open_idx", "id", postgresql_where=text("closed_at IS NULL")),)

    id: Mapped[Id]
    name: Mapped[str]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Now]
    closed_at: Mapped[datetime.datetime | None]
    """Null while files are still being stored."""


class Bundle(Base):
    """A run of pages in the order in which they were scanned."""

    __tablename__ = "bundles"
    __table_args__ = (Index("bundles_due_idx", text("priority DESC"), "id", postgresql_where=text("due")),)

    id: Mapped[Id]
    batch_id: Mapped[int] = mapped_column(ForeignKey("batches.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    origin: Mapped[str]
    """The folder or upload within which one holder's booklets make one case."""
    priority: Mapped[Counter]
    closed: Mapped[Flag]
    page_count: Mapped[Counter]
    known_count: Mapped[Counter]
    """How many of its pages were already stored."""
    read_count: Mapped[Counter]
    """The pages before this position have all finished."""
    grouped_count: Mapped[Counter]
    """The pages before this position all have their booklet."""
    due: Mapped[Flag]
    """Something has changed that may complete a booklet."""
    pending_case_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id", ondelete="SET NULL"), index=True)
    """The case that stands for the pages not yet grouped. The next booklet takes it."""


class File(Base):
    """An original, kept unchanged in the blob folder."""

    __tablename__ = "files"

    digest: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int | None]
    """Null for a file whose content could not be had. It has no blob, and its digest is that of its name."""
    created_at: Mapped[Now]


class Page(Base):
    """A page and its place in the queue. A file that cannot be opened counts as one failed page."""

    __tablename__ = "pages"
    __table_args__ = (
        UniqueConstraint("digest", "number"),
        Index("pages_queued_idx", text("priority DESC"), "id", postgresql_where=text("state = 'queued'")),
        # The lease is in no index, so that renewing it at each stage rewrites none.
        Index("pages_running_idx", "id", postgresql_where=text("state = 'running'")),
        Index("pages_failed_idx", "id", postgresql_where=text("state = 'failed'")),
        Index("pages_fresh_idx", "id", postgresql_where=text("fresh")),
        Index("pages_finished_at_idx", "finished_at", postgresql_where=text("finished_at IS NOT NULL")),
    )

    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(ForeignKey("files.digest", ondelete="CASCADE"))
    number: Mapped[int]
    """Within its file, from 1."""
    state: Mapped[str]
    priority: Mapped[Counter]
    stage: Mapped[Counter]
    """The `Stage` that comes next."""
    attempt: Mapped[Counter]
    """Raised at every admission. A task that carries another number is stale."""
    starts: Mapped[Counter]
    """How often the stage has begun without ending."""
    started: Mapped[Flag]
    """A worker is in the stage now."""
    lease_until: Mapped[datetime.datetime | None]
    error: Mapped[str | None]
    finished_at: Mapped[datetime.datetime | None]
    fresh: Mapped[Flag]
    """Finished, and its bundles have not been told."""


REPORTED_NUMBER = case((Page.attempt > 0, Page.number))
"""For a finished page: its number, or null if it stands for a file that was refused at intake."""


class Placement(Base):
    __tablename__ = "placements"
    __table_args__ = (Index("placements_ungrouped_idx", "page_id", postgresql_where=text("booklet_id IS NULL")),)

    bundle_id: Mapped[int] = mapped_column(ForeignKey("bundles.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    file_name: Mapped[str]
    booklet_id: Mapped[int | None] = mapped_column(ForeignKey("booklets.id", ondelete="CASCADE"), index=True)


class Source(Base):
    """A file as it lay on the sender's disk, and where it was last placed. The row outlives an erasure."""

    __tablename__ = "sources"

    mark: Mapped[str] = mapped_column(primary_key=True)
    """A digest of its path, size and times."""
    pages: Mapped[int | None]
    """Zero if it could not be read, and null for a ZIP."""
    bundle_id: Mapped[int | None]
    position: Mapped[int | None]


class Reading(Base):
    """What one stage saw on a page."""

    __tablename__ = "readings"

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True)
    stage: Mapped[int] = mapped_column(primary_key=True)
    value: Mapped[Json | None]
    models: Mapped[Json]
    """The version of each model, by name."""


class Tombstone(Base):
    """An erased file, which a watched folder must not bring back."""

    __tablename__ = "tombstones"

    digest: Mapped[str] = mapped_column(primary_key=True)
    erasure_id: Mapped[int] = mapped_column(ForeignKey("erasures.id"), index=True)

"""Keeping what is broken in one case from failing, or clearing, the cases that are compared with it."""

import errno
import logging
from collections.abc import Collection
from contextlib import suppress

from sqlalchemy import delete, exists, select, union
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from ..findings.finding import Counterpart
from ..geometry import Image
from ..logs import without_message
from ..report import Region
from .database import is_outage
from .scans import Scans
from .tables import Booklet, BookletPage, Clone, Document, Finding, Fingerprint, Page

logger = logging.getLogger(__name__)


class ScansOfCase(Scans):
    """Another case's scan that cannot be read is noted, and raises nothing."""

    def __init__(self, session: Session, case_id: int, own_pages: Collection[int]) -> None:
        super().__init__(session)
        self._case_id, self._own_pages = case_id, own_pages
        self._lost: set[int] = set()

    def retry_lost(self) -> None:
        """A stamp is looked up only while it has no row, so the rows go once a lost scan is back. Known clones stay."""
        is_gap = (Finding.case_id == self._case_id) & (Finding.code == "needs-reading")
        gaps = self._session.scalars(select(Finding.value).where(is_gap))
        pages = [other["region"]["page"] for gap in gaps for other in gap["counterparts"]]
        if [page for page in pages if self.image(page) is not None]:
            has_clone = exists().where(Clone.fingerprint_id == Fingerprint.id)
            unfinished = delete(Fingerprint).where(Fingerprint.case_id == self._case_id, ~has_clone)
            self._session.connection().execute(unfinished)

    def lost_counterparts(self) -> list[Counterpart]:
        if not self._lost:
            return []
        query = select(Booklet.case_id, BookletPage.page_id).join(Booklet, Booklet.id == BookletPage.booklet_id)
        query = query.where(BookletPage.page_id.in_(self._lost)).distinct()
        return [Counterpart(case_id, Region(page)) for case_id, page in sorted(self._session.execute(query))]

    def _decode(self, page_id: int) -> Image | None:
        if page_id in self._own_pages:
            return super()._decode(page_id)
        try:
            if (image := super()._decode(page_id)) is not None:
                return image
        except Exception as error:
            if isinstance(error, SQLAlchemyError) or is_machine_fault(self._session, error, self._case_id):
                raise
            logger.error("Page %d could not be compared: %s", page_id, without_message(error), extra={"page": page_id})
        self._lost.add(page_id)
        return None


def is_machine_fault(session: Session, error: Exception, healthy_case: int) -> bool:
    """Whether an error that was met in another case is that of a server or the disk, and not that case's own."""
    if isinstance(error, OSError):
        lost_or_full = isinstance(error, ConnectionError | TimeoutError) or error.errno in (errno.ENOSPC, errno.EDQUOT)
        return lost_or_full or not _has_readable_scan(session, healthy_case)
    return isinstance(error, MemoryError | ImportError) or is_outage(error)


def _has_readable_scan(session: Session, case_id: int) -> bool:
    """Cases meet through their stamps and their documents, so one of those pages tells whether the storage works."""
    pages = (select(row.page_id).where(row.case_id == case_id) for row in (Fingerprint, Document))
    for digest in session.scalars(select(Page.digest).where(Page.id.in_(union(*pages)))).all():
        with suppress(FileNotFoundError), session.info["blobs"].open(digest) as stream:
            return bool(stream.read(1))
    return False

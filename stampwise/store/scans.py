"""The pixels and scales of stored pages, for the few comparisons that need more than readings."""

from collections.abc import Iterable
from functools import cache, lru_cache

from sqlalchemy.orm import Session

from ..authenticity.resolution import fills_a_flatbed, zone_confirms
from ..findings import Booklet
from ..geometry import Image
from ..pages import UnreadableError
from ..pages.resolution import stated_dpi
from ..report import PageReport
from .blobs import Blobs
from .originals import check_blobs_are_there
from .tables import Page

PAGES_KEPT = 3


class Scans:
    """For one transaction. Storage that is out of reach raises `OSError`, so that the work is tried again."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._blobs: Blobs = session.info["blobs"]
        self.image = lru_cache(PAGES_KEPT)(self._decode)
        self._stated = cache(self._read_dpi)

    def dpi(self, page_id: int, booklets: Iterable[Booklet]) -> float | None:
        """What the page's file states, if its booklet's MRZ confirms it, or without one the size of the image."""
        booklet = next(each for each in booklets if page_id in each.pages)
        if not (dpi := self._stated(page_id, _longest_side(report := booklet.pages[page_id]))):
            return None
        if booklet.zone is None:
            return dpi if fills_a_flatbed(dpi, report.width or 0, report.height or 0) else None
        data_page = booklet.data_page.page
        zone_dpi = self._stated(data_page, _longest_side(booklet.pages[data_page]))
        return dpi if zone_confirms(dpi, booklet.zone, zone_dpi) else None

    def _decode(self, page_id: int) -> Image | None:
        """None if the page or its file is gone."""
        if (page := self._session.get(Page, page_id)) is None:
            return None
        try:
            return self._blobs.decode(page.digest, page.number)
        except FileNotFoundError:
            check_blobs_are_there(self._session, page.digest)
            return None
        except UnreadableError:
            return None

    def _read_dpi(self, page_id: int, longest_side: int) -> float | None:
        page = self._session.get_one(Page, page_id)
        try:
            with self._blobs.open(page.digest) as stream:
                return stated_dpi(stream, page.number, longest_side)
        except (UnreadableError, FileNotFoundError):
            return None


def _longest_side(report: PageReport) -> int:
    return max(report.width or 0, report.height or 0)

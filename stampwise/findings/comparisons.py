"""What a case's documents and stamps were found to have in common with the rest of the archive."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..authenticity.outcomes import Check, Twin
from ..report import PageReport
from ..screening.entries import Listing
from ..screening.holders import Document
from .finding import Counterpart


@dataclass(frozen=True)
class Comparisons:
    same_number: Sequence[Document] = ()
    """In other cases."""
    listings: Sequence[Listing] = ()
    """The entries that may match. The rules decide."""
    alike: Sequence[tuple[Document, Document | Listing]] = ()
    """One of the case's portraits, and one that shows the same face."""
    unlike: Sequence[tuple[Document, Document]] = ()
    """One of the case's portraits, and one of the same holder that shows another face."""
    uncompared: Sequence[Document] = ()
    """Those whose portraits were to be compared, and could not be."""
    twins: Sequence[Twin] = ()
    lost_suspects: Sequence[Counterpart] = ()
    """Other cases' pages with a stamp that resembles one of this case's, whose scans could not be read."""
    checks: Sequence[Check] = ()
    """Of its stamps against references."""


def documents_on(pages: Iterable[tuple[int, PageReport]]) -> list[Document]:
    """Each zone that was read. A page's portrait belongs to its data page; a visa's is not compared."""
    return [
        Document(
            page, zone, report.portrait.box if report.portrait and zone is report.mrz and not zone.is_visa else None
        )
        for page, report in dict(pages).items()
        for zone in report.zones
        if zone.lines
    ]

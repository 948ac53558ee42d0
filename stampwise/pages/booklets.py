"""Which pages form a booklet, and which booklets have one holder."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..mrz import Zone


def is_data_page(zone: Zone | None) -> bool:
    """Any zone but a visa's marks a data page, even one that cannot be read."""
    return zone is not None and not zone.is_visa


def split_booklets(zones: Sequence[Zone | None], *, complete: bool = True) -> list[range]:
    """The positions of each booklet's pages in a bundle, given each page's zone.

    While a bundle is still being read, pass the unbroken run of finished pages that follows the last booklet
    returned, with `complete=False`. The run's last booklet is then held back, since more pages may belong to it.
    """
    starts = [0]
    previous = None
    for position, zone in enumerate(zones):
        if zone is not None and is_data_page(zone):
            if previous is not None and not _repeats(zone, previous):
                starts.append(position)
            previous = zone
    if complete and zones:
        starts.append(len(zones))
    return [range(start, stop) for start, stop in pairwise(starts)]


def data_zone(zones: Iterable[Zone | None]) -> Zone | None:
    """The best reading of a booklet's data page, which may have been scanned more than once."""
    candidates = [zone for zone in zones if zone is not None and is_data_page(zone)]
    return max(candidates, key=lambda zone: (zone.certain, zone.valid, bool(zone.lines)), default=None)


def holder_key(zones: Iterable[Zone | None]) -> str | None:
    """Booklets from one folder or upload make one case when their keys are equal. With None, one stands alone."""
    zone = data_zone(zones)
    if zone is None or zone.birth_date is None or not (zone.surname or zone.given_names):
        return None
    identity = (zone.surname, zone.given_names, zone.birth_date, zone.sex, zone.nationality)
    return hashlib.sha256("|".join(map(str, identity)).encode()).hexdigest()


def _repeats(zone: Zone, previous: Zone) -> bool:
    if zone.certain and previous.certain:
        return zone.lines == previous.lines
    # Two scans of one page may be read differently where no check digit helps, as in the names.
    return bool(zone.document_number) and all(
        getattr(zone, field) == getattr(previous, field) for field in ("document_number", "birth_date", "expiry_date")
    )

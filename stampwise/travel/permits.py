"""The right to stay beyond the limit, as a case's documents or an auditor give it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from ..mrz import Zone
from . import schengen

# A zone gives no first day, so these are the longest usual terms.
_VISA_TERM = timedelta(days=366)
_RESIDENCE_TERM = timedelta(days=5 * 366)
_SHORT_STAY_CODES = ("VA", "VB", "VC")


@dataclass(frozen=True)
class Exemption:
    """Days that an auditor knows not to count, both ends included. With no last day, it goes on."""

    first: date
    last: date | None
    reason: str


@dataclass(frozen=True)
class Exemptions:
    periods: tuple[tuple[date, date], ...] = ()
    """Days in these, both ends included, do not count."""
    maybe_from: date | None = None
    """From this day on the holder may have had a residence permit, a card that is seldom scanned."""

    def cover(self, day: date, through: date | None = None) -> bool:
        return any(first <= day and (through or day) <= last for first, last in self.periods)


def exemptions(zones: Iterable[Zone], entered: Iterable[Exemption]) -> Exemptions:
    periods = [(exemption.first, exemption.last or date.max) for exemption in entered]
    maybe_from = []
    for zone in zones:
        if not zone.is_visa and (free := schengen.free_movement(nationality_of(zone))):
            periods.append(free)
        if not _may_grant_long_stay(zone):
            continue
        expiry = zone.expiry_date
        if not (zone.valid and isinstance(expiry, date)):
            maybe_from.append(date.min)
            continue
        if not schengen.is_member(zone.issuer or "", expiry):
            continue
        first = expiry - (_VISA_TERM if zone.is_visa else _RESIDENCE_TERM)
        maybe_from.append(first if zone.is_visa else date.min)
        if not zone.is_visa or zone.document_code == "VD":
            periods.append((first, expiry))
    return Exemptions(tuple(periods), min(maybe_from, default=None))


def nationality_of(zone: Zone) -> str | None:
    """The old French card names none, as only French nationals held it."""
    return zone.issuer if zone.format == "FRA-ID" else zone.nationality


def _may_grant_long_stay(zone: Zone) -> bool:
    if zone.issuer not in schengen.MEMBER_SINCE:
        return False
    if zone.is_visa:  # No check digit guards the letter that tells a long stay from a short one.
        return not (zone.certain and zone.document_code in _SHORT_STAY_CODES)
    # A member gives cards and travel documents to foreigners only if they live there.
    return nationality_of(zone) != zone.issuer

"""A case as the rules see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

from ..mrz import Zone
from ..pages.booklets import data_zone
from ..report import PageReport, Region
from ..screening.holders import Document, differences
from ..travel import Crossing, Exemption, Trip, crossings_on, home_area, trips_of, unplaced
from ..travel.permits import Exemptions, exemptions, nationality_of
from .comparisons import Comparisons, documents_on

# Passports last ten years at most, and a few states add the months left on the one before.
_LONGEST_VALIDITY = timedelta(days=11 * 365)


@dataclass(frozen=True)
class Booklet:
    pages: Mapping[int, PageReport]
    """In their order, by the ids that evidence is to give them."""
    shares_bundle: bool = False
    """It was cut from a bundle of several, where a missed data page would put a stranger's pages in it."""
    cut_short: bool = False
    """It ends where an unreadable MRZ begins the next, though that may have been one of its own visas."""

    @cached_property
    def zone(self) -> Zone | None:
        return data_zone(report.mrz for report in self.pages.values())

    @property
    def data_page(self) -> Region:
        """The zone; without one, the first page."""
        for page, report in self.pages.items():
            if self.zone and report.mrz is self.zone:
                return Region(page, self.zone.box)
        return Region(next(iter(self.pages)))

    @property
    def validity(self) -> tuple[date, date] | None:
        """The widest span in which a passport can have been in use, if its zone can be trusted for that."""
        zone = self.zone
        if not (zone and zone.valid and zone.format == "TD3" and isinstance(zone.expiry_date, date)):
            return None
        born = zone.birth_date if isinstance(zone.birth_date, date) else date.min
        return max(born, zone.expiry_date - _LONGEST_VALIDITY), zone.expiry_date


@dataclass(frozen=True)
class Case:
    booklets: Sequence[Booklet]
    home: str | None
    entered_exemptions: Sequence[Exemption]
    proved_crossings: Sequence[Crossing] = field(default=(), kw_only=True)
    """Those that have no stamp, and that an auditor entered."""
    comparisons: Comparisons = field(default_factory=Comparisons, kw_only=True)

    @property
    def home_area(self) -> str:
        return home_area(self.home)

    @cached_property
    def pages(self) -> dict[int, PageReport]:
        return {page: report for booklet in self.booklets for page, report in booklet.pages.items()}

    @cached_property
    def documents(self) -> list[Document]:
        return documents_on(self.pages.items())

    @cached_property
    def crossings(self) -> list[Crossing]:
        return [*crossings_on(self.pages, self.home), *self.proved_crossings]

    @cached_property
    def unplaced_crossings(self) -> list[Crossing]:
        return unplaced(self.crossings)

    @cached_property
    def nationalities(self) -> set[str | None]:
        return {nationality_of(booklet.zone) for booklet in self.booklets if booklet.zone}

    @cached_property
    def trips(self) -> list[Trip]:
        return trips_of(self.crossings)

    @cached_property
    def home_trips(self) -> list[Trip]:
        return [trip for trip in self.trips if trip.area == self.home_area]

    @cached_property
    def exemptions(self) -> Exemptions:
        zones = [
            zone
            for report in self.pages.values()
            for zone in report.zones
            if not differences(report.zones[0], zone)  # a companion's card may have lain on the same glass
        ]
        # What visas and nationalities allow is known only for the Schengen area.
        return exemptions(() if self.home else zones, self.entered_exemptions)

    def outside_validity(self, booklet: Booklet) -> dict[date, list[Crossing]]:
        """The booklet's crossings that are dated before it can have been issued or after it expired, by date."""
        found: dict[date, list[Crossing]] = {}
        if validity := booklet.validity:
            for crossing in self.crossings:
                day = crossing.date
                if day and crossing.region.page in booklet.pages and not validity[0] <= day <= validity[1]:
                    found.setdefault(day, []).append(crossing)
        return found

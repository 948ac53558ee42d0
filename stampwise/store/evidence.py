"""One stamp of a case with all that was found about it, and its pictures."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..authenticity import illustrations
from ..authenticity.alignment import View
from ..authenticity.clones import Overlay
from ..authenticity.outcomes import Check, Comparison, Twin, deciding
from ..authenticity.parts import Part, parts_of
from ..authenticity.references import Reference, fit
from ..findings import Booklet
from ..geometry import Image
from ..readings import Stamp
from ..report import Region
from . import tables
from .cases import load_booklets
from .clones import Indexed, load_indexed, load_twins
from .impressions import load_lessons
from .references import load_checks, read_like, reference_of
from .scans import Scans
from .tables import Fingerprint

STAMPS_TRIED = 12


class MissingError(LookupError):
    """Its message is for an auditor."""


@dataclass(frozen=True)
class Exhibit:
    """For as long as its session lasts. What needs the scan raises `MissingError` if that is gone."""

    session: Session
    case_id: int
    region: Region
    stamp: Stamp
    booklets: list[Booklet]

    @classmethod
    def of(cls, session: Session, case_id: int, region: Region) -> Self:
        """Raises `MissingError` if the case has no stamp there."""
        booklets = _booklets(session, case_id)
        stamps = (stamp for each in booklets if region.page in each.pages for stamp in each.pages[region.page].stamps)
        if stamp := next((stamp for stamp in stamps if stamp.box == region.box), None):
            return cls(session, case_id, region, stamp, booklets)
        raise MissingError("This case has no stamp there.")

    @cached_property
    def twins(self) -> list[Twin]:
        twins = load_twins(self.session, self.case_id)
        return [twin for twin in twins if twin.region == self.region and twin.agreement.apart]

    @cached_property
    def check(self) -> Check | None:
        """Against the reference that decides."""
        checks = [check for check in load_checks(self.session, self.case_id) if check.region == self.region]
        return deciding(checks) if checks else None

    @cached_property
    def dpi(self) -> float | None:
        return self._scans.dpi(self.region.page, self.booklets)

    @cached_property
    def parts(self) -> list[Part]:
        return parts_of(self.page, self.stamp)

    @property
    def page(self) -> Image:
        return self._image(self.region.page)

    def differences(self) -> Image:
        if not self.check:
            raise MissingError("No reference applies to this stamp.")
        reference = reference_of(self.session.get_one(tables.Reference, self.check.reference))
        return illustrations.differences(reference, fit(reference, self.page, self.stamp, self.dpi))

    def beside_twin(self, number: int) -> Image:
        """Counted from 0."""
        if number < len(self.twins):
            twin = self.twins[number]
            there = (Fingerprint.page_id == twin.other.page) & (Fingerprint.box == list(twin.other.box or ()))
            other = View.of(self._image(twin.other.page), load_indexed(self.session, there)[0].stamp)
            if overlay := Overlay.of(View.of(self.page, self.stamp), other):
                return illustrations.twins(overlay)
        raise MissingError("This stamp has no such clone.")

    def as_reference(self, varying: set[int]) -> Reference:
        """`varying` are places in `parts`."""
        outlines = [part.outline for place, part in enumerate(self.parts) if place in varying]
        return Reference.of(self.page, self.stamp, outlines, self.dpi)

    def trial(self, reference: Reference) -> list[tuple[Indexed, Comparison]]:
        """How the newest other stamps that it may apply to would fare against a reference made from this one."""
        newest = select(Fingerprint.id).where(read_like(self.stamp)).order_by(Fingerprint.case_id.desc())
        results = []
        for each in load_indexed(self.session, Fingerprint.id.in_(newest.limit(STAMPS_TRIED))):
            booklets = _booklets(self.session, each.case_id)
            in_case = any(each.page_id in booklet.pages for booklet in booklets)
            if each.region != self.region and in_case and (page := self._scans.image(each.page_id)) is not None:
                results.append(
                    (each, fit(reference, page, each.stamp, self._scans.dpi(each.page_id, booklets)).comparison)
                )
        return results

    @cached_property
    def _scans(self) -> Scans:
        return Scans(self.session)

    def _image(self, page_id: int) -> Image:
        if (image := self._scans.image(page_id)) is None:
            raise MissingError("The scan's file cannot be read.")
        return image


def _booklets(session: Session, case_id: int) -> list[Booklet]:
    lessons = load_lessons(session, [case_id])[case_id]
    return [booklet.taught(lessons).for_rules() for booklet in load_booklets(session, [case_id])[case_id]]

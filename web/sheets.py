"""A case's scans as its page shows them: what is outlined on each, and which findings point at it."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from stampwise.corrections import found_at
from stampwise.findings import Finding
from stampwise.geometry import Box, Frame
from stampwise.mrz import Zone
from stampwise.readings import Stamp
from stampwise.report import PageReport, Region
from stampwise.stamps.designs import Lesson
from stampwise.store.cases import StoredCase, StoredPage
from stampwise.store.images import shown_frame
from stampwise.store.impressions import Lessons

Tone = Literal["suspicion", "gap", "info"]


@dataclass(frozen=True)
class Mark:
    """A region of a scan, or the whole of one."""

    region: Region
    kind: Literal["scan", "mrz", "portrait", "stamp", "detail"]
    """A detail is any other place that a finding points at."""
    findings: list[Finding]
    stamp: Stamp | None = None
    number: int | None = None
    """A stamp's, on its scan."""
    teachable: bool = False
    lesson: Lesson | None = None
    zone: Zone | None = None
    corrected: bool = False
    as_read: Stamp | None = None
    """Of a stamp that was corrected. One that was drawn has none."""
    confirmed: bool = False
    """An auditor said whether it is ink or a copy."""

    @property
    def anchor(self) -> str:
        return anchor_of(self.region)

    @property
    def frame(self) -> Frame | None:
        """What a picture of it shows, turned upright."""
        if self.stamp:
            return shown_frame(self.stamp)
        if not (box := self.region.box):
            return None
        frame = (self.zone and self.zone.frame) or Frame(*box.centre, box.width, box.height, 0)
        margin = min(frame.width, frame.height) * 0.15
        return frame._replace(width=frame.width + margin, height=frame.height + margin)

    @property
    def tone(self) -> Tone:
        return self.findings[0].kind if self.findings else "info"


@dataclass(frozen=True)
class Sheet:
    number: int
    """Within the case, from 1."""
    booklet_id: int
    report: PageReport
    whole: Mark
    marks: list[Mark]

    @property
    def page_id(self) -> int:
        return self.whole.region.page

    @property
    def has_evidence(self) -> bool:
        return any(mark.findings for mark in (self.whole, *self.marks))

    def mark_near(self, box: Box) -> Mark:
        """What a correction with this box is about."""
        found = found_at(box, self.report.stamps) or found_at(box, self.report.zones)
        return self.mark_at(Region(self.page_id, found.box)) if found else self.whole

    def mark_at(self, region: Region) -> Mark:
        """The whole scan stands in for a region that nothing on it has."""
        return next((mark for mark in self.marks if mark.region == region), self.whole)


def anchor_of(region: Region) -> str:
    """The id of the element that shows it on the case page."""
    return "-".join(map(str, ("page", region.page, *(region.box or ()))))


def sheets_of(case: StoredCase) -> dict[int, Sheet]:
    """By page id, in the case's order. Identical pages are shown once."""
    cited: dict[Region, list[Finding]] = defaultdict(list)
    for finding in case.findings:
        for region in finding.evidence:
            cited[region].append(finding)
    sheets: dict[int, Sheet] = {}
    for booklet in case.booklets:
        for page in booklet.pages:
            if page.id not in sheets:
                whole = Mark(Region(page.id), "scan", cited[Region(page.id)])
                marks = list(_marks(page, cited, case.lessons))
                found = {whole.region, *(mark.region for mark in marks)}
                others = (region for region in cited if region.page == page.id and region not in found)
                marks += [Mark(region, "detail", cited[region]) for region in others]
                sheets[page.id] = Sheet(len(sheets) + 1, booklet.id, page.report, whole, marks)
    return sheets


def portrait_of(case: StoredCase, sheets: dict[int, Sheet]) -> Region | None:
    """Only from the holder's own data page: one elsewhere may be a visa's, or another person's."""
    if case.holder and (sheet := sheets.get(case.holder.data_page.page)) and sheet.report.portrait:
        return Region(sheet.page_id, sheet.report.portrait.box)
    return None


def _marks(page: StoredPage, cited: dict[Region, list[Finding]], lessons: Lessons) -> Iterator[Mark]:
    for zone in page.report.zones:
        region = Region(page.id, zone.box)
        yield Mark(region, "mrz", cited[region], zone=zone, corrected=zone not in page.as_read.zones)
    if portrait := page.report.portrait:
        region = Region(page.id, portrait.box)
        yield Mark(region, "portrait", cited[region])
    by_date = sorted(page.report.stamps, key=lambda stamp: (stamp.date or datetime.date.max, stamp.box.top))
    for number, stamp in enumerate(by_date, 1):
        region = Region(page.id, stamp.box)
        given = page.given.get(stamp.box, {})
        yield Mark(
            region,
            "stamp",
            cited[region],
            stamp,
            number,
            teachable=region in lessons,
            lesson=lessons.get(region),
            corrected=bool(given),
            as_read=next((each for each in page.as_read.stamps if each.box == stamp.box), None) if given else None,
            confirmed="authenticity" in given,
        )

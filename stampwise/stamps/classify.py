"""Decides which candidates are stamps, and has each read."""

import math
from dataclasses import replace

from ..geometry import Box, Frame, Image
from ..networks import Floats
from ..readings import Stamp, StampRegion
from .anatomy import LIKELIER_THAN_NOT, Anatomy, examine, look
from .border import read_border_stamp
from .company import dated
from .date_votes import DateReading
from .dates import CLEAR, DateLine
from .extent import extent
from .signatures import sign
from .words import Words

_LEAST_SCORE = 0.47
_PERHAPS_A_STICKER = 0.2
_SURELY_OFFICE = 0.8
_SAME_STAMP = 0.6


def _upright(image: Image, anatomy: Anatomy) -> tuple[Anatomy, Words, DateLine]:
    """Where the stamp network has it upside down, its date or its words read better the other way."""
    line = DateLine(image, anatomy.date_line, "coded" if anatomy.schengen_layout > LIKELIER_THAN_NOT else "dmy")
    # The Schengen layout has no words beside its date.
    done = line.style == "coded" and line.confidence > CLEAR
    words = Words(image, [each for each in anatomy.lines if not (done and each.lies_along(line.frame))])
    if line.confidence > 0.5:
        return anatomy, words, line
    flipped = DateLine(image, line.frame.flipped(), line.style)
    if flipped.confidence < 0.5 and not words.read_better_reversed():
        return anatomy, words, line
    turned = look(image, anatomy.view._replace(angle=flipped.frame.angle))
    if math.cos(turned.upright - flipped.frame.angle) > 0:
        flipped = DateLine(image, turned.date_line, line.style)
    return turned, Words(image, turned.lines), flipped


def _read(image: Image, anatomy: Anatomy, box: Box, outline: Floats) -> tuple[Stamp, DateReading | None]:
    stamp, reading, bordered = Stamp(box, "other", "foreign"), None, not anatomy.is_office
    if anatomy.family["office"] < _SURELY_OFFICE:
        anatomy, words, date_line = _upright(image, anatomy)
        stamp, reading = read_border_stamp(image, box, anatomy, words, date_line)
    stamp = replace(
        stamp,
        sticker=anatomy.family["sticker"] > _PERHAPS_A_STICKER,
        frame=Frame.around(outline, anatomy.upright),
        signature=sign(image, outline, anatomy.gist, bordered=bordered) if stamp.category == "foreign" else None,
    )
    return stamp, reading


def _is_same(box: Box, other: Box) -> bool:
    """Or one is a small part of the other, seen from too close."""
    smaller, larger = sorted((box.area, other.area))
    return box.overlap(other) > _SAME_STAMP or (box.shared_area(other) > 0.85 * smaller and smaller < 0.5 * larger)


def classify(image: Image, regions: tuple[StampRegion, ...]) -> list[Stamp]:
    """Leaves out the candidates that a closer look shows to be no stamp, or one that was found already."""
    looks = [(region, examine(image, region.box, region.angle)) for region in regions]
    scored = [(region.score * math.sqrt(1 - anatomy.family["nothing"]), region, anatomy) for region, anatomy in looks]
    stamps: list[tuple[Stamp, DateReading | None]] = []
    for score, region, anatomy in sorted(scored, key=lambda entry: -entry[0]):
        if score < _LEAST_SCORE:
            break
        box, outline = extent(image, region.box, anatomy)
        if box.area and not any(_is_same(box, surer.box) for surer, _ in stamps):
            stamps.append(_read(image, anatomy, box, outline))
    return dated(stamps)

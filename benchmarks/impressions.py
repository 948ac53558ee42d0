"""Single stamps on their pages, true and forged, for the benchmarks of clones and references."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from stampwise import stages
from stampwise.authenticity.printers import scan
from stampwise.geometry import Box, Frame, Image
from stampwise.readings import Stamp
from stampwise.stamps.anatomy import examine
from stampwise.stamps.extent import extent
from stampwise.stamps.ink import density_of
from training.labelled import labelled_pages
from training.synth.chance import Array, arrays, chance, gauss, pick, uniform, whole
from training.synth.die import PIXELS_PER_MM, Die
from training.synth.foreign import foreign_die
from training.synth.ink import dyed_layers, set_date
from training.synth.paper import security_print
from training.synth.plate import as_mask, resized
from training.synth.schengen import schengen_die
from training.synth.sheet import middle, moved, overprint, paste, placement
from training.synth.supplies import crowd
from training.synth.wear import jpeg

from .pairing import pair

_PAGE_MM = 88
_SPOTS_TRIED = 6
_DRAWN_DPI = 300
_MM = _DRAWN_DPI / 25.4


@dataclass(frozen=True)
class Sample:
    page: Image
    stamp: Stamp
    dpi: float | None


def any_die() -> Die:
    die = schengen_die() if chance(0.5) else foreign_die()
    return die if die.date_slot else any_die()


def inked(die: Die, date: Array | None = None) -> Array:
    """Given the mask of its `date`, the die's wheels stand exactly as they did before."""
    face, date = (
        resized(mask, *np.multiply(mask.shape[::-1], _MM / PIXELS_PER_MM))
        for mask in (die.mask, set_date(die)[0] if date is None else date)
    )
    return dyed_layers(die, face, date, uniform(0.2, 0.8))


def located(page: Image, outline: Array, angle: float) -> Stamp:
    """As the chain places a stamp that the page network has found roughly. Its words are not read."""
    shake = 0.02 * float(np.ptp(outline, axis=0).max())
    found = Box.around([(gauss(x, shake), gauss(y, shake)) for x, y in outline], page)
    anatomy = examine(page, found, gauss(angle, 0.05))
    box, outline = extent(page, found, anatomy)
    return Stamp(box, frame=Frame.around(outline, anatomy.upright))


def visa_page(stamp_size: float) -> Array:
    """New security print, on which other stamps may reach into the middle."""
    page = resized(security_print(uniform(0.55, 0.85)), 2 * _PAGE_MM * _MM, 2 * _PAGE_MM * _MM)
    page = page[: int(_PAGE_MM * _MM), : int(_PAGE_MM * _MM)].copy()
    crowd(page, stamp_size, whole(0, 2), (0.85, 1.3))
    return page


def stamped(die: Die, dyed: Array) -> Sample:
    """On a visa page at any angle, scanned at 200 or 300 dpi. The rubber gives a little under the hand."""
    page, angle, dpi = visa_page(max(dyed.shape)), uniform(0, math.tau), pick([200, 300])
    matrix = placement(middle(dyed), *middle(page), 1 if die.ring else 0.85, angle, 0.003)
    overprint(page, dyed, matrix)
    page = jpeg(scan(page, arrays(), fineness=_DRAWN_DPI / dpi), whole(70, 92))
    outline = moved(die.hull * _MM / PIXELS_PER_MM, matrix) * dpi / _DRAWN_DPI
    return Sample(page, located(page, outline, angle), dpi)


def pasted(sample: Sample, onto: Image) -> Sample:
    """Lifted from its scan with or without its paper, turned, laid on another page and compressed again."""
    stamp, page, angle = sample.stamp, onto.copy(), uniform(0, math.tau)
    assert stamp.frame
    frame = stamp.frame._replace(width=1.06 * stamp.frame.width, height=1.06 * stamp.frame.height)
    box, reach = Box.around(frame.corners, sample.page), math.hypot(frame.width, frame.height) / 2
    x, y = _free_spot(page, reach)
    matrix = placement((frame.x - box.left, frame.y - box.top), x, y, uniform(0.97, 1.03), angle)
    corners, cutting = np.subtract(frame.corners, box[:2]), sample.page[box.window]
    if chance(0.5):
        paste(page, cutting, matrix)
    else:
        within = cv2.fillConvexPoly(np.zeros_like(cutting), corners[[0, 1, 3, 2]].astype(np.int32), (1, 1, 1))
        overprint(page, as_mask((density_of(cutting) - 0.08) * 1.1) * within, matrix)
    page = jpeg(page, whole(60, 90))
    return Sample(page, located(page, moved(corners, matrix), frame.angle + angle), sample.dpi)


def _free_spot(page: Image, reach: float) -> list[float]:
    """The emptiest of a few."""

    def clutter(spot: list[float]) -> float:
        return float(page[Box.around(np.add(spot, [[-reach], [reach]]), page).window][::4, ::4].std())

    ranges = [(min(reach, side / 2), max(side - reach, side / 2)) for side in page.shape[1::-1]]
    return min(([uniform(*ends) for ends in ranges] for _ in range(_SPOTS_TRIED)), key=clutter)


def scanned_again(sample: Sample) -> Sample:
    """The same page, turned, a little out of perspective, at another resolution and perhaps in grey."""
    assert sample.stamp.frame
    angle, scale = gauss(whole(0, 3) * math.pi / 2, 0.05), uniform(0.7, 1)
    side = max(sample.page.shape)
    matrix = placement(middle(sample.page), side / 2, side / 2, 1, angle)
    matrix = matrix @ np.array([[1, 0, 0], [0, 1, 0], [gauss(0, 0.02 / side), gauss(0, 0.02 / side), 1]])
    page: Array = cv2.warpPerspective(sample.page, matrix, (side, side), flags=cv2.INTER_CUBIC, borderValue=(245,) * 3)
    if chance(0.2):
        page = cv2.cvtColor(cv2.cvtColor(page, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    page = jpeg(scan(page, arrays(), fineness=1 / scale), whole(60, 90))
    outline = moved(sample.stamp.frame.corners, matrix) * scale
    return Sample(page, located(page, outline, sample.stamp.frame.angle + angle), None)


def redrawn(sample: Sample, error: float) -> Sample:
    """As if copied by eye: each part strays from its place, by `error` of the stamp's length each way on average."""
    box, page = sample.stamp.box, sample.page.copy()
    assert sample.stamp.frame
    length = max(sample.stamp.frame[2:4])
    around = Box.around(np.add(box, np.array([-1, -1, 1, 1]) * 0.1 * length).reshape(2, 2), page)
    ys, xs = np.mgrid[around.window].astype(np.float32)
    knots = [2 + round(4 * side / length) for side in xs.shape]
    astray = cv2.resize(
        arrays().standard_normal((*knots, 2), np.float32), xs.shape[::-1], interpolation=cv2.INTER_CUBIC
    )
    astray *= error * length / astray.std()
    page[around.window] = cv2.remap(sample.page, xs + astray[..., 0], ys + astray[..., 1], cv2.INTER_CUBIC)
    return Sample(page, sample.stamp, sample.dpi)


def rescaled(sample: Sample, size: float) -> Sample:
    """The page is resampled, and is taken to have the resolution that it had."""
    assert sample.stamp.frame
    *lengths, angle = sample.stamp.frame
    box, frame = (
        Box(*(round(edge * size) for edge in sample.stamp.box)),
        Frame._make([*np.multiply(lengths, size), angle]),
    )
    page = cv2.resize(sample.page, None, fx=size, fy=size, interpolation=cv2.INTER_CUBIC)
    return Sample(np.asarray(page), Stamp(box, frame=frame), sample.dpi)


def real_designs(folders: Iterable[Path]) -> dict[str, list[Sample]]:
    """The stamps that are found on labelled pages, by their label's `design`."""
    found = defaultdict(list)
    for folder in folders:
        for design, sample in _found(folder):
            found[design].append(sample)
    return found


def _found(folder: Path) -> Iterator[tuple[str, Sample]]:
    for page in labelled_pages(folder):
        if any(label.get("design") for label in page.stamps):
            stamps = stages.classify_stamps(page.image, stages.segment(page.image))
            for index, match in pair(page.stamps, [stamp.box for stamp in stamps]).items():
                label = page.stamps[index]
                if label.get("design") and not label.get("difficult"):
                    yield label["design"], Sample(page.image, stamps[match], page.dpi)

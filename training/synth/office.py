"""Office pages and their stamps, invented and real."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from ..labelled import labelled_pages
from . import lettering
from .chance import Array, chance, digits, gauss, pick, uniform, weighted, whole
from .daters import date_line
from .die import MARGIN, Die
from .foreign import foreign_die
from .lettering import phrase, pictogram, strip
from .plate import Plate, as_mask, outline, rectangle, resized
from .sheet import BLACK, any_hue, blank, tint

PAGE_MM = (210, 297)
PIXELS_PER_MM = 4


@dataclass(frozen=True)
class OfficePage:
    image: Array
    hulls: tuple[Array, ...] = ()
    """Around each of its stamps."""
    inks: tuple[Array, ...] = ()
    """Its stamps' ink alone, for pressing on other pages."""

    @cached_property
    def _printed(self) -> Array:
        return np.argwhere(self.image[::4, ::4].min(2) < 170)[:, ::-1] * 4 / PIXELS_PER_MM

    def any_print(self) -> tuple[float, float]:
        """A place with print on it, in millimetres. The head and the foot hold most of what passes for a stamp."""
        spots = (self._printed[whole(0, len(self._printed) - 1)] for _ in range(pick([1, 3, 8])))
        x, y = max(spots, key=lambda spot: abs(spot[1] - PAGE_MM[1] / 2))
        return x, y


def _ink_of(crop: Array, mask: Array) -> Array:
    lightness = crop.min(2).astype(np.float32)
    darkness = (np.percentile(lightness, 90) - lightness).clip(0) * (cv2.dilate(mask, np.ones((3, 3))) > 127)
    return as_mask(darkness / max(1, float(np.percentile(darkness[mask > 127], 90))))


@cache
def real_pages(folder: Path) -> list[OfficePage]:
    pages = []
    for page in labelled_pages(folder):
        image, boxes = page.image, [stamp["box"] for stamp in page.stamps]
        inks, hulls = [], [rectangle(*box) for box in boxes]
        if page.mask:
            mask = np.asarray(cv2.imread(page.mask, cv2.IMREAD_GRAYSCALE))
            for index, (left, top, right, bottom) in enumerate(boxes):
                window = np.s_[top:bottom, left:right]
                if len(inked := np.argwhere(mask[window] > 127)) > 50:
                    inks.append(_ink_of(image[window], mask[window]))
                    hulls[index] = cv2.convexHull(inked[:, ::-1].astype(np.int32))[:, 0] + (left + 0.5, top + 0.5)
        scale = PAGE_MM[1] * PIXELS_PER_MM / max(image.shape)
        image = resized(image, image.shape[1] * scale, image.shape[0] * scale)
        pages.append(OfficePage(image, tuple(hull * scale for hull in hulls), tuple(inks)))
    return pages


def address_block() -> Array:
    """A few short lines, as letterheads and footers print them."""
    rows, font, leading = whole(1, 6), lettering.font(), uniform(1.5, 2.3)
    plate, centred = Plate(420, 20 * leading * rows + 20), chance(0.15)
    for row in range(rows):
        text = pick([phrase(whole(8, 24), title=True)] * 2 + [f"{lettering.word().title()}: {digits(whole(5, 11))}"])
        plate.write(strip(text, font), 210 if centred else 4, 10 + 20 * leading * (row + 0.5), 20, 410, centred=centred)
    return plate.mask


def letter() -> OfficePage:
    """Paragraphs and tables."""
    plate = Plate(*(side * PIXELS_PER_MM for side in PAGE_MM))
    font, left, y = lettering.font(), uniform(50, 130), uniform(40, 200)
    while y < plate.height - 60:
        size = uniform(6, 11) if chance(0.9) else uniform(11, 24)
        match weighted({"table": 8, "line": 72, "space": 20}):
            case "table":
                edges = sorted([left, plate.width - 70, *(uniform(left + 60, 700) for _ in range(whole(1, 3)))])
                for _ in range(whole(2, 7)):
                    for start, end in pairwise(edges):
                        plate.stroke(rectangle(start, y, end, y + 2.2 * size), 1, closed=True)
                        text = strip(pick([lettering.word().title(), digits(4)]), font)
                        plate.write(text, start + 4, y + 1.1 * size, size, max(2, end - start - 8), centred=False)
                    y += 2.2 * size
                y += 25
            case "line":
                text = strip(phrase(whole(8, 80), title=True), font)
                plate.write(text, left if chance(0.85) else 520, y, size, plate.width - 2 * left, centred=False)
                y += 2 * size
            case "space":
                y += uniform(25, 170)
    image = blank(plate.width, plate.height, any_hue(uniform(0, 0.05), uniform(0.88, 1)))
    tint(image, plate.mask, BLACK, uniform(0.7, 1))
    return OfficePage(image)


def _worded() -> Plate:
    rows, font = pick([1, 1, 1, 2, 2, 3, 4, 5]), lettering.font()
    lengths = pick([(4, 14), (8, 24)]) if rows == 1 else (10, 28)
    strips = [
        strip(phrase(whole(*lengths), title=chance(0.5)), font if chance(0.7) else None, pick([0, 0, 0, 3, 8]))
        if chance(0.85)
        else date_line(pick(["named", "numeric"])).strip
        for _ in range(rows)
    ]
    size = min(66, 280 * lettering.CAP_HEIGHT / max(text.shape[1] for text in strips) * uniform(1, 1.5))
    plate = Plate(316, size * 1.5 * rows + 30)
    for row, text in enumerate(strips):
        plate.write(text, 158, 15 + size * 1.5 * (row + 0.5), size, 280)
    if chance(0.4):
        plate.stroke(rectangle(MARGIN, MARGIN, 308, plate.height - MARGIN, pick([0, 0, 8])), uniform(2, 6), closed=True)
    return plate


def _ruled() -> Plate:
    rows, font, thickness = whole(2, 6), lettering.font(), uniform(1, 3.5)
    plate = Plate(316, uniform(80, 220))
    step = (plate.height - 2 * MARGIN) / rows
    for top in MARGIN + step * np.arange(rows):
        for right in (308, pick([308, 180])):
            plate.stroke(rectangle(MARGIN, top, right, top + step), thickness, closed=True)
        plate.write(
            strip(phrase(whole(4, 14), title=True), font), 14, top + step / 2, min(16, step / 2), 160, centred=False
        )
    return plate


def _pictorial() -> Plate:
    plate = Plate(uniform(130, 290), uniform(130, 280))
    x, side = plate.width / 2, min(plate.width, plate.height)
    for _ in range(whole(1, 3)):
        size = side * uniform(0.45, 0.9)
        drawing = cv2.morphologyEx(resized(pictogram(), size, size), cv2.MORPH_GRADIENT, np.ones((3, 3)))
        plate.fit(pick([drawing, pictogram()]), gauss(x, side / 10), gauss(plate.height / 2, side / 10), size, size)
    for y in (24, plate.height - 24):
        if chance(0.45):
            text = strip(phrase(9, title=chance(0.6)), lettering.font(pick(["script", None])))
            plate.write(text, x, y, uniform(16, 30), plate.width - 30)
    if chance(0.35):
        edge = outline(pick(["ellipse", "rounded"]), plate.width - 16, plate.height - 16)
        plate.stroke(edge + MARGIN, uniform(2, 6), closed=True)
    return plate


def office_die(pages: list[OfficePage]) -> Die:
    inks = [ink for page in pages for ink in page.inks]
    if inks and chance(0.2):
        ink = pick(inks)
        scale = 290 / max(ink.shape)
        mask = np.pad(resized(ink, ink.shape[1] * scale, ink.shape[0] * scale), MARGIN)
    elif chance(0.15):
        return foreign_die()
    else:
        mask = weighted({_worded: 62, _ruled: 13, _pictorial: 25})().mask
    return Die(mask, "office", black_share=0.33)

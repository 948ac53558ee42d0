"""Inked and reprinted stamps under a magnifier: on many papers, through many scanners."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from stampwise.authenticity.printers import FINENESS, enlarged, reprint, rescanned, scan
from stampwise.stamps.strokes import any_ink

from ..labelled import labelled_pages
from .chance import (
    Array,
    Stock,
    arrays,
    chance,
    digits,
    gauss,
    log_uniform,
    noise,
    pick,
    sample,
    uniform,
    weighted,
    whole,
)
from .die import PIXELS_PER_MM
from .ink import press
from .labels import FEE_STICKERS
from .paper import backdrop, mesh
from .plate import as_mask, resized
from .sheet import BLACK, absorb, any_hue, blank, middle, paste, placement, tint
from .supplies import border_die, crowd, hand_angle, scribble
from .wear import jpeg

_DIE_DPI = PIXELS_PER_MM * 25.4
_PAPER_DPI = 130
_LEAST_DPI = 200
_OWN_PAPER = 0.65


@dataclass(frozen=True)
class Specimen:
    image: Array
    origin: str
    """The real page or the synthetic impression that it was made from."""
    stamp_printed: bool
    paper_printed: bool = False
    """The paper's own colour is in dots too: a photocopy of the whole page, or screened artwork."""


@dataclass(frozen=True)
class Source:
    """An image of marks on white, and some places in it that have a mark."""

    image: Array
    dpi: float
    spots: Array
    name: str


def _impression() -> Source:
    zoom = uniform(1, 2.4)
    dyed = press(border_die(0.5), zoom=zoom).dyed
    spots = np.argwhere(dyed[::3, ::3].max(2) > 0.6 * dyed.max()) * 3
    return Source(255 - dyed, _DIE_DPI * zoom, spots, digits(12))


_IMPRESSIONS = Stock(_impression, 300)


def _colourful(image: Array) -> Array:
    return np.asarray(np.ptp(cv2.blur(image, (5, 5)), axis=2) > 35)


def _paper(width: int, height: int, dpi: float) -> Array:
    """Security print is often netted or finely lined itself, and must not pass for a copy."""
    paper = backdrop(width, height, dpi / _PAPER_DPI * uniform(0.35, 1.2), uniform(0, math.pi), renewal=0.002)
    for _ in range(pick([0, 0, 0, 1, 1, 2])):
        colour = any_hue(uniform(0, 0.9), uniform(0.15, 0.8))
        tint(paper, mesh(paper.shape, max(3, dpi / log_uniform(25, 160))), colour, log_uniform(0.06, 0.55))
    if chance(0.1):
        label = FEE_STICKERS.take(0.01).image
        spot = uniform(0, label.shape[1]), uniform(0, label.shape[0])
        paste(paper, label, placement(spot, *middle(paper), dpi / _DIE_DPI * uniform(0.6, 1)))
    tint(paper, as_mask(0.3 + 0.3 * noise(paper.shape, pick([3, 5, 8]))), BLACK, uniform(0, 0.12))
    return np.asarray(cv2.convertScaleAbs(paper, alpha=(share := pick([1, uniform(0.4, 1)])), beta=250 * (1 - share)))


def _recoloured(image: Array) -> Array:
    """Another ink on the same white. A dye's hue changes with its depth, each channel at its own rate."""
    image = image[..., sample(range(3), 3)] if chance(0.6) else image
    saturation, depth = pick([1, 1, uniform(0.5, 1.3), uniform(0, 0.5)]), log_uniform(0.7, 1.6)
    image = cv2.transform(image, np.eye(3) * saturation + (1 - saturation) / 3)
    curves = np.linspace(0, 1, 256)[:, None] ** [depth * log_uniform(0.8, 1.25) for _ in range(3)]
    return np.asarray(cv2.LUT(image, as_mask(curves)[None]))


def _soaked(dyed: Array) -> Array:
    """Wet ink follows the paper's fibres, and one of its dyes may creep further than the others."""
    fibres = as_mask(1 - uniform(0, 0.35) * (0.5 + noise(dyed.shape, pick([3, 5, 8]))))
    dyed = cv2.multiply(dyed, cv2.merge([fibres] * 3), scale=1 / 255)
    if chance(0.3):
        halo = cv2.GaussianBlur(dyed, (0, 0), uniform(1.5, 4))
        dyed = cv2.max(dyed, cv2.transform(halo, np.diag([uniform(0.3, 1) for _ in range(3)])))
    return dyed


def _stored(image: Array) -> Array:
    """Resizing in software leaves harder edges than any scanner does, and moiré. Neither may pass for dots."""
    height, width = image.shape[:2]
    if chance(0.1):
        share = uniform(0.4, 0.9)
        small = jpeg(resized(image, width * share, height * share), whole(70, 98))
        image = cv2.resize(small, (width, height), interpolation=pick([cv2.INTER_LINEAR, cv2.INTER_CUBIC]))
    elif chance(0.2):
        matrix = placement((width / 2, height / 2), width / 2, height / 2, uniform(0.65, 1.2), gauss(0, 0.1))[:2]
        method = pick([cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_NEAREST])
        image = cv2.warpAffine(image, matrix, (width, height), flags=method, borderMode=cv2.BORDER_REFLECT)
    if chance(0.12):  # "enhanced" by a phone or an editor
        vividness, amount = uniform(1, 1.9), uniform(0, 1.5)
        image = cv2.transform(image, np.eye(3) * vividness + (1 - vividness) / 3)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), uniform(0.7, 2)), -amount, 0)
    quality = weighted({0: 15, whole(85, 98): 50, whole(70, 85): 28, whole(40, 70): 7})
    return jpeg(image, quality, full_colour=chance(0.35)) if quality else image


class Specimens:
    """Squares of `side` pixels around a stroke. Real ink and real laser print come from a folder of labelled pages.

    To the right of each lies a `margin` of other marks, which only the scanner has in common with it.
    """

    def __init__(self, side: int, documents: Path | None, margin: int = 0) -> None:
        self._side, self._documents, self._margin = side, documents, margin

    @cached_property
    def real(self) -> dict[bool, list[Source]]:
        """By whether it is printed. What has colour outside the stamps is a logo or a letterhead."""
        sources = [*self._real_sources(self._documents)] if self._documents else []
        return {printed: [source for kind, source in sources if kind == printed] for printed in (False, True)}

    def _real_sources(self, folder: Path) -> Iterator[tuple[bool, Source]]:
        for page in labelled_pages(folder, least_dpi=_LEAST_DPI):
            colourful = _colourful(page.image)
            for stamp in page.stamps:
                box, crop = stamp["box"], page.image[stamp["box"].window]
                inked = any_ink(crop, np.ones(crop.shape[:2], bool))
                spots = np.argwhere(inked & (colourful[box.window] | (stamp.get("colour") == "black")))
                yield False, Source(page.image, page.dpi, spots + np.array([box.top, box.left]), page.name)
            for left, top, right, bottom in (stamp["box"] for stamp in page.stamps):
                reach = self._side
                colourful[max(0, top - reach) : bottom + reach, max(0, left - reach) : right + reach] = False
            if len(spots := np.argwhere(colourful)) > 1000:
                yield True, Source(page.image, page.dpi, spots, page.name)

    def _window(self, source: Source) -> Array:
        y, x = pick(source.spots).tolist()
        window = cv2.getRectSubPix(source.image, (self._side + 2 * self._margin,) * 2, (x + 0.5, y + 0.5))
        window = np.rot90(window[:: pick([1, -1])], whole(0, 3))[self._margin :, self._margin :]
        return _recoloured(np.ascontiguousarray(window[: self._side]))

    def of_real_print(self, source: Source) -> Specimen:
        window = self._window(source)
        return Specimen(_stored(window) if chance(0.5) else window, source.name, True)

    def of_real_ink(self, source: Source, *, printed: bool) -> Specimen:
        window = self._window(source)
        if not chance(_OWN_PAPER):
            return self._on_paper(255 - enlarged(window), source.name, source.dpi, printed=printed, softest=0.4)
        if printed:
            window[:, : self._side] = rescanned(window[:, : self._side], source.dpi, arrays())
        elif chance(0.4):  # or a second scanning would be the mark of a copy
            window = rescanned(window, source.dpi, arrays(), printed=False)
        return Specimen(_stored(window) if chance(0.6) else window, source.name, printed)

    def of_synthetic_ink(self, *, printed: bool) -> Specimen:
        source, dpi = _IMPRESSIONS.take(0.04), pick([200, 200, 300, 300, 300, 400, 600, log_uniform(110, 400)])
        side, (y, x) = self._side * FINENESS, pick(source.spots).tolist()
        matrix = placement((x, y), side / 2, side / 2, dpi * FINENESS / source.dpi * uniform(0.75, 1.1), hand_angle())
        marks = cv2.warpAffine(source.image, matrix[:2], (side, side), borderValue=(255, 255, 255))
        dyed = 255 - _recoloured(marks) if chance(0.5) else 255 - marks
        return self._on_paper(dyed if chance(0.3) else _soaked(dyed), source.name, dpi, printed=printed)

    def _on_paper(self, dyed: Array, origin: str, dpi: float, *, printed: bool, softest: float = 0.65) -> Specimen:
        side, fine_dpi, plain = len(dyed), dpi * FINENESS, chance(0.2)
        size = side + self._margin * FINENESS, side
        page = blank(*size, any_hue(uniform(0, 0.06), uniform(0.88, 1))) if plain else _paper(*size, fine_dpi)
        square = page[:, :side]
        screened = not plain and chance(0.2)
        photocopied = screened and printed and chance(0.85)
        if screened and not photocopied:
            page[:] = 255 - reprint(255 - page, fine_dpi, arrays())
        if chance(0.2):
            crowd(square, 1.5 * fine_dpi, 1, (0.1, 0.5))
        if dyed.shape[1] > side:  # real marks bring their own scanner's fringes, and so must their surroundings
            absorb(page[:, side:], dyed[:, side:])
            dyed = dyed[:, :side]
        elif self._margin and chance(0.8):
            crowd(page[:, side:], 1.5 * fine_dpi, 1, (0, 0.2))
        if chance(0.06):
            scribble(page, uniform(0.7, 1.5) * fine_dpi)
        absorb(square, reprint(dyed, fine_dpi, arrays()) if printed and not photocopied else dyed)
        if photocopied:
            page = 255 - reprint(255 - page, fine_dpi, arrays())
        return Specimen(_stored(scan(page, arrays(), softest)), origin, printed, screened)

    def any(self) -> Specimen:
        printed = chance(0.5)
        if printed and self.real[True] and chance(0.07):
            return self.of_real_print(pick(self.real[True]))
        if self.real[False] and chance(0.45):
            return self.of_real_ink(pick(self.real[False]), printed=printed)
        return self.of_synthetic_ink(printed=printed)

"""Views of one stamp each, or of something that was taken for one, as the page network hands them on."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from stampwise.geometry import Box
from stampwise.networks.vocabulary import MARKS, STAMP_SIDE

from . import artwork, labels, office
from .chance import Array, chance, gauss, log_uniform, pick, uniform, weighted, whole
from .die import PIXELS_PER_MM, Die
from .ink import ink_colour, press
from .marks import strike
from .pages import OfficePages, furnish, identity_documents, visa_pages
from .paper import backdrop
from .scene import Scene, SeenStamp, any_tilt, bounds, camera
from .sheet import any_hue
from .supplies import HANDWRITING, border_die, crowd, scribble

_SURROUNDINGS = Box(-60, -60, 60, 60)


@dataclass(frozen=True)
class CloseUp:
    image: Array
    stamp: SeenStamp | None = None
    mark: str = "crossing"
    design: int = 0
    """Shared by views of one design, and 0 where designs are not told apart."""


Pair: TypeAlias = tuple[CloseUp, CloseUp]


def _turn() -> float:
    """How far from upright the page network, or a first look, leaves a stamp."""
    return weighted({gauss(0, 0.08): 58, gauss(whole(0, 3) * math.pi / 2, 0.15): 24, uniform(0, math.tau): 18})


def _looking_at(centre: tuple[float, float], size_mm: float) -> Array:
    badly = chance(0.2)
    spread = (0.1 if badly else 0.03) * size_mm
    aim = gauss(centre[0], spread), gauss(centre[1], spread)
    share = log_uniform(0.52, 1.2) if badly else uniform(0.7, 0.98)
    return camera(STAMP_SIDE, aim, STAMP_SIDE * share / size_mm, _turn(), any_tilt())


def _visa_page(size_mm: float) -> Scene:
    scene = Scene(backdrop(STAMP_SIDE, STAMP_SIDE, uniform(0.7, 1.7), renewal=0.003), _looking_at((0, 0), size_mm))
    furnish(scene, _SURROUNDINGS, 0.25)
    return scene


def _sticker(label: labels.Label) -> CloseUp:
    scene = _visa_page(50)
    scene.stick(label, (0, 0))
    crowd(scene.image, 0.7 * STAMP_SIDE, pick([0, 0, 1]), (0.5, 1))
    return CloseUp(scene.image, scene.truth.stamps[-1])


def _border_stamp(die: Die, design: int) -> CloseUp:
    impression = press(die)
    scene = _visa_page(max(impression.dyed.shape) / PIXELS_PER_MM)
    if chance(0.06):
        scene.stick(labels.FEE_STICKERS.take(), (gauss(0, 22), gauss(0, 22)), pick([0, math.pi / 2]))
    crowd(scene.image, 0.85 * STAMP_SIDE, pick([0, 0, 1, 1, 2, 2, 3, 4]), (0.36, 1))
    mark = "crossing"
    if die.ring and chance(0.12):
        mark = pick(MARKS[1:]) if die.family == "entry" else "annulled"
        impression = strike(impression, mark)
    seen = scene.stamp(impression, scene.matrix(impression.dyed, (0, 0), 1 / PIXELS_PER_MM, skew=0.03))
    for _ in range(pick([0, 0, 0, 1, 2])):
        scribble(scene.image, uniform(0.3, 1) * STAMP_SIDE)
    if chance(0.12):  # cut by the edge of the scan
        np.rot90(scene.image, whole(0, 3))[: int(uniform(0.08, 0.4) * STAMP_SIDE)] = whole(0, 255)
    return CloseUp(scene.image, seen, mark, design)


def border_stamps() -> Pair:
    if chance(0.03):
        return _sticker(labels.ENTRY_STICKERS.take(0.5)), _sticker(labels.ENTRY_STICKERS.take(0.2))
    die = border_die(0.55)
    if die.ring:
        return _border_stamp(die, 0), _border_stamp(border_die(0.3), 0)
    return _border_stamp(die, die.design), _border_stamp(die.reissued(), die.design)


def no_stamp() -> CloseUp:
    if chance(0.12):
        return CloseUp(pick([visa_pages, visa_pages, identity_documents])(STAMP_SIDE, uniform(0.6, 1.1)).image)
    size = uniform(25, 70)
    scene = _visa_page(size)
    match weighted({"artwork": 5, "writing": 2, "sticker": 2, "document": 3, "cover": 1.5, "paper": 1.5}):
        case "artwork":
            mask = pick([artwork.SEALS, artwork.ENGRAVINGS]).take()
            scene.print(mask, any_hue(uniform(0.1, 0.7), uniform(0.1, 0.8)), (0, 0), size, uniform(0.25, 0.95))
        case "writing":
            scene.print(HANDWRITING.take(), ink_colour(), (0, 0), size)
        case "sticker":
            scene.stick(labels.FEE_STICKERS.take(0.2), (0, 0), size=size / 55)
        case "cover":
            scene.stick(labels.COVERS.take(0.2), (gauss(0, 10), gauss(0, 15)))
        case "document":
            scene.stick(labels.IDENTITY_DOCUMENTS.take(), (uniform(-40, 40), uniform(-28, 28)))
    crowd(scene.image, 0.85 * STAMP_SIDE, pick([0, 0, 1, 2]), (0.85, 1.2))
    return CloseUp(scene.image)


def _office_spot(pages: OfficePages, size: float, *, on_print: bool) -> tuple[Scene, tuple[float, float]]:
    """A view of some place on some page that has no stamp of its own."""
    while True:
        page = pages.page()
        spot = page.any_print() if on_print else (uniform(25, 185), uniform(15, 280))
        boxes = [bounds(hull / office.PIXELS_PER_MM) for hull in page.hulls]
        if all(math.dist(spot, box.centre) > 0.5 * size + 0.3 * box.width for box in boxes):
            return pages.view(page, STAMP_SIDE, _looking_at(spot, size)), spot


def office_print(pages: OfficePages) -> CloseUp:
    subject = weighted({"own": 5, "logo": 2, "signature": 2.5, "address": 0.7, "afar": 0.7})
    if subject == "afar":
        page = pages.page()
        return CloseUp(
            pages.view(page, STAMP_SIDE, _looking_at((uniform(70, 140), uniform(90, 200)), uniform(130, 300))).image
        )
    scene, spot = _office_spot(pages, size := uniform(28, 65), on_print=subject == "own")
    if subject == "signature":
        scene.print(
            HANDWRITING.take(0.5), ink_colour(0.3), spot, size * uniform(1, 1.4), uniform(0.6, 1), gauss(-0.2, 0.3)
        )
    elif subject != "own":
        (pages.add_logo if subject == "logo" else pages.add_address)(scene, spot)
    return CloseUp(scene.image)


def _office_stamp(pages: OfficePages, die: Die, size: float) -> CloseUp:
    scene, spot = _office_spot(pages, size, on_print=chance(0.3))
    impression = press(die, flaws=0.7)
    angle = gauss(0, pick([0.02, 0.2])) if chance(0.8) else uniform(0, math.tau)
    seen = scene.stamp(impression, scene.matrix(impression.dyed, spot, size / max(impression.dyed.shape), angle))
    if chance(0.15):
        scribble(scene.image, uniform(0.5, 1.2) * STAMP_SIDE)
    return CloseUp(scene.image, seen, design=die.design)


def office_stamps(pages: OfficePages) -> Pair:
    page = pages.page()
    if page.hulls and chance(0.3):
        box = bounds(page.hulls[0] / office.PIXELS_PER_MM)
        design = int(page.hulls[0].sum()) + 1
        first, second = (
            pages.view(page, STAMP_SIDE, _looking_at(box.centre, max(box.width, box.height))) for _ in range(2)
        )
        return (
            CloseUp(first.image, first.truth.stamps[0], design=design),
            CloseUp(second.image, second.truth.stamps[0], design=design),
        )
    die, size = pages.any_die(), log_uniform(20, 70)
    return _office_stamp(pages, die, size), _office_stamp(pages, die, size)

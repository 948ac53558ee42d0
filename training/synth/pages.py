"""Square views of visa pages, identity documents and office pages, as a scanner or a phone might take them."""

import math
from pathlib import Path

import cv2
import numpy as np

from stampwise.geometry import Box

from . import artwork, labels, lettering, office
from .chance import Array, Stock, chance, clouds, digits, gauss, log_uniform, pick, uniform, weighted, whole
from .die import PIXELS_PER_MM, Die
from .ink import Impression, ink_colour, press
from .lettering import phrase, pictogram, strip
from .paper import backdrop
from .plate import Plate, as_mask, rectangle, resized
from .scene import Scene, SeenStamp, any_tilt, camera
from .sheet import BLACK, any_hue, blank, moved, overprint, paste, tint
from .supplies import HANDWRITING, IMPRESSIONS, hand_angle

PAGE_WIDTH, PAGE_HEIGHT = 88, 125
_LETTERS = Stock(office.letter, 60)
_LOGOS = Stock(artwork.logo, 200)
_ADDRESSES = Stock(office.address_block, 200)


def _page_angle() -> float:
    return gauss(0, 0.025) if chance(0.68) else uniform(0, math.tau)


def _desk(side: int) -> Array:
    """A scanner's lid, or a table with things on it."""
    if chance(0.4):
        return blank(side, side, (uniform(0.88, 1),) * 3)
    image = blank(side, side, any_hue(uniform(0, 0.7), uniform(0.05, 0.9)))
    if chance(0.7):
        grain = resized(clouds((whole(8, side), side), uniform(0.1, 1)), side, side)
        tint(image, as_mask(grain * 0.3 + 0.4), any_hue(0.5, 0.2), uniform(0.2, 0.9))
    if chance(0.15):  # a keyboard
        step, keys = whole(25, 70), Plate(side, side)
        for x in range(0, side, step):
            for y in range(0, side // 2, step):
                keys.stroke(rectangle(x + 3, y + 3, x + step - 3, y + step - 3, 4), 2, closed=True)
                keys.write(strip(pick("QWERTASDF12345"), "Roboto-Regular"), x + step / 3, y + step / 3, step / 5)
        image = cv2.absdiff(image, cv2.cvtColor(keys.mask // whole(2, 5), cv2.COLOR_GRAY2RGB))
    return image


def _print_artwork(scene: Scene, page: Box, amount: float) -> None:
    for _ in range(pick([1, 1, 2]) if chance(0.35 * amount) else 0):
        colour = any_hue(uniform(0.2, 0.7), uniform(0.45, 0.9))
        scene.print(artwork.SEALS.take(), colour, scene.any_spot(page), uniform(40, 130), uniform(0.15, 0.65))
    colour, strength = any_hue(uniform(0.1, 0.7), uniform(0.1, 0.6)), uniform(0.25, 0.95)
    for _ in range(whole(1, 3) if chance(0.4 * amount) else 0):
        scene.print(artwork.ENGRAVINGS.take(), colour, scene.any_spot(page), log_uniform(25, 125), strength)
    for _ in range(whole(1, 3) if chance(0.3 * amount) else 0):
        small = pick([pictogram(), pictogram(), artwork.SEALS.take(), artwork.flock(), artwork.square_code(100)])
        spot, size = scene.any_spot(page), uniform(7, 28)
        if chance(0.3):  # a watermark, lighter than the page
            light = np.full_like(scene.image, 255)
            overprint(
                light, cv2.merge([small] * 3), scene.matrix(small, spot, size / max(small.shape)), uniform(0.1, 0.4)
            )
            scene.image[:] = cv2.add(scene.image, 255 - light)
        else:
            scene.print(small, any_hue(uniform(0, 0.8), uniform(0.1, 0.8)), spot, size, uniform(0.3, 0.9))


def _print_headings(scene: Scene, page: Box) -> None:
    colour, strength, font = any_hue(uniform(0, 0.7), uniform(0.1, 0.5)), uniform(0.4, 1), lettering.font()
    angle = pick([0, 0, 0, math.pi / 2])
    for _ in range(whole(1, 5)):
        text = strip(
            pick(["VISAS", "Visas", "VISA / VISAS", digits(2), digits(2), phrase(whole(8, 50), title=True)]), font
        )
        height = uniform(2.4, 6) if chance(0.8) else uniform(6, 18)
        scene.print(
            text, colour, scene.any_spot(page), max(height, height * text.shape[1] / len(text)), strength, angle
        )
    rules = Plate(page.width * 3, page.height * 3)
    for left in range(0, rules.width, PAGE_WIDTH * 3) if chance(0.35) else ():
        rows, inset = whole(1, 4), pick([-9, 16, 24])
        for edges in np.linspace((30, 30 + 320 / rows), (350 - 320 / rows, 350), rows):
            rules.stroke(rectangle(left + inset, edges[0], left + PAGE_WIDTH * 3 - inset, edges[1]), 1, closed=True)
    if chance(0.1):
        x, y = uniform(0, rules.width - 200), uniform(20, 250)
        for row in range(whole(3, 12)):
            rules.write(strip(phrase(whole(25, 50), title=True), font), x, y + 12 * row, 6, 230, centred=False)
    scene.print(rules.mask, colour, page.centre, max(page.width, page.height), strength)
    if chance(0.25):
        scene.print(
            artwork.perforation(pick("ACLPX") + digits(7)),
            BLACK,
            scene.any_spot(page),
            uniform(40, 65),
            uniform(0.3, 0.9),
            angle,
        )


def furnish(scene: Scene, page: Box, amount: float = 1) -> None:
    """Everything on a visa page that is no stamp."""
    _print_artwork(scene, page, amount)
    if chance(0.8 * amount):
        _print_headings(scene, page)
    for _ in range(whole(1, 4) if chance(0.35 * amount) else 0):  # offsets from the facing page
        mirrored = cv2.blur(cv2.flip(IMPRESSIONS.take(0).dyed, 1), (whole(2, 7),) * 2)
        matrix = scene.matrix(mirrored, scene.any_spot(page), 1 / PIXELS_PER_MM, hand_angle())
        overprint(scene.image, mirrored, matrix, uniform(0.08, 0.3))
    if chance(0.17 * amount):
        scene.stick(
            labels.FEE_STICKERS.take(0.15), scene.any_spot(page), gauss(pick([0, 0, 1, -1]) * math.pi / 2, 0.03)
        )


def _lay_on_desk(scene: Scene, page: Box) -> None:
    if page.width > PAGE_WIDTH:
        fold = np.tile(as_mask(np.exp(-np.abs(np.linspace(-32, 32, 64)) / uniform(1, 10))), (400, 1))
        fold[:: whole(6, 14), 31:33] = 0
        scene.print(fold, (0.3, 0.25, 0.2), page.centre, page.height, uniform(0.2, 0.9))
    side = len(scene.image)
    edge, paper = moved(rectangle(*page, uniform(0, 4)), scene.view), Plate(side, side)
    paper.fill(edge)
    if paper.mask.all():
        return
    desk = Scene(_desk(side), scene.view)
    if chance(0.3):
        desk.stick(labels.COVERS.take(), desk.any_spot(), uniform(0, math.tau))
    binding = Plate(side, side)
    binding.stroke(edge, whole(1, 9), closed=True)
    tint(desk.image, binding.mask, any_hue(uniform(0, 0.8), uniform(0.1, 0.7)))
    cv2.copyTo(desk.image, 255 - paper.mask, scene.image)


def _stamp_freely(scene: Scene, area: Box, count: int) -> None:
    overlap, tidy = pick([0.03, 0.12, 0.22, 0.32, 0.42]), chance(0.28)
    favourite = IMPRESSIONS.take().die if chance(0.15) else None  # a commuter's page
    for _ in range(count):
        impression = press(favourite) if favourite and chance(0.7) else IMPRESSIONS.take(0.22)
        angle = gauss(0, pick([0.02, 0.08])) if tidy else hand_angle()
        for _ in range(8):
            matrix = scene.aim(impression, scene.any_spot(area), angle)
            if scene.has_room(impression, matrix, overlap):
                scene.stamp(impression, matrix, 1 if chance(0.88) else uniform(0.45, 0.8))
                break


def _sign(scene: Scene, area: Box, count: int) -> None:
    for _ in range(count):
        scene.print(
            HANDWRITING.take(), ink_colour(0.4), scene.any_spot(area), uniform(18, 55), uniform(0.6, 1), hand_angle()
        )


def _inner(page: Box, margin: int) -> Box:
    return Box(page.left + margin, page.top + margin, page.right - margin, page.bottom - margin)


def _point_in(box: Box) -> tuple[float, float]:
    return uniform(box.left, box.right), uniform(box.top, box.bottom)


def visa_pages(side: int, scale: float | None = None) -> Scene:
    """`scale` is in pixels a millimetre."""
    page = Box(0, 0, PAGE_WIDTH * pick([1, 2, 2, 2]), PAGE_HEIGHT)
    scale = scale or log_uniform(*weighted({(1.8, 4.2): 78, (1.25, side / 50): 18, (0.7, 1.25): 4}))
    angle = _page_angle()
    view = camera(side, _point_in(_inner(page, 34)), scale, angle, any_tilt())
    paper = backdrop(side, side, min(max(scale / 3.3, 0.6), 2) * uniform(0.8, 1.3), angle, renewal=0.03)
    scene = Scene(blank(side, side, (uniform(0.93, 1),) * 3) if chance(0.05) else paper, view)
    furnish(scene, page)
    if chance(0.1):
        spot = PAGE_WIDTH * (whole(0, page.width // PAGE_WIDTH - 1) + 0.5), PAGE_HEIGHT / 2
        scene.stick(labels.IDENTITY_DOCUMENTS.take(0.1), spot, gauss(pick([-1, 1]) * math.pi / 2, 0.015), 0.92)
    _lay_on_desk(scene, page)
    if chance(0.08):
        scene.stick(
            labels.ENTRY_STICKERS.take(0.2), scene.any_spot(_inner(page, 26)), gauss(0, 0.04), uniform(0.8, 1.1)
        )
    room = min(scene.field_of_view.shared_area(page), (side / scale) ** 2) / 43**2
    _stamp_freely(scene, _inner(page, 16), 0 if chance(0.08) else max(1, round(room * uniform(0.35, 2))))
    _sign(scene, _inner(page, 12), pick([0, 0, 1, 2, 3]))
    return scene


def identity_documents(side: int, scale: float | None = None) -> Scene:
    """A data page or card, perhaps with another side or the facing page above it."""
    label = labels.IDENTITY_DOCUMENTS.take(0.25)
    height, width = (size / labels.PIXELS_PER_MM for size in label.image.shape[:2])
    scale = scale or log_uniform(1.3, 7.5)
    slack = max(0.12, 0.5 - side / scale / width * 0.35)
    centre = uniform(-slack, slack) * width, (uniform(-0.1, 0.4) if chance(0.7) else uniform(-0.5, 0.2)) * height
    scene = Scene(_desk(side), camera(side, centre, scale, _page_angle(), any_tilt()))
    if chance(0.15):
        paste(
            scene.image, page := _LETTERS.take().image, scene.matrix(page, (0, gauss(0, 50)), 1 / office.PIXELS_PER_MM)
        )
    if chance(0.4):
        above = labels.IDENTITY_DOCUMENTS.take(0) if chance(0.5) else labels.Label(backdrop(750, 528, 1.4))
        scene.stick(above, (0, -(height + len(above.image) / labels.PIXELS_PER_MM) / 2 - uniform(0, 5)))
    scene.stick(label, (0, 0))
    if chance(0.12):
        _stamp_freely(scene, Box(-40, -60, 40, 10), 1)
    return scene


class OfficePages:
    def __init__(self, folder: Path | None) -> None:
        self._real = office.real_pages(folder) if folder else []
        self.impressions: Stock[Impression] = Stock(lambda: press(self.any_die(), flaws=0.6), 400)

    def any_die(self) -> Die:
        return office.office_die(self._real)

    def page(self) -> office.OfficePage:
        return pick(self._real) if self._real and chance(0.8) else _LETTERS.take()

    def view(self, page: office.OfficePage, side: int, view: Array) -> Scene:
        scene = Scene(blank(side, side, (uniform(0.8, 1),) * 3), view)
        matrix = view @ np.diag([1 / office.PIXELS_PER_MM] * 2 + [1])
        paste(scene.image, page.image, matrix)
        if chance(0.4):
            scene.image = np.ascontiguousarray(np.roll(scene.image, whole(1, 2), axis=2))
        scene.truth.stamps += [SeenStamp(moved(hull, matrix), "office") for hull in page.hulls]
        return scene

    @staticmethod
    def add_logo(scene: Scene, spot: tuple[float, float]) -> None:
        logo = _LOGOS.take(0.1)
        overprint(scene.image, logo, scene.matrix(logo, spot, uniform(28, 65) / len(logo)))

    @staticmethod
    def add_address(scene: Scene, spot: tuple[float, float]) -> None:
        colour = BLACK if chance(0.5) else any_hue(uniform(0.5, 1), uniform(0.3, 0.95))
        scene.print(_ADDRESSES.take(0.1), colour, spot, uniform(32, 60), uniform(0.75, 1))

    def __call__(self, side: int) -> Scene:
        page = self.page()
        sheet = Box(0, 0, *(size // office.PIXELS_PER_MM for size in page.image.shape[1::-1]))
        # Most of what passes for a stamp is printed at the head and the foot of a page.
        centre = _point_in(_inner(sheet, 55))
        centre = centre[0], weighted({centre[1]: 4, uniform(45, 70): 3, sheet.bottom - uniform(40, 70): 3})
        scale = uniform(1.8, 2.7) if chance(0.88) else uniform(0.5, 1.1)  # or as a search for close-ups sees it
        # Some real stamps are known by their upright boxes only, so their pages stay level.
        scene = self.view(page, side, camera(side, centre, scale, gauss(0, 0.006)))
        for _ in range(weighted({0: 5, 1: 3, 2: 1})):
            pick([self.add_logo, self.add_address])(scene, scene.any_spot(sheet))
        for _ in range(pick([0, 1, 1, 2, 2, 3])):
            impression = self.impressions.take(0.25)
            angle = gauss(0, pick([0.015, 0.1])) if chance(0.65) else hand_angle()
            matrix = scene.aim(impression, scene.any_spot(_inner(sheet, 22)), angle, uniform(0.65, 1.4))
            if scene.has_room(impression, matrix, 0.1):
                scene.stamp(impression, matrix)
        _sign(scene, sheet, pick([0, 0, 1]))
        return scene

"""Printed documents and labels: data pages, identity cards, visas and entry stickers."""

from dataclasses import dataclass

import cv2
import numpy as np

from stampwise.geometry import Frame

from . import lettering
from .artwork import SEALS, bar_code, square_code
from .chance import Array, Stock, chance, clouds, digits, gauss, noise, pick, uniform, weighted, whole
from .daters import any_day
from .holders import any_zone_lines, portrait
from .lettering import phrase, pictogram, strip
from .paper import backdrop
from .plate import Plate, TextLine, as_mask, rectangle, resized
from .sheet import BLACK, any_hue, blank, dye, middle, overprint, placement, tint
from .supplies import HANDWRITING
from .wording import Wording
from .words import set_words
from .zones import Typeface, print_zone

PIXELS_PER_MM = 6
MRZ_PITCH_MM = 2.54
TYPEFACES = Stock(Typeface, 300)
_PORTRAITS = Stock(lambda: portrait(140, 180, long_hair=chance(0.45)), 150)


@dataclass(frozen=True)
class Label:
    image: Array
    zone: Array | None = None
    """The centres of its MRZ's characters."""
    portrait: Array | None = None
    date_frame: Frame | None = None
    lines: tuple[TextLine, ...] = ()


def _value() -> str:
    return weighted(
        {phrase(whole(4, 20)): 5, digits(whole(6, 10)): 2, f"{any_day():%d %b %Y}".upper(): 2, pick("FM"): 1}
    )


def _fields(plate: Plate, left: float, top: float, bottom: float) -> None:
    captions, values = lettering.font(), lettering.font(weighted({"sans": 6, "mono": 3, "serif": 1}))
    values = "OCRB" if chance(0.25) else values
    size, y = uniform(9, 16), top
    while y < bottom - 2 * size:
        columns = np.linspace(left, plate.width - 15, pick([2, 2, 3, 3, 4]))
        for x in columns[:-1]:
            room = columns[1] - columns[0] - 10
            plate.write(strip(phrase(whole(6, 26), title=True), captions), x, y, size * 0.55, room, centred=False)
            plate.write(strip(_value(), values), x + 3, y + size * 1.15, size, room, centred=False)
        y += size * uniform(2.4, 3.4)


def _add_portrait(image: Array, left: int, top: int, width: int, height: int, strength: float = 1) -> Array:
    photo = resized(_PORTRAITS.take(0.1), width, height)
    if chance(0.4):
        photo = cv2.cvtColor(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    area = image[top : top + height, left : left + width]
    if strength < 1 or chance(0.5):  # printed into the page, not stuck on
        area[:] = cv2.subtract(
            area, cv2.multiply(area, 255 - cv2.convertScaleAbs(photo, alpha=1.15), scale=strength / 255)
        )
    else:
        area[:] = photo
    return rectangle(left, top, left + width, top + height)


def _decorate(image: Array) -> None:
    """Emblems, holograms and SPECIMEN overprints."""
    height, width = image.shape[:2]
    for _ in range(whole(0, 3)):
        mask = pick([SEALS.take(), pictogram(), HANDWRITING.take()])
        matrix = placement(
            middle(mask), uniform(0, width), uniform(0, height * 0.7), uniform(50, 230) / max(mask.shape)
        )
        overprint(image, dye(mask, any_hue(uniform(0.2, 0.9), uniform(0.1, 0.8))), matrix, uniform(0.25, 0.9))
    if chance(0.3):
        mask = strip(pick(["SPECIMEN", "SPECIMEN", "SAMPLE", lettering.word()]), tracking=pick([0, 4, 14]))
        scale, angle = width * uniform(0.2, 0.9) / mask.shape[1], pick([0, uniform(-0.7, 0.3)])
        matrix = placement(middle(mask), gauss(width / 2, width / 8), gauss(height / 2, height / 6), scale, angle)
        overprint(image, dye(mask, pick([(0.85, 0.15, 0.15), BLACK, any_hue(0.7, 0.6)])), matrix, uniform(0.3, 0.9))


def identity_document() -> Label:
    """A passport's data page, a visa, or either side of a card."""
    lines = any_zone_lines()
    columns = len(lines[0])
    width_mm = columns * MRZ_PITCH_MM + uniform(5, 15)
    width, height = round(width_mm * PIXELS_PER_MM), round(width_mm * PIXELS_PER_MM / uniform(1.38, 1.6))
    image = blank(width, height, (1, 1, 1)) if chance(0.1) else backdrop(width, height, uniform(0.8, 1.8), renewal=0.05)
    zone = print_zone(lines, TYPEFACES.take(0.3), MRZ_PITCH_MM * PIXELS_PER_MM)
    zone_top = height - zone.mask.shape[0] - whole(6, 34)
    has_zone = chance(0.88)
    if has_zone and chance(0.6):  # the zone's paper is plainer
        band = image[zone_top - 12 :]
        band[:] = cv2.addWeighted(band, keep := uniform(0, 0.6), np.full_like(band, whole(225, 255)), 1 - keep, 0)
    plate, heading = Plate(width, height), Plate(width, height)
    bottom = zone_top - 14 if has_zone else height - 20
    heading.write(strip(phrase(whole(8, 30))), width * uniform(0.4, 0.6), uniform(22, 40), uniform(12, 26), width * 0.7)
    if chance(0.3):
        heading.mask[: whole(55, 70)] ^= 255
    if chance(0.2):
        heading.stroke(rectangle(3, 3, width - 3, height - 3, 20), uniform(1, 4), closed=True)
    tint(image, heading.mask, any_hue(uniform(0.2, 0.9), uniform(0.1, 0.7)), uniform(0.5, 1))

    photo, left = None, 25
    if chance(0.35 if columns == 30 and has_zone else 0.93):
        photo_height = min(int(height * uniform(0.42, 0.6)), bottom - 50)
        photo_width, x = int(photo_height * uniform(0.72, 0.85)), whole(12, 45)
        photo = _add_portrait(
            image, x, whole(min(60, bottom - photo_height), bottom - photo_height), photo_width, photo_height
        )
        left = x + photo_width + whole(10, 30)
        if chance(0.4):
            ghost = uniform(0.3, 0.55)
            _add_portrait(image, width - 150, whole(70, 140), int(photo_width * ghost), int(photo_height * ghost), 0.5)
    elif chance(0.5):
        plate.lay(pick([bar_code(uniform(150, 400), uniform(30, 80)), square_code(90)]), uniform(20, 200), 20)
    _fields(plate, left, uniform(65, 100), bottom)
    zone_left = (width - zone.mask.shape[1]) * uniform(0.3, 0.7)
    if has_zone:
        plate.lay(zone.mask, zone_left, zone_top)
    tint(image, plate.mask, BLACK, uniform(0.65, 1))
    _decorate(image)
    return Label(image, zone.centres + np.array([round(zone_left), zone_top]) if has_zone else None, photo)


def fee_sticker() -> Label:
    """A small visa label or revenue stamp, which records no crossing."""
    width, height = whole(220, 420), whole(170, 290)
    image, plate = backdrop(width, height, 1), Plate(width, height)
    for _ in range(whole(0, 2)):
        marbling = as_mask(np.sin(clouds(image.shape, 1) * uniform(2, 9)) * 2)
        tint(image, marbling, any_hue(uniform(0.4, 0.9), uniform(0.6, 1)), uniform(0.2, 0.9))
    edge = Plate(width, height)
    if chance(0.6):
        edge.stroke(rectangle(9, 9, width - 9, height - 9), uniform(2, 14), closed=True)
    if chance(0.5):
        edge.fill(rectangle(uniform(9, 70), 9, width - uniform(9, 70), uniform(35, 55), uniform(0, 12)), whole(90, 200))
    edge.mask = cv2.multiply(edge.mask, as_mask(noise(image.shape, 3) * 0.5 + uniform(0.6, 3)), scale=1 / 255)
    tint(image, edge.mask, any_hue(uniform(0.3, 0.9), uniform(0.1, 0.8)), uniform(0.5, 1))
    font, y = lettering.font(), uniform(26, 36)
    while y < height - 22:
        size = uniform(8, 17)
        plate.write(strip(pick([phrase(whole(8, 28)), _value()]), font), width / 2, y, size, width * 0.8)
        y += size * uniform(1.6, 2.5)
    tint(image, plate.mask, BLACK, uniform(0.7, 1))
    return Label(image)


def entry_sticker() -> Label:
    """A printed landing permit, which counts as a stamp."""
    width, height = whole(220, 270), whole(270, 320)
    image = blank(width, height, any_hue(uniform(0, 0.18), uniform(0.85, 1)))
    plate, panel, split = Plate(width, height), Plate(width, height), height * uniform(0.52, 0.64)
    panel.fill(rectangle(8, 8, width - 8, split))
    panel.mask = cv2.multiply(panel.mask, as_mask(clouds(image.shape) * 0.2 + 0.6), scale=1 / 255)
    tint(image, panel.mask, any_hue(uniform(0.2, 0.8), 0.9), uniform(0.1, 0.9))
    plate.stroke(rectangle(8, 8, width - 8, split), whole(1, 3), closed=True)
    wording = Wording(direction="entry")
    font = wording.font
    for y in (20, 38, 57):
        plate.write(wording.line(uniform(8, 24)), width / 2, y, uniform(8, 13), width - 30)
    for y in range(76, int(split) - 8, 14):
        plate.write(wording.line(9), 14, y, 8, width * 0.36, centred=False)
    frames = []
    for row, value in enumerate([f"{any_day():%d %b %Y}".upper(), f"{any_day():%d %b %Y}".upper(), phrase(9)]):
        x, y = width * 0.7, 80 + 29 * row
        frames.append(
            Frame(x, y, plate.write((set_words if row else strip)(value, font), x, y, 12, width * 0.46), 12, 0)
        )
    side = min(106, height - split - 16)
    plate.lay(square_code(side), width - side - 10, split + 8)
    for drop in (25, 55):
        plate.write(set_words(digits(9), font), 14, split + drop, 12, width - side - 34, centred=False)
    tint(image, plate.mask, BLACK, uniform(0.7, 1))
    return Label(image, date_frame=frames[0], lines=tuple(plate.lines))


def cover() -> Label:
    """The closed booklet that so often lies beside an open one."""
    foil, font = Plate(528, 750), lettering.font()
    foil.fit(SEALS.take(), 264, uniform(330, 400), *[uniform(240, 360)] * 2)
    foil.write(strip(phrase(12), font), 264, 110, uniform(26, 42), 440)
    foil.write(strip("PASSPORT", font), 264, 620, uniform(26, 42), 440)
    gold = cv2.transform(foil.mask, np.array([[0.8], [0.66], [0.36]], np.float32))
    return Label(cv2.max(blank(528, 750, any_hue(uniform(0.3, 0.9), uniform(0.08, 0.38))), gold))


IDENTITY_DOCUMENTS = Stock(identity_document, 250)
FEE_STICKERS = Stock(fee_sticker, 120)
ENTRY_STICKERS = Stock(entry_sticker, 60)
COVERS = Stock(cover, 30)

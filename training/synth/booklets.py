"""Whole passports of invented travellers, as a 300 dpi flatbed would scan them."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from stampwise.authenticity.printers import FINENESS, enlarged, reprint
from stampwise.lexicon import date_order
from stampwise.networks.vocabulary import SCHENGEN_LETTERS

from .artwork import SEALS, handwriting, perforation
from .chance import Array, arrays, chance, gauss, noise, pick, uniform
from .die import PIXELS_PER_MM, Die
from .foreign import foreign_die
from .holders import Holder, portrait
from .ink import press
from .labels import MRZ_PITCH_MM
from .lettering import strip
from .pages import PAGE_HEIGHT, PAGE_WIDTH
from .paper import security_print
from .plate import Plate, as_mask, rectangle, resized
from .schengen import schengen_die
from .sheet import BLACK, Colour, blank, dye, middle, overprint, paste, placement, tint
from .supplies import hand_angle
from .wording import Wording
from .zones import Typeface, print_zone

DPI = 300
STAMPS_A_SPREAD = 6
_MM = DPI / 25.4
_NAVY: Colour = (0.13, 0.2, 0.42)
_SLOTS = [(left + x, y) for left in (0, PAGE_WIDTH) for x, y in ((31, 31), (55, 65), (33, 99))]


@dataclass(frozen=True)
class Crossing:
    day: datetime.date
    direction: str
    country: str
    place: str | None = None
    mode: str | None = None
    reprinted: bool = False

    def die(self) -> Die:
        letters = [letters for letters, country in SCHENGEN_LETTERS.items() if country == self.country]
        if letters:
            die = schengen_die(pick(letters), self.direction, self.mode, self.place)
            return replace(die, black_share=1, red_date_share=1)
        die = foreign_die(wording := Wording(self.country, self.direction))
        tells = any(term.country for term in wording.said) and any(term.direction for term in wording.said)
        if date_order(self.country) != "dmy":  # the daters set numbers day first
            die = replace(die, date_style="named")
        return die if die.date_slot and tells else self.die()


class Booklet:
    """With `care` at 1, stamps are level, evenly inked and apart; at 0 they overlap at any angle, on bolder paper."""

    def __init__(self, holder: Holder, care: float = 1) -> None:
        self._holder, self._care = holder, care
        self._paper, self._seal = security_print(boldness=0.85 - 0.3 * care), SEALS.take(1)

    def _leaf(self, width_mm: float, height_mm: float) -> Array:
        side = max(width_mm, height_mm) * _MM
        return resized(self._paper, side, side)[-int(height_mm * _MM) :, : int(width_mm * _MM)].copy()

    def _print_seal(self, image: Array, x: float, y: float, size: float, strength: float) -> None:
        matrix = placement(middle(self._seal), x * _MM, y * _MM, size * _MM / len(self._seal))
        overprint(image, dye(self._seal, _NAVY), matrix, strength)

    def data_page(self, lines: list[str]) -> Array:
        holder, image = self._holder, self._leaf(PAGE_HEIGHT, PAGE_WIDTH)
        band = image[int(66 * _MM) :]
        band[:] = cv2.addWeighted(band, 0.35, np.full_like(band, 246), 0.65, 0)
        self._print_seal(image, 103, 40, 36, 0.14)
        captions, values = (Plate(image.shape[1], image.shape[0]) for _ in range(2))
        captions.write(strip("REPUBLIC OF UTOPIA", "P052-Bold", 4), 44 * _MM, 7.5 * _MM, 3.4 * _MM, centred=False)
        captions.write(strip("PASSPORT", "P052-Bold", 4), 22 * _MM, 10 * _MM, 2.6 * _MM)
        for row, fields in enumerate([
            {"Type": "P", "Code": holder.country, "Passport No.": holder.number},
            {"Surname": holder.surname},
            {"Given names": holder.given_names},
            {"Nationality": "UTOPIAN", "Date of birth": f"{holder.born:%d %b %Y}", "Sex": holder.sex},
            {"Date of issue": f"{holder.issued:%d %b %Y}", "Date of expiry": f"{holder.expires:%d %b %Y}"},
        ]):  # fmt: skip
            for column, (caption, value) in enumerate(fields.items()):
                x, y = (44 + 27 * column) * _MM, (15.5 + 8 * row) * _MM
                captions.write(strip(caption, "Roboto-Regular"), x, y, 1.3 * _MM, centred=False)
                values.write(strip(value.upper(), "Roboto-Medium", 1), x, y + 3.2 * _MM, 2.2 * _MM, centred=False)
        captions.write(strip("Holder's signature", "Roboto-Regular"), 44 * _MM, 55.5 * _MM, 1.3 * _MM, centred=False)
        signature = strip(f"{holder.given_names[0]}. {holder.surname.title()}", "DancingScript-Regular")
        values.write(signature, 46 * _MM, 60.5 * _MM, 3.6 * _MM, centred=False)
        zone = print_zone(lines, Typeface("OCRB"), MRZ_PITCH_MM * _MM, leading=2.5)
        values.lay(zone.mask, 6.5 * _MM, 71.5 * _MM)
        tint(image, captions.mask, _NAVY, 0.9)
        tint(image, values.mask, BLACK, 0.95)
        photo = cv2.GaussianBlur(portrait(378, 496, long_hair=holder.sex == "F"), (0, 0), 1.6)
        paste(image, photo, placement(middle(photo), 22 * _MM, 38 * _MM, 1))
        return _scanned(image)

    def spread(self, first_page: int, crossings: Sequence[Crossing]) -> Array:
        """Two visa pages, with room for six stamps."""
        image = self._leaf(2 * PAGE_WIDTH, PAGE_HEIGHT)
        headings, holes = Plate(image.shape[1], image.shape[0]), perforation(self._holder.number)
        for side in (0, 1):
            centre = PAGE_WIDTH * (side + 0.5)
            self._print_seal(image, centre, 63, 58, 0.1)
            headings.write(strip("VISAS", "P052-Roman", 6), centre * _MM, 7 * _MM, 2.4 * _MM)
            headings.write(strip(str(first_page + side), "P052-Roman"), (7 + 162 * side) * _MM, 7 * _MM, 3.6 * _MM)
            headings.fit(holes // 2, centre * _MM, 119.5 * _MM, 38 * _MM, 7 * _MM)
        tint(image, headings.mask, _NAVY, 0.75)
        shake = 4.5 - 3 * self._care
        for crossing, (x, y) in zip(crossings, _SLOTS, strict=False):
            _stamp(image, crossing, gauss(x, shake) * _MM, gauss(y, shake) * _MM, self._care)
        note = handwriting()
        overprint(image, dye(note, (0.15, 0.2, 0.6)), placement(middle(note), 70 * _MM, 104 * _MM, 0.6, -0.3), 0.8)
        from_fold = np.abs(np.arange(image.shape[1]) - PAGE_WIDTH * _MM)
        fold = 0.45 * np.exp(-from_fold / 5) + 0.22 * np.exp(-from_fold / 55)
        tint(image, np.tile(as_mask(fold), (len(image), 1)), (0.25, 0.2, 0.15))
        return _scanned(image)

    def save(self, lines: list[str], crossings: Sequence[Crossing], folder: Path) -> None:
        """The data page, the stamped spreads and a blank one, as JPEG files."""
        pages = [self.data_page(lines)]
        for start in range(0, len(crossings) + STAMPS_A_SPREAD, STAMPS_A_SPREAD):
            pages.append(self.spread(2 + 2 * len(pages), crossings[start : start + STAMPS_A_SPREAD]))
        folder.mkdir(parents=True, exist_ok=True)
        for number, page in enumerate(pages, 1):
            Image.fromarray(page).save(folder / f"page-{number}.jpg", quality=80, subsampling=0, dpi=(DPI, DPI))


def _stamp(image: Array, crossing: Crossing, x: float, y: float, care: float) -> None:
    flaws = 0 if crossing.reprinted else 0.8 - 0.35 * care  # a forger picks a clean original
    die = crossing.die()
    dyed, scale = press(die, crossing.day, flaws, zoom=_MM / PIXELS_PER_MM).dyed, 1 if die.ring else 0.85
    if crossing.reprinted:
        dyed = reprint(enlarged(dyed), FINENESS * DPI / scale, arrays())
        scale /= FINENESS
    angle = gauss(0, 0.1) + pick([0, 0, 0, 0, math.pi]) if chance(care) else hand_angle()
    overprint(image, dyed, placement(middle(dyed), x, y, scale, angle))


def _scanned(leaf: Array) -> Array:
    """Slightly askew on the glass, with the cover showing round the edge."""
    height, width = leaf.shape[:2]
    image = blank(width + 70, height + 70, (0.95, 0.95, 0.96))
    matrix = placement(middle(leaf), *middle(image), 1, uniform(-0.012, 0.012))
    beyond = Plate(width, height)
    beyond.fill(rectangle(5, 5, width - 5, height - 5, 3 * _MM))
    leaf[beyond.mask < 128] = (242, 242, 245)
    cv2.polylines(
        leaf, [rectangle(5, 5, width - 5, height - 5, 3 * _MM).astype(np.int32)], True, (52, 44, 78), 6, cv2.LINE_AA
    )
    paste(image, leaf, matrix)
    tint(image, as_mask(0.3 + 0.07 * noise(image.shape, 160) + 0.05 * noise(image.shape, 3)), (0.5, 0.45, 0.3), 0.2)
    return cv2.GaussianBlur(image, (0, 0), 0.4)

"""Dies in the Schengen layout: the area's own, and its neighbours' look-alikes."""

import math
from dataclasses import replace

import numpy as np

from stampwise.geometry import Frame
from stampwise.networks.vocabulary import LOOK_ALIKE_LETTERS, SCHENGEN_LETTERS

from . import lettering
from .chance import arrays, chance, digits, gauss, pick, uniform, weighted, whole
from .daters import DateStyle
from .die import MARGIN, Die
from .lettering import phrase, strip
from .plate import Plate, rectangle
from .wording import any_place
from .words import foreign_words, set_words

# Side views in a unit square, one outline a row.
# fmt: off
_VEHICLES = {
    "air": [
        [(0, .12), (.07, .1), (.19, .43), (.84, .39), (.94, .45), (1, .58), (.9, .67), (.1, .63)],
        [(.62, .62), (.36, .97), (.28, .97), (.42, .62)],
        [(.44, .41), (.35, .14), (.41, .14), (.6, .4)],
    ],
    "road": [
        [(0, .76), (.03, .48), (.21, .41), (.33, .1), (.66, .1), (.79, .42), (.98, .52), (1, .76)],
        [(.29, .41), (.37, .19), (.63, .19), (.71, .41)],
        [(.14, .76), (.17, .95), (.23, 1), (.29, .95), (.32, .76)],
        [(.68, .76), (.71, .95), (.77, 1), (.83, .95), (.86, .76)],
    ],
    "sea": [
        [(0, .58), (1, .48), (.87, .96), (.07, .96)],
        [(.14, .57), (.19, .31), (.7, .31), (.81, .5)],
        [(.38, .31), (.37, .04), (.5, .04), (.55, .31)],
    ],
    "rail": [
        [(.03, .74), (.03, .06), (.31, .06), (.31, .34), (.96, .36), (.98, .74)],
        [(.73, .35), (.72, .07), (.86, .07), (.85, .35)],
        *[[(x, .74), (x + .03, .96), (x + .14, .96), (x + .17, .74)] for x in (.1, .4, .7)],
    ],
}
# fmt: on


def draw_vehicle(plate: Plate, mode: str, x: float, y: float, width: float, height: float) -> None:
    thickness, solid, heading = uniform(1, 2.3), chance(0.18), pick([1, 1, 1, -1])
    for part in _VEHICLES[mode]:
        points = (arrays().normal(part, 0.015) - 0.5) * (width * heading, height) + (x, y)
        if solid:
            plate.fill(points)
        plate.stroke(points, thickness, closed=True)


def draw_ring(plate: Plate, letters: str, x: float, y: float, radius: float) -> None:
    """Country letters among twelve stars; neighbours often use a plain circle."""
    if letters in SCHENGEN_LETTERS or chance(0.45):
        tips = np.arange(10) * math.pi / 5
        star = np.c_[np.sin(tips), -np.cos(tips)] * np.tile([1, uniform(0.4, 0.8)], 5)[:, None]
        star *= radius * uniform(0.07, 0.23)
        for hour in np.arange(12) * math.pi / 6:
            plate.fill(np.add(star, (x + radius * math.sin(hour), y + radius * math.cos(hour))))
    elif chance(0.8):
        plate.stroke(rectangle(x - radius, y - radius, x + radius, y + radius, radius), uniform(1, 2.5), closed=True)
    height = radius * {1: uniform(0.62, 1.3), 2: uniform(0.52, 0.95), 3: uniform(0.46, 0.75)}[len(letters)]
    text = strip(letters, lettering.font("sans" if chance(0.9) else "serif"))
    width = min(text.shape[1] * height / lettering.CAP_HEIGHT * uniform(0.85, 1.25), radius * uniform(1.25, 1.6))
    plate.fit(text, gauss(x, radius * 0.03), gauss(y, radius * 0.03), width, height * 1.5)


def draw_arrow(plate: Plate, direction: str, left: float, top: float, width: float, height: float) -> None:
    """Into a box that is open to the left for entry, out of it for exit."""
    entering, thickness = direction == "entry", uniform(2.2, 4)
    mouth = left + width * (uniform(0.08, 0.25) if entering else uniform(0.2, 0.4))
    box = rectangle(mouth, top, left + width, top + height, height * uniform(0.02, 0.22))
    lip = height * uniform(0, 0.28)
    sides = box if chance(0.7) else box[6:22]
    plate.stroke([(mouth, top + lip), *sides, (mouth, top + height - lip)], thickness * uniform(0.5, 1))
    y, inner = top + height / 2, left + width * uniform(0.72, 0.88)
    tail, tip = (left, inner) if entering else (inner, left)
    barb_x, barb_y = tip + math.copysign(width * uniform(0.22, 0.36), tail - tip), height * uniform(0.2, 0.34)
    head = [(barb_x, y - barb_y), (tip, y), (barb_x, y + barb_y)]
    thickness *= uniform(0.9, 1.6)
    plate.stroke([(tail, y), (tip, y)], thickness)
    plate.stroke(head, thickness)
    if chance(0.2):
        plate.fill(head)


def _draw_frame(plate: Plate, direction: str) -> None:
    """Square corners for entry and round ones for exit, with small deliberate gaps."""
    right, bottom = plate.width - MARGIN, plate.height - MARGIN
    radius = uniform(0, 2) if direction == "entry" else uniform(18, 44)
    plate.stroke(rectangle(MARGIN, MARGIN, right, bottom, radius), uniform(1.6, 4.6), closed=True)
    for _ in range(whole(0, 6)):
        x, y, gap = uniform(40, right - 30), uniform(40, bottom - 30), uniform(1, 4)
        edge_x, edge_y = pick([MARGIN, right]), pick([MARGIN, bottom])
        across = (
            (x - gap, edge_y - 5, x + gap, edge_y + 5) if chance(0.5) else (edge_x - 5, y - gap, edge_x + 5, y + gap)
        )
        plate.fill(rectangle(*across), 0)


def schengen_die(
    letters: str | None = None, direction: str | None = None, mode: str | None = None, place: str | None = None
) -> Die:
    letters = letters or pick(list(SCHENGEN_LETTERS))
    # A few arrows contradict their corners, as on a careless forgery, so that each is learnt by itself.
    contrary = not direction and chance(0.05)
    direction = direction or pick(["entry", "exit"])
    arrow = "exit" if (direction == "entry") == contrary else "entry"
    mode = mode or weighted({"air": 5, "road": 2, "sea": 1.5, "rail": 1.5})
    turkish = letters == "TR"  # crossing point at the top, vehicle at the bottom
    width, height = 300, 300 / uniform(1.3, 1.58)
    plate = Plate(width + 2 * MARGIN, height + 2 * MARGIN)
    right, bottom = plate.width - MARGIN, plate.height - MARGIN
    _draw_frame(plate, direction)

    radius = uniform(18, 31)
    ring = Frame(MARGIN + radius + uniform(6, 19), MARGIN + radius + uniform(5, 18), 2 * radius, 2 * radius, 0)
    draw_ring(plate, letters, ring.x, ring.y, radius)

    icon_width, icon_height = (uniform(55, 90), uniform(30, 44)) if turkish else (uniform(80, 128), uniform(36, 54))
    icon_right = right - uniform(8, 24)
    icon_top = bottom - icon_height - uniform(8, 16) if turkish else MARGIN + uniform(6, 15)
    if chance(0.93 if letters in SCHENGEN_LETTERS else 0.5):
        box = rectangle(icon_right - icon_width, icon_top, icon_right, icon_top + icon_height, pick([0, 0, 0, 5]))
        plate.stroke(box, uniform(1, 2.4), closed=True)
    centre = icon_right - icon_width / 2, icon_top + icon_height / 2
    draw_vehicle(plate, mode, *centre, icon_width * uniform(0.7, 0.9), icon_height * uniform(0.55, 0.78))

    arrow_width, arrow_height = uniform(42, 58), uniform(35, 48)
    draw_arrow(plate, arrow, MARGIN + uniform(8, 18), bottom - arrow_height - uniform(7, 16), arrow_width, arrow_height)

    font, size = lettering.font("sans"), uniform(11, 18)
    number = pick("ABCDEFGHJKLMNPRS") + pick(["", " ", " "]) + digits(3) if chance(0.8) else digits(3)
    listed = any_place((SCHENGEN_LETTERS | LOOK_ALIKE_LETTERS)[letters]) if chance(0.8) else None
    text = place or (listed.text if listed else phrase(whole(4, 20)))
    name = set_words(text.title() if not place and chance(0.1) else text, font)
    room = width - arrow_width - 34
    x = right - 8 - room / 2
    if turkish:
        for y, words in ((0.15, name), (0.27, set_words(phrase(whole(7, 18)), font))):
            plate.write(words, x + 6, plate.height * y, size, room - 20)
        plate.write(set_words(number, font), plate.width * 0.46, plate.height * 0.82, size, 90)
    else:
        name = foreign_words("cyrillic", 10) if not place and chance(0.05) else name
        plate.write(name, gauss(x, 3), bottom - uniform(37, 46), size, room)
        plate.write(set_words(number, font), gauss(x, 8), bottom - uniform(15, 21), size * uniform(0.8, 1.05))
        if not place and chance(0.2):
            plate.write(set_words(phrase(whole(6, 14)), font), x, bottom - 63, size * 0.9, room)

    x, y = plate.width * uniform(0.45, 0.55), plate.height * uniform(0.44, 0.55)
    slot = Frame(x, y, uniform(160, 245), uniform(22, 39), 0)
    shape = "square-cornered" if direction == "entry" else "round-cornered"
    die = Die(plate.mask, direction, slot, "schengen", ring, mode, 0.86, 0.85, tuple(plate.lines), shape, arrow)
    if letters in SCHENGEN_LETTERS:
        return die
    style: DateStyle = pick(["schengen", "numeric"])
    return replace(die, date_style=style, black_share=0.5, red_date_share=0.5)


def look_alike_die() -> Die:
    return schengen_die("TR" if chance(0.5) else pick(list(LOOK_ALIKE_LETTERS)))

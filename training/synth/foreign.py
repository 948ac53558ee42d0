"""Dies of the rest of the world: a shape, a border, perhaps words around it, and rows of content about a date."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from stampwise.geometry import Frame

from .chance import Array, chance, digits, gauss, noise, pick, uniform, weighted, whole
from .die import MARGIN, Die
from .lettering import pictogram, strip
from .plate import Plate, as_mask, outline, rectangle
from .schengen import draw_arrow, draw_vehicle
from .wording import Wording
from .words import Words, set_words

_SHAPES = {
    "rectangle": 30, "rounded": 13, "ellipse": 14, "circle": 14, "stadium": 4, "triangle": 8, "wedge": 2,
    "hexagon": 4, "octagon": 5, "diamond": 2, "gable": 3, "trapezium": 2, "shield": 2,
}  # fmt: skip
_CURVED = ("circle", "ellipse", "stadium")
_POINTED = ("triangle", "wedge", "diamond")
_SEEN_AS = {
    "rectangle": "square-cornered", "rounded": "round-cornered", "octagon": "round-cornered", "ellipse": "oval",
    "stadium": "oval", "circle": "circle", "triangle": "triangle", "wedge": "triangle",
}  # fmt: skip


def _aspect(shape: str) -> float:
    if shape == "circle":
        return 1
    if shape in _CURVED + _POINTED:
        return uniform(1.15, 1.85)
    return uniform(*weighted({(1.15, 1.9): 62, (0.68, 1.15): 28, (1.9, 3): 10}))


class Engraver:
    """Cuts one die from the outside in. `inset` is how far in from the edge it has got."""

    def __init__(self, shape: str, width: float, height: float, wording: Wording | None = None) -> None:
        self.plate = Plate(width + 2 * MARGIN, height + 2 * MARGIN)
        solid = Plate(self.plate.width, self.plate.height)
        solid.fill(outline(shape, width, height) + MARGIN)
        self.depth: Array = cv2.distanceTransform((solid.mask > 127).astype(np.uint8), cv2.DIST_L2, 5)
        self.inset = 0.0
        self.wording = wording or Wording()
        self.font = self.wording.font

    def line(self, thickness: float, texture: Array | float = 1) -> None:
        band = (thickness / 2 + 0.5 - np.abs(self.depth - self.inset - thickness / 2 - 1)).clip(0, 1)
        self.plate.lay(as_mask(band * texture), 0, 0)
        self.inset += thickness + uniform(2, 5)

    def around(self, text: Callable[[float], Array | Words], height: float, arcs: list[tuple[float, float]]) -> None:
        """Write along the edge. Arcs are shares of a clockwise turn from the top; one that runs back reads upright."""
        inside = (self.depth > self.inset + height * 0.6).astype(np.uint8)
        contours, _ = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        if not contours or len(contours[0]) < 80:
            return
        edge = contours[0][::-1, 0].astype(float)
        edge = np.roll(edge, -int(np.argmin(3 * np.abs(edge[:, 0] - self.plate.width / 2) + edge[:, 1])), axis=0)
        walked = np.r_[0, np.hypot(*np.diff(edge, axis=0).T).cumsum()]
        for start, end in arcs:
            length = abs(end - start) * walked[-1]
            steps = np.linspace(start, end, int(2 * length) + 24) % 1 * walked[-1]
            path = np.c_[np.interp(steps, walked, edge[:, 0]), np.interp(steps, walked, edge[:, 1])]
            self.plate.write_along(text(max(3, length / height / uniform(0.7, 1.05))), path, height)
        self.inset += height * 1.25 + 1

    def legend(self, height: float) -> None:
        half, gap = uniform(0.16, 0.33), uniform(0.03, 0.1)
        below = (1 - half - gap, half + gap) if chance(0.75) else (half + gap, 1 - half - gap)
        arcs = [(0.0, 0.98)] if chance(0.2) else [(-half, half), below]
        self.around(lambda length: self.wording.line(length, full=True), height, arcs)

    def border(self) -> bool:
        """Returns whether it shows the die's shape."""
        style = weighted({"single": 42, "double": 20, "pattern": 17, "rough": 5, "words": 8, "broken": 3, "none": 5})
        thickness = uniform(1.8, 6) if chance(0.87) else uniform(6, 11)
        if style in ("single", "double"):
            self.line(thickness)
            if style == "double":
                self.line(uniform(1.2, 3))
        elif style == "rough":
            self.line(uniform(7, 18), noise(self.depth.shape, pick([3, 5])) * 2 + uniform(0.3, 1.5))
        elif style == "broken":
            self.line(thickness, noise(self.depth.shape, pick([8, 24, 64])) * 9 + 4)
        elif style == "words":
            self.legend(uniform(10, 19))
        elif style == "pattern":
            motif = digits(4) + pick("ABX") if chance(0.4) else pick([*"VXOS*MU=I/<", "><", "- "])
            if chance(0.35):
                self.line(2)
            self.around(lambda count: strip((motif * 200)[: int(count)], self.font), uniform(6, 15), [(0, 1)])
            if chance(0.45):
                self.line(2)
        return style not in ("none", "words")

    @staticmethod
    def badge() -> Array:
        """A small round emblem."""
        plate = Plate(64, 64)
        plate.stroke(outline("circle", 56, 56) + 4, uniform(2, 8), closed=True)
        plate.fit(pictogram(), 32, 32, 40, 40)
        return plate.mask

    def side_panel(self) -> None:
        """A column of ornament or upright words beside the content."""
        inside = np.argwhere(self.depth > self.inset + 1)
        (top, left), (bottom, right) = inside.min(0), inside.max(0)
        width = uniform(16, 44)
        for x in pick([[left + width / 2], [right - width / 2], [left + width / 2, right - width / 2]]):
            if chance(0.5):
                column = np.hstack([cv2.resize(pictogram(), (48, 48))] * whole(2, 6))
                self.plate.fit(np.rot90(column, pick([1, 3])).copy(), x, (top + bottom) / 2, width * 0.9, bottom - top)
            else:
                ys = np.linspace(*pick([(top, bottom), (bottom, top)]), 2 * (bottom - top) + 24)
                words = self.wording.line((bottom - top) / width * 2, full=True)
                self.plate.write_along(words, np.c_[np.full_like(ys, x), ys], width * 0.6)
            if chance(0.6):
                inner = x + (width / 2 if x < self.plate.width / 2 else -width / 2)
                self.plate.stroke([(inner, top), (inner, bottom)], uniform(1.5, 3))
            self.depth[:, max(0, int(x - width / 2 - 3)) : int(x + width / 2 + 3)] = 0


class _Rows:
    """Fills the space that the border leaves."""

    def __init__(self, engraver: Engraver) -> None:
        self.engraver, self.plate = engraver, engraver.plate
        free = engraver.depth > engraver.inset + 1
        self.widths = free.sum(1)
        self.usable = np.flatnonzero(self.widths > 45)
        self.x = float(np.nonzero(free)[1].mean()) if len(self.usable) else 0.0
        self.arrow: str | None = None
        self.until_slot: Frame | None = None

    def room(self, y: float, height: float = 0) -> float:
        return float(self.widths[np.clip([int(y - height / 2), int(y + height / 2)], 0, len(self.widths) - 1)].min())

    def rule(self, y: float, *, dotted: bool = False) -> None:
        half = self.room(y) / 2 + 3
        if dotted:
            self.plate.mask[int(y) : int(y) + 2, int(self.x - half * uniform(0, 0.8)) : int(self.x + half) : 4] = 255
        else:
            self.plate.stroke([(self.x - half, y), (self.x + half, y)], uniform(1, 3))

    def date_slot(self, shape: str) -> Frame:
        top, bottom = self.usable[0], self.usable[-1]
        height = min(uniform(19, 37) if chance(0.8) else uniform(14, 20), (bottom - top) / 2)
        free = (0.25, 0.78) if shape not in _CURVED + _POINTED and chance(0.3) else (0.42, 0.58)
        y = top + (bottom - top) * uniform(*{"triangle": (0.58, 0.75), "wedge": (0.25, 0.4)}.get(shape, free))
        room = self.room(y, height)
        width = max(70, min(room * uniform(0.7, 1.03), height * uniform(5.2, 10.5)))
        height, spare, x = min(height, width / 4.5), room - width, self.x
        if spare > 45 and chance(0.45):
            x += spare / 2
            label = (
                set_words(pick(["DATE", "ON"]), self.engraver.font) if chance(0.4) else self.engraver.wording.line(6)
            )
            self.plate.write(label, self.x - room / 2 + 2, gauss(y, 5), uniform(9, 14), spare - 10, centred=False)
        elif spare > 60 and chance(0.5):
            ornament, size = pictogram(), uniform(16, 30)
            for side in (-1, 1):
                self.plate.fit(ornament, x + side * (room / 2 - 16), y, size, size)
        match weighted({"box": 16, "rules": 18, "dots": 10, "plain": 56}):
            case "box":
                box = rectangle(x - width / 2 - 6, y - height * 0.8, x + width / 2 + 6, y + height * 0.8, pick([0, 6]))
                self.plate.stroke(box, uniform(1.5, 3), closed=True)
            case "rules":
                self.rule(y - height * 0.85)
                self.rule(y + height * 0.85)
            case "dots":
                self.rule(y + height * 0.5, dotted=True)
        return Frame(x, y, width, height, 0)

    def _picture(self, x: float, y: float, height: float) -> None:
        if not self.arrow and height > 15 and chance(0.3):
            self.arrow = self.engraver.wording.direction
            sign = Plate(64, 56)
            draw_arrow(sign, self.arrow, 4, 4, 56, 48)
            self.plate.fit(sign.mask[:, :: pick([1, 1, -1])].copy(), x, y, height * 1.35, height * 1.2)
        elif chance(0.5):
            draw_vehicle(self.plate, pick(["air", "air", "road", "sea", "rail"]), x, y, height * 2, height)
        else:
            self.plate.fit(pictogram(), x, y, height * uniform(0.9, 1.3), height)

    def _number(self, x: float, y: float, height: float, room: float) -> None:
        text = set_words(pick(["", "", "A", "No "]) + digits(whole(2, 4)), self.engraver.font, varies=True)
        half = self.plate.write(text, x, y, height * 0.85, room) / 2 + 4
        if chance(0.4):
            box = rectangle(x - half, y - height * 0.6, x + half, y + height * 0.6, pick([0, height / 2]))
            self.plate.stroke(box, 2, closed=True)

    def row(self, content: str, y: float, height: float) -> None:
        room, words = self.room(y, height) * 0.96, self.engraver.wording.line
        side = pick([-1, 1])
        if content == "until" and room > 110:
            self.plate.write(set_words("UNTIL", self.engraver.font), self.x - room * 0.38, y, height / 2, room * 0.22)
            self.until_slot = Frame(self.x + room * 0.13, y, room * 0.72, height, 0)
        elif content == "masthead" and room > 150:  # near to the Schengen layout, and yet not it
            self.plate.fit(pick([pictogram, self.engraver.badge])(), self.x - room / 2 + height / 2, y, height, height)
            self._picture(self.x + room / 2 - height * 0.8, y, height * 0.7)
            if room > 3.4 * height:
                self.plate.write(
                    words(whole(3, 7)), self.x - 0.2 * height, y, height * uniform(0.4, 0.9), room - 2.9 * height
                )
        elif content == "pictures" and room > 5.5 * height:
            for end in pick([[side], [-1, 1]]):
                self._picture(self.x + end * (room / 2 - height), y, height)
            self.plate.write(words(whole(2, 6)), self.x, y, height * 0.85, room - 4.2 * height)
        elif content == "pictures":
            self._picture(self.x, y, height)
        elif content == "number":
            aside = room > 130 and chance(0.5)
            self._number(self.x + side * room * 0.33 * aside, y, height, room * 0.32)
            if aside and chance(0.7):
                self.plate.write(words(whole(5, 10)), self.x - side * room * 0.19, y, height * 0.8, room * 0.58)
        elif content == "form":
            self.plate.write(words(whole(5, 9)), self.x - room / 2, y, height * 0.8, room / 2, centred=False)
            self.rule(y + height * 0.4, dotted=True)
        elif room > 25:
            self.plate.write(words(max(3, room / height * uniform(0.6, 1.45))), self.x, y, height, room)

    def fill_from(self, slot: Frame, *, until: bool) -> None:
        dense, form, masthead = chance(0.28), chance(0.2), chance(0.4)
        for way, limit in ((-1, self.usable[0]), (1, self.usable[-1])):
            y = slot.y + way * slot.height * uniform(0.75, 1.1)
            while (left := (limit - y) * way) > 11:
                content = weighted({"words": 66, "pictures": 15, "number": 14, "form": 110 * form, "gap": 5})
                height = uniform(9, 15) if dense else uniform(12, 26) if chance(0.8) else uniform(26, 48)
                if until and way > 0 and left > 18:
                    content, height, until = "until", slot.height * uniform(0.85, 1.3), False
                if masthead and way < 0 and left < 75:
                    content, height, masthead = "masthead", min(left - 2, 56), False
                    y = limit + height + 2
                height = min(height, (limit - y) * way - 2)
                if content != "gap":
                    self.row(content, y + way * height / 2, height)
                y += way * height * uniform(1.25, 1.7)
                if chance(0.13) and (limit - y) * way > 0:
                    self.rule(y - way * height * 0.12)
                    y += way * 3


def foreign_die(wording: Wording | None = None) -> Die:
    wording = wording or Wording()
    shape = weighted(_SHAPES)
    aspect = _aspect(shape)
    width = 300 if aspect > 1.2 else 250 * aspect
    engraver = Engraver(shape, width, width / aspect, wording)
    bordered = engraver.border()
    if chance(0.85 if shape in _CURVED else 0.45 if shape in _POINTED else 0.06):
        engraver.legend(uniform(12, 26) if shape in _CURVED else uniform(10, 16))
        if chance(0.45):
            engraver.line(uniform(1.3, 3))
    elif shape in ("rectangle", "rounded") and chance(0.3):
        engraver.side_panel()
    rows = _Rows(engraver)
    if len(rows.usable) < 45:
        return foreign_die(Wording(wording.country, wording.direction))
    slot = rows.date_slot(shape)
    rows.fill_from(slot, until=chance(0.17))
    if not rows.until_slot and chance(0.08):  # a separate dater, pressed over the lower rows
        rows.until_slot = slot._replace(x=gauss(slot.x + 15, 10), y=slot.y + slot.height * uniform(1.4, 2.4))
    undated = chance(0.05)
    if undated:
        rows.row("words", slot.y, slot.height * 0.8)
    plate = engraver.plate
    if shape == "rectangle" and chance(0.07):  # the officer's number, outside the frame
        plate = Plate(plate.width, plate.height + 42)
        plate.lay(engraver.plate.mask, 0, 0)
        plate.lines = engraver.plate.lines
        number = set_words(digits(4), engraver.font, 6, varies=True)
        plate.write(number, plate.width / 2, plate.height - 26, uniform(20, 28))
    seen_as = _SEEN_AS.get(shape, "other") if bordered else None
    die = Die(plate.mask, "foreign", lines=tuple(plate.lines), shape=seen_as, arrow=rows.arrow)
    if undated:
        return die
    return replace(die, date_slot=slot, date_style="named" if chance(0.7) else "numeric", until_slot=rows.until_slot)

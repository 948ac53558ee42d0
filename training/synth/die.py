"""A rubber stamp's fixed face."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from stampwise.geometry import Frame

from . import lettering
from .chance import Array, chance, digits, pick, whole
from .daters import DateStyle
from .plate import Plate, TextLine, rectangle
from .words import set_words

PIXELS_PER_MM = 7
MARGIN = 8


@dataclass(frozen=True)
class Die:
    mask: Array
    family: str
    """One of the stamp network's FAMILIES."""
    date_slot: Frame | None = None
    date_style: DateStyle = "named"
    ring: Frame | None = None
    """The country letters of the Schengen layout."""
    mode: str | None = None
    black_share: float = 0.27
    red_date_share: float = 0.15
    lines: tuple[TextLine, ...] = ()
    shape: str | None = None
    """One of SHAPES, if a border shows it."""
    arrow: str | None = None
    """The direction that an arrow and its box show."""
    until_slot: Frame | None = None
    """For a second, later date."""
    design: int = field(default_factory=lambda: whole(1, 2**23))
    """The same for dies that differ only in their numbers and crossing point."""

    def reissued(self) -> "Die":
        """Another officer's die of this design."""
        plate = Plate(self.mask.shape[1], self.mask.shape[0])
        plate.lay(self.mask, 0, 0)
        for line in self.lines:
            if line.words.varies and len(line.path) == 2 and chance(0.7):
                (left, y), (right, _) = line.path
                plate.fill(rectangle(left, y - 0.55 * line.height, right, y + 0.55 * line.height), 0)
                count = len(line.words.symbols)
                text = (
                    digits(count)
                    if line.words.symbols[-1].isdigit()
                    else pick([lettering.word(), lettering.phrase(count)])
                )
                plate.write(set_words(text, varies=True), (left + right) / 2, y, line.height, right - left)
            else:
                plate.lines.append(line)
        return replace(self, mask=plate.mask, lines=tuple(plate.lines))

    @cached_property
    def hull(self) -> Array:
        solid = (self.mask > 60).astype(np.uint8)
        if self.date_slot:
            x, y, width, height, _ = self.date_slot
            cv2.rectangle(
                solid, (int(x - width / 2), int(y - height / 2)), (int(x + width / 2), int(y + height / 2)), 1
            )
        contours, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return cv2.convexHull(np.vstack(contours)).reshape(-1, 2)

"""A rubber stamp's fixed face."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from stampwise.geometry import Frame

from .chance import Array
from .daters import DateStyle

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

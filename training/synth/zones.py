"""Machine readable zones as printers set them."""

from dataclasses import dataclass

import cv2
import numpy as np

from . import lettering
from .chance import Array, chance, gauss, noise, uniform, weighted
from .plate import as_mask, resized

CELL_WIDTH, CELL_HEIGHT = 36, 56
"""One character's cell as it is drawn; its width stands for the pitch of 2.54 mm."""


class Typeface:
    """OCR-B in one printer's size and weight or, now and then, some other monospaced face."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name or weighted(
            {"OCRB": 48, "OCRBS": 30, lettering.font("mono"): 19, "OCRA": 1, "FreeMonoBold": 2}
        )
        advance = lettering.glyph("0", self.name).shape[1]
        self._widening = CELL_WIDTH / advance * (uniform(0.88, 1.1) if chance(0.85) else uniform(0.72, 1.2))
        self._cap_height = CELL_WIDTH * (uniform(0.88, 1.08) if chance(0.8) else uniform(0.78, 1.32))
        # Cuts of OCR-B differ in how much taller than the letters the digits are, and in the filler's size.
        self._digit_size, self._filler_size = uniform(0.98, 1.05), uniform(0.82, 1.1)
        self._weight = uniform(0.2, 0.62)
        self._cells: dict[str, Array] = {}

    def cell(self, character: str) -> Array:
        if character not in self._cells:
            glyph = lettering.tight_glyph(character, self.name)
            size = self._cap_height / lettering.CAP_HEIGHT
            size *= self._digit_size if character.isdigit() else self._filler_size if character == "<" else 1
            widening = min(self._widening * gauss(1, 0.025), (CELL_WIDTH - 2) / glyph.shape[1])
            anchor = 24 if character == "<" else lettering.BASELINE
            line = CELL_HEIGHT / 2 + (0 if character == "<" else self._cap_height / 2)
            glyph = resized(glyph, glyph.shape[1] * widening, glyph.shape[0] * size)
            shift = np.array([[1, 0, gauss((CELL_WIDTH - glyph.shape[1]) / 2, 0.4)], [0, 1, line - anchor * size]])
            soft = cv2.GaussianBlur(cv2.warpAffine(glyph, shift, (CELL_WIDTH, CELL_HEIGHT)), (0, 0), 1.3)
            self._cells[character] = as_mask((soft / 255 - self._weight) * 4 + 0.5) * (soft > 8)
        return self._cells[character]

    def line(self, text: str) -> Array:
        return np.hstack([self.cell(character) for character in text])


@dataclass(frozen=True)
class ZonePrint:
    mask: Array
    centres: Array
    """Lines by characters by (x, y)."""


def print_zone(lines: list[str], face: Typeface, pitch: float, leading: float | None = None) -> ZonePrint:
    """Set lines with characters `pitch` pixels apart, and `leading` pitches from one line to the next."""
    leading = leading or (uniform(1.45, 1.95) if len(lines) == 3 or chance(0.25) else uniform(1.9, 2.8))
    step = round(leading * CELL_WIDTH)
    mask = np.zeros((CELL_HEIGHT + step * (len(lines) - 1), CELL_WIDTH * len(lines[0])), np.uint8)
    for row, line in enumerate(lines):
        mask[row * step :][:CELL_HEIGHT] |= face.line(line)
    small = resized(mask, mask.shape[1] * pitch / CELL_WIDTH, mask.shape[0] * pitch / CELL_WIDTH)
    if chance(0.3):  # worn, or printed unevenly
        small = cv2.multiply(
            small, as_mask(1 + uniform(0.1, 0.3) * noise(small.shape, weighted({2: 2, 24: 1}))), scale=1 / 255
        )
    x, y = np.meshgrid((np.arange(len(lines[0])) + 0.5) * CELL_WIDTH, np.arange(len(lines)) * step + CELL_HEIGHT / 2)
    return ZonePrint(small, np.dstack([x, y]) * np.divide(small.shape, mask.shape)[::-1])

"""Tells the letter O from a zero by height, since OCR-B's digits are taller and squarer than its letters.

The glyph network sees only a few characters at once, which may all be fillers. Here the whole line is the yardstick.
"""

import numpy as np

from ..geometry import Image
from ..networks import Floats, Indices
from ..networks.vocabulary import GLYPH_HEIGHT, GLYPH_PITCH, GLYPHS

_LETTER, _ZERO = GLYPHS.index("O"), GLYPHS.index("0")
_YARDSTICKS = [GLYPHS.index(digit) for digit in "0235689"]
"""They have a stroke across both the top and the bottom."""
_FEWEST_YARDSTICKS = 4
_SHORT = 0.94
"""Of their height. On synthetic pages, 99 in 100 letters are shorter, and as many zeros are taller."""
_WEIGHT = 2
"""In log odds. A stain or an overprint can give any height, so this only settles what the network leaves open."""
_OPEN = 5
_TOP, _BOTTOM = np.arange(1, 9), np.arange(GLYPH_HEIGHT - 9, GLYPH_HEIGHT - 1)


def _heights(line: Image) -> Floats:
    """By character, from the middle of its top stroke to that of its bottom one."""
    cells = line.reshape(GLYPH_HEIGHT, -1, GLYPH_PITCH).swapaxes(0, 1)
    middles = cells[..., GLYPH_PITCH // 4 : -GLYPH_PITCH // 4].mean(2)
    ink = np.percentile(cells, 85, axis=(1, 2))[:, None] - middles

    def stroke(rows: Indices) -> Floats:
        weights = (ink[:, rows] - ink[:, rows].max(1, keepdims=True) / 2).clip(0) ** 2 + 1e-6
        return np.asarray(weights @ rows / weights.sum(1))

    return stroke(_BOTTOM) - stroke(_TOP)


def weighed_by_height(likelihoods: Floats, line: Image) -> Floats:
    """`likelihoods` holds logarithms for a straightened `line`, by column and GLYPHS."""
    best, letter, zero = likelihoods.argmax(1), likelihoods[:, _LETTER], likelihoods[:, _ZERO]
    doubtful, yardsticks = np.isin(best, (_LETTER, _ZERO)) & (abs(letter - zero) < _OPEN), np.isin(best, _YARDSTICKS)
    if not doubtful.any() or yardsticks.sum() < _FEWEST_YARDSTICKS:
        return likelihoods
    heights, weighed = _heights(line), likelihoods.copy()
    weighed[doubtful & (heights < _SHORT * np.median(heights[yardsticks])), _ZERO] -= _WEIGHT
    return np.asarray(weighed - np.logaddexp.reduce(weighed, 1, keepdims=True))

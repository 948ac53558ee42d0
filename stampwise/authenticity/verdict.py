"""Ink, copy, or undetermined, with the reason."""

from dataclasses import replace

import numpy as np

from .. import networks
from ..geometry import Image
from ..readings import Authenticity, Stamp
from ..stamps.ink import Ink, find_ink
from .measures import SMALLEST_SIDE, grain_against_paper, print_measures

_SHORTEST_STAMP = 230
"""Pixels. A small border stamp is 30 mm long, so this is about 200 dpi."""
_SHORTEST_COPY = 320
"""A Schengen stamp is this long only at 200 dpi, below which hard edges look like dots."""
_LARGEST_WINDOW = 640
_INK_SHARES = (0.02, 0.7)
_LEAST_COLOUR = 0.5
_LEAST_GRAIN = 2
_SURELY_INK = 0.05
_SURELY_COPY = 0.999
"""A well-used passport has forty stamps, and one false `copy` among them flags its holder."""

_Verdict = tuple[Authenticity, str]
_TOO_COARSE: _Verdict = "undetermined", "The scan is too coarse to show how the stamp was made. It takes 200 dpi."


def is_measurable(ink: Ink) -> bool:
    return min(ink.mask.shape) >= SMALLEST_SIDE and _INK_SHARES[0] < float(ink.strokes.mean()) < _INK_SHARES[1]


def weigh(probability: float, grain: float) -> _Verdict:
    """From the probability of a copy, and the strokes' grain against the paper's."""
    if probability >= _SURELY_COPY:
        if grain < _LEAST_GRAIN:
            return "undetermined", "The page's own fine print shows through it, and hides its texture."
        return "copy", "Its strokes have the dotted texture and mixed hues of a printer."
    if probability <= _SURELY_INK:
        return "ink", "Its strokes have the even hue and soft edges of wet ink."
    return "undetermined", "Its texture lies between wet ink and print."


def _judge(crop: Image) -> _Verdict:
    length = max(crop.shape)
    if length < _SHORTEST_STAMP:
        return _TOO_COARSE
    top, left = (max(0, (side - _LARGEST_WINDOW) // 2) for side in crop.shape[:2])
    crop = crop[top : top + _LARGEST_WINDOW, left : left + _LARGEST_WINDOW]
    if np.ptp(crop[::4, ::4], axis=2).mean() < _LEAST_COLOUR:
        return "undetermined", "The scan is grey, and the check needs colour."
    ink = find_ink(crop)
    if not is_measurable(ink):
        return "undetermined", "Too little of the stamp stands out from the page."
    verdict = weigh(networks.copy_probability(print_measures(ink)), grain_against_paper(ink))
    return _TOO_COARSE if verdict[0] == "copy" and length < _SHORTEST_COPY else verdict


def verify(image: Image, stamp: Stamp) -> Stamp:
    if stamp.sticker:
        return replace(stamp, authenticity="undetermined", authenticity_reason="An entry sticker is printed by design.")
    authenticity, reason = _judge(image[stamp.box.window])
    return replace(stamp, authenticity=authenticity, authenticity_reason=reason)

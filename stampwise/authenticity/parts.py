"""The lines of text on a stamp, and which of them vary between true impressions of its design."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry import Image
from ..networks import Floats
from ..networks.text import read_line
from ..networks.vocabulary import LINE_HEIGHT, LINE_STRETCH, WORD_ALPHABET
from ..readings import Stamp
from ..stamps.anatomy import examine
from ..stamps.lines import Line
from ..stamps.words import Words

_DIGITS = [index for index, symbol in enumerate(WORD_ALPHABET) if symbol.isdigit()]
_FEWEST_DIGITS = 2
_HALF_BAND = 0.7  # in heights of a line's capitals


@dataclass(frozen=True)
class Part:
    outline: Floats
    """On the page."""
    varies: bool


def parts_of(page: Image, stamp: Stamp) -> list[Part]:
    """From the top down. Dates, numbers and crossing points vary, and in the Schengen layout there is nothing else."""
    anatomy = examine(page, stamp.box, stamp.frame_or_box.angle)
    words = Words(page, anatomy.lines)
    places = {seen.line for seen in words.sightings if seen.term.kind == "place" and anatomy.family["office"] < 0.5}
    return [
        Part(_outline(line), anatomy.schengen_layout > 0.5 or index in places or _has_digits(page, line))
        for index, line in enumerate(words.lines)
    ]


def _has_digits(page: Image, line: Line) -> bool:
    steps = read_line(line.crop(page, LINE_HEIGHT, LINE_STRETCH))
    return bool((steps[:, _DIGITS].max(1) > 0.7).sum() >= _FEWEST_DIGITS)


def _outline(line: Line) -> Floats:
    steps = np.gradient(line.path, axis=0)
    along = steps / np.hypot(*steps.T)[:, None] * _HALF_BAND * line.height
    path, down = (
        np.vstack([line.path[0] - along[0], line.path[1:-1], line.path[-1] + along[-1]]),
        along[:, ::-1] * (-1, 1),
    )
    outline = np.vstack([path - down, (path + down)[::-1]]).astype(np.float32)
    return np.asarray(cv2.approxPolyDP(outline, 0.1 * line.height, closed=True)[:, 0])

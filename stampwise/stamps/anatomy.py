"""Turns a stamp upright, tells its family, and finds its parts."""

import math
from dataclasses import dataclass

import numpy as np

from .. import networks
from ..crops import cut
from ..geometry import Box, Frame, Image
from ..networks import Floats
from ..networks.vocabulary import FAMILIES, MARKS, MODES, STAMP_SIDE, STRIDE, StampMap

_MARGIN = 1.18
_NEARLY_UPRIGHT = math.radians(12)
_SECOND_DATE_ODDS = math.log(1 / 50)
_CELL_ROWS, _CELL_COLUMNS = np.mgrid[: STAMP_SIDE // STRIDE, : STAMP_SIDE // STRIDE]


@dataclass(frozen=True)
class Anatomy:
    """The dictionaries give probabilities."""

    family: dict[str, float]
    mark: dict[str, float]
    mode: dict[str, float]
    date_lines: tuple[Frame, ...]
    """The likeliest first. A second may hold an "until" date, or the real one."""
    ring: Frame

    @property
    def schengen_layout(self) -> float:
        return self.family["entry"] + self.family["exit"]


def _peak(maps: Floats, heat: Floats, offset: slice) -> tuple[Floats, Floats]:
    """Where the heat's peak points, in pixels of the crop, and all channels there."""
    row, column = np.unravel_index(heat.argmax(), heat.shape)
    near = (np.abs(_CELL_ROWS - row) <= 1) & (np.abs(_CELL_COLUMNS - column) <= 1)
    weights = networks.softmax(heat[near])
    channels = maps[:, near] @ weights
    cell = np.array([_CELL_COLUMNS[near], _CELL_ROWS[near]]) @ weights
    return (cell + 0.5) * STRIDE + channels[offset] * StampMap.UNIT, channels


def _on_page(view: Frame, point: Floats, log_width: float, log_height: float, angle: float) -> Frame:
    unit = StampMap.UNIT * view.width / STAMP_SIDE
    x, y = view.point(*(point / STAMP_SIDE - 0.5))
    return Frame(x, y, math.exp(log_width) * unit, math.exp(log_height) * unit, view.angle + angle)


def _date_lines(view: Frame, maps: Floats) -> tuple[Frame, ...]:
    heat, lines = maps[StampMap.DATE], list[Frame]()
    least = heat.max() + _SECOND_DATE_ODDS
    while len(lines) < 2 and heat.max() > least:
        point, channels = _peak(maps, heat, StampMap.DATE_OFFSET)
        angle = networks.heading(channels[StampMap.DATE_HEADING])
        log_width, log_height = channels[StampMap.DATE_SIZE]
        lines.append(_on_page(view, point, log_width, log_height, angle))
        x, y = (_CELL_COLUMNS + 0.5) * STRIDE - point[0], (_CELL_ROWS + 0.5) * STRIDE - point[1]
        heat = np.where(np.abs(y * math.cos(angle) - x * math.sin(angle)) < 1.4 * STRIDE, -np.inf, heat)
    return tuple(lines)


def _look(image: Image, view: Frame) -> Anatomy:
    maps, *heads = (output[0] for output in networks.run("stamp", [cut(image, view, (STAMP_SIDE, STAMP_SIDE))]))
    family, mark, mode = (
        dict(zip(names, networks.softmax(logits).tolist(), strict=True))
        for names, logits in zip((FAMILIES, MARKS, MODES), heads, strict=True)
    )
    lines = _date_lines(view, maps)
    point, channels = _peak(maps, maps[StampMap.RING], StampMap.RING_OFFSET)
    size = channels[StampMap.RING_SIZE]
    return Anatomy(family, mark, mode, lines, _on_page(view, point, size, size, lines[0].angle - view.angle))


def examine(image: Image, box: Box, angle: float) -> Anatomy:
    """Look at the stamp turned by `angle`, and once more if that proves not to be upright."""
    side = max(box.width, box.height) * _MARGIN
    view = Frame(*box.centre, side, side, angle)
    anatomy = _look(image, view)
    upright = anatomy.date_lines[0].angle
    if math.cos(upright - angle) > math.cos(_NEARLY_UPRIGHT):
        return anatomy
    return _look(image, view._replace(angle=upright))

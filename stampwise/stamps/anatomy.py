"""Turns a stamp upright, tells its family, and finds its outline and its parts."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from .. import networks
from ..crops import cut
from ..geometry import Box, Frame, Image
from ..networks import Floats
from ..networks.vocabulary import STAMP_CLASSES, STAMP_SIDE, STRIDE, StampMap
from .lines import Line, trace

LIKELIER_THAN_NOT = 0.5

_MARGIN = 1.18
_NEARLY_UPRIGHT = math.radians(10)
_WELL_FRAMED = 0.1
_CELL_ROWS, _CELL_COLUMNS = np.mgrid[: STAMP_SIDE // STRIDE, : STAMP_SIDE // STRIDE]


@dataclass(frozen=True)
class Anatomy:
    """One look of the stamp network. The dictionaries give probabilities."""

    view: Frame
    maps: Floats
    ridge: Floats
    text: Floats
    gist: Floats
    family: dict[str, float]
    mark: dict[str, float]
    mode: dict[str, float]
    shape: dict[str, float]
    arrow: dict[str, float]

    @property
    def schengen_layout(self) -> float:
        return self.family["entry"] + self.family["exit"]

    @property
    def is_office(self) -> bool:
        return self.family["office"] > LIKELIER_THAN_NOT

    @cached_property
    def lines(self) -> list[Line]:
        return trace(self.view, self.ridge[0], self.text)

    @cached_property
    def date_line(self) -> Frame:
        point, channels = self._peak(self.maps[StampMap.DATE], StampMap.DATE_OFFSET)
        log_width, log_height = channels[StampMap.DATE_SIZE]
        return self._on_page(point, log_width, log_height, networks.heading(channels[StampMap.DATE_HEADING]))

    @property
    def ring(self) -> Frame:
        point, channels = self._peak(self.maps[StampMap.RING], StampMap.RING_OFFSET)
        size = channels[StampMap.RING_SIZE]
        return self._on_page(point, size, size, self.upright - self.view.angle)

    @cached_property
    def upright(self) -> float:
        """The angle of its text on the page. Office stamps seldom have a date line to go by."""
        if not self.is_office:
            return self.date_line.angle
        cover = networks.sigmoid(self.maps[StampMap.COVER])
        return self.view.angle + networks.heading((self.maps[StampMap.HEADING] * cover).sum((1, 2)))

    @cached_property
    def outline(self) -> Floats:
        """Points on the page around the stamp."""
        cover = cv2.resize(networks.sigmoid(self.maps[StampMap.COVER]), (STAMP_SIDE, STAMP_SIDE))
        solid = (cover >= min(0.45, cover.max() / 2)).astype(np.uint8)
        edge = max(cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
        return self.view.points((cv2.convexHull(edge)[:, 0] + 0.5) / STAMP_SIDE - 0.5)

    @property
    def frame(self) -> Frame:
        return Frame.around(self.outline, self.upright)

    def _peak(self, heat: Floats, offset: slice) -> tuple[Floats, Floats]:
        """Where the heat's peak points, in pixels of the crop, and all channels there."""
        row, column = np.unravel_index(heat.argmax(), heat.shape)
        near = (np.abs(_CELL_ROWS - row) <= 1) & (np.abs(_CELL_COLUMNS - column) <= 1)
        weights = networks.softmax(heat[near])
        channels = self.maps[:, near] @ weights
        cell = np.array([_CELL_COLUMNS[near], _CELL_ROWS[near]]) @ weights
        return (cell + 0.5) * STRIDE + channels[offset] * StampMap.UNIT, channels

    def _on_page(self, point: Floats, log_width: float, log_height: float, angle: float) -> Frame:
        unit = StampMap.UNIT * self.view.width / STAMP_SIDE
        x, y = self.view.point(*(point / STAMP_SIDE - 0.5))
        return Frame(x, y, math.exp(log_width) * unit, math.exp(log_height) * unit, self.view.angle + angle)


def look(image: Image, view: Frame) -> Anatomy:
    crop = cut(image, view, (STAMP_SIDE, STAMP_SIDE))
    maps, ridge, text, gist, *heads = (output[0] for output in networks.run("stamp", [crop]))
    classes = {
        head: dict(zip(names, networks.softmax(logits).tolist(), strict=True))
        for (head, names), logits in zip(STAMP_CLASSES.items(), heads, strict=True)
    }
    return Anatomy(view, maps, ridge, text, gist, **classes)


def examine(image: Image, box: Box, angle: float) -> Anatomy:
    """Look at the stamp turned by `angle`, and once more if that proves not to show it upright and whole."""
    side = box.length * _MARGIN
    first = look(image, Frame(*box.centre, side, side, angle))
    frame = first.frame
    fitting = min(max(frame.width * _MARGIN, frame.height * _MARGIN, 0.7 * side), 1.3 * side)
    misfit = max(math.dist(frame[:2], box.centre), abs(fitting - side) / 1.5) / side
    if first.family["nothing"] > 0.97 or (
        math.cos(frame.angle - angle) > math.cos(_NEARLY_UPRIGHT) and misfit < _WELL_FRAMED
    ):
        return first
    return look(image, frame._replace(width=fitting, height=fitting))

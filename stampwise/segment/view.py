"""One look of the page network at a page."""

import math
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from .. import networks
from ..crops import resize
from ..geometry import Box, Frame, Image
from ..networks import Floats, Indices
from ..networks.vocabulary import STRIDE, PageMap
from ..readings import Portrait, StampRegion, ZoneRegion

_SIZE_STEP = 32  # the network's coarsest stride
_LONGEST_SIDE = 1.6  # times the asked side, so that a bare strip is not blown up
_LEAST_STAMP_SCORE = 0.45
_LEAST_PORTRAIT_SCORE = 0.4
_LEAST_ZONE_COVER = 0.4
_FEWEST_ZONE_COLUMNS = 12


def distinct(stamps: Iterable[StampRegion]) -> list[StampRegion]:
    """The surest of each group that overlaps by half."""
    kept: list[StampRegion] = []
    for stamp in sorted(stamps, key=lambda stamp: -stamp.score):
        if all(stamp.box.overlap(surer.box) < 0.5 for surer in kept):
            kept.append(stamp)
    return kept


class View:
    """The page, resized to about `side` by `side` pixels' worth, and the maps that the network makes of it."""

    def __init__(self, image: Image, side: float) -> None:
        height, width = image.shape[:2]
        self.scale = min(side / math.sqrt(height * width), _LONGEST_SIDE * side / max(height, width))
        small = resize(image, (max(1, round(width * self.scale)), max(1, round(height * self.scale))))
        below, right = (-length % _SIZE_STEP for length in small.shape[:2])
        padded = cv2.copyMakeBorder(small, 0, below, 0, right, cv2.BORDER_CONSTANT, value=cv2.mean(small))
        self._image = image
        self._maps = networks.run("page", [np.asarray(padded, np.uint8)])[0][0]

    def _on_page(self, cell: Floats | Indices) -> Floats:
        return (cell + 0.5) * STRIDE / self.scale

    def _objects(self, heat_channel: int, box_channels: slice, least: float) -> Iterator[tuple[float, Box, Floats]]:
        """Each peak's score, box and channels, surest first. The cells around a peak have a say in them."""
        heat = networks.sigmoid(self._maps[heat_channel])
        peaks = np.argwhere((heat >= least) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
        for row, column in sorted(peaks, key=lambda peak: -heat[tuple(peak)]):
            near = np.mgrid[
                max(row - 1, 0) : min(row + 2, len(heat)), max(column - 1, 0) : min(column + 2, heat.shape[1])
            ]
            rows, columns = near.reshape(2, -1)
            weights = heat[rows, columns] ** 2 / (heat[rows, columns] ** 2).sum()
            channels = self._maps[:, rows, columns]
            left, top, right, bottom = (
                np.exp(channels[box_channels].clip(-4, 3)) @ weights * PageMap.BOX_UNIT / self.scale
            )
            x, y = self._on_page(columns @ weights), self._on_page(rows @ weights)
            box = Box.around([(x - left, y - top), (x + right, y + bottom)], self._image)
            if box.area:
                yield float(heat[row, column]), box, channels @ weights

    def stamps(self) -> list[StampRegion]:
        found = self._objects(PageMap.STAMP, PageMap.STAMP_BOX, _LEAST_STAMP_SCORE)
        return distinct(
            StampRegion(box, networks.heading(maps[PageMap.STAMP_HEADING]), score) for score, box, maps in found
        )

    def portrait(self) -> Portrait | None:
        """The largest, since a ghost image is smaller."""
        boxes = [box for _, box, _ in self._objects(PageMap.PORTRAIT, PageMap.PORTRAIT_BOX, _LEAST_PORTRAIT_SCORE)]
        return Portrait(max(boxes, key=lambda box: box.area)) if boxes else None

    def zones(self) -> list[ZoneRegion]:
        cover = networks.sigmoid(self._maps[PageMap.ZONE])
        count, labels = cv2.connectedComponents((cover > _LEAST_ZONE_COVER).astype(np.uint8))
        zones = (self._zone(cover, *np.nonzero(labels == label)) for label in range(1, count))
        long_enough = (zone for zone in zones if zone.frame.width >= _FEWEST_ZONE_COLUMNS * zone.pitch)
        return sorted(long_enough, key=lambda zone: -zone.score * zone.frame.width)

    def _zone(self, cover: Floats, rows: Indices, columns: Indices) -> ZoneRegion:
        weights = cover[rows, columns]
        points = self._on_page(np.stack([columns, rows]))
        channels = np.average(self._maps[:, rows, columns], 1, weights)
        # A filled rectangle's sides follow from its second moments; one cell's own extent is added to them.
        spreads, axes = np.linalg.eigh(np.cov(points, aweights=weights, ddof=0))
        height, width = np.sqrt(12 * spreads.clip(0) + (STRIDE / self.scale) ** 2)
        along = axes[:, 1] if axes[:, 1] @ channels[PageMap.ZONE_HEADING] >= 0 else -axes[:, 1]
        x, y = np.average(points, 1, weights)
        frame = Frame(float(x), float(y), float(width), float(height), math.atan2(along[1], along[0]))
        return ZoneRegion(frame, math.exp(channels[PageMap.ZONE_PITCH]) * STRIDE / self.scale, float(weights.mean()))

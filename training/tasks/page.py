"""Finds stamps, portraits and MRZs on a whole page."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from stampwise.geometry import Box
from stampwise.networks.vocabulary import STRIDE, PageMap

from ..backbone import FEATURES, Pyramid, conv, output_layer
from ..losses import distance, heading_code, heat_loss, weighted_mean
from ..synth.chance import Array, weighted, whole
from ..synth.pages import OfficePages, identity_documents, visa_pages
from ..synth.plate import Plate
from ..synth.scene import Scene, Truth, bounds
from ..synth.sheet import moved, placement
from ..synth.wear import regrade, wear
from . import Task

SIDE = 320
_CELLS = SIDE // STRIDE
_Y, _X = ((np.mgrid[:_CELLS, :_CELLS] + 0.5) * STRIDE).astype(np.float32)
_LEAST_VISIBLE = 0.4


class PageNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pyramid = Pyramid()
        spread = nn.Conv2d(FEATURES, FEATURES, 3, padding=1, groups=FEATURES, bias=False)
        self.page_head = nn.Sequential(spread, conv(FEATURES, FEATURES, 1))
        self.page_maps = output_layer(FEATURES, PageMap.CHANNELS)
        self.page_maps.bias.data[[PageMap.STAMP, PageMap.PORTRAIT, PageMap.ZONE]] = -4

    def forward(self, pixels: Tensor) -> Tensor:
        return self.page_maps(self.page_head(self.pyramid(pixels)[1]))


def _object_maps(objects: Iterable[tuple[Array, Array | None]]) -> Array:
    """Channels: heat, its weight, the other targets' weight, four distances to the box, and the heading's code."""
    maps = np.zeros((11, _CELLS, _CELLS), np.float32)
    maps[1], maps[3:7] = 1, 1
    for outline, heading in objects:
        whole_box = bounds(outline)
        box = Box(*np.clip(whole_box, 0, SIDE).tolist())
        if box.area < 16:
            continue
        spread_x, spread_y = max(box.width / 8, 4.5), max(box.height / 8, 4.5)
        heat = np.exp(-0.5 * (((_X - box.centre[0]) / spread_x) ** 2 + ((_Y - box.centre[1]) / spread_y) ** 2))
        heat /= heat.max()
        if box.area < _LEAST_VISIBLE * whole_box.area:  # neither right nor wrong to report
            maps[1, (heat > 0.03) & (maps[0] < 0.05)] = 0
            continue
        own, cells = (heat > maps[0]) & (heat > 0.01), spread_x * spread_y / STRIDE**2
        maps[0, own], maps[1, own] = heat[own], np.where(heat[own] > 0.05, min(max(3 / cells, 0.25), 3), 1)
        maps[2, own] = (heat * (heat > 0.25) / cells)[own]
        maps[3:7, own] = np.stack([_X - box.left, _Y - box.top, box.right - _X, box.bottom - _Y])[:, own]
        maps[7:, own] = 0 if heading is None else np.array(heading_code(heading))[:, None]
    return maps


def _zone_maps(truth: Truth, turn: Array) -> Array:
    """Channels: how much of the cell a zone covers, its log pitch, and its heading's cosine and sine."""
    maps = np.zeros((4, _CELLS, _CELLS), np.float32)
    for zone in truth.zones:
        quad, plate = moved(zone.quad, turn), Plate(SIDE, SIDE)
        plate.fill(quad)
        cover = cv2.resize(plate.mask, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA) / 255
        along, own = quad[1] - quad[0], cover > maps[0]
        maps[0, own] = cover[own]
        maps[1:, own] = np.array([math.log(math.hypot(*along) / zone.columns / STRIDE), *heading_code(along)[:2]])[
            :, None
        ]
    return maps


def _box_loss(logs: Tensor, wanted: Tensor) -> Tensor:
    """One less the generalised IoU of boxes given as distances from a shared point."""

    def area(sides: Tensor) -> Tensor:
        return (sides[:, 0] + sides[:, 2]).clamp(min=0) * (sides[:, 1] + sides[:, 3]).clamp(min=0)

    found = logs.clamp(-4, 3).exp() * PageMap.BOX_UNIT
    shared, hull = area(torch.minimum(found, wanted)), area(torch.maximum(found, wanted)) + 1e-3
    union = area(found) + area(wanted) - shared + 1e-3
    return 2 - shared / union - union / hull


class PageTask(Task):
    batch, samples, reuse = 16, 64_000, 3
    outputs = ("maps",)

    @cached_property
    def _office(self) -> OfficePages:
        return OfficePages(self.documents)

    def network(self) -> nn.Module:
        return PageNetwork()

    def render(self) -> tuple[Array, Truth]:
        kinds: dict[Callable[[int], Scene], float] = {visa_pages: 55, identity_documents: 17, self._office: 28}
        scene = weighted(kinds)(SIDE)
        return wear(scene.image, 0.62), scene.truth

    def present(self, image: Array, truth: Truth) -> tuple[Array, ...]:
        quarters = whole(0, 3) if whole(0, 2) else 0
        turn = placement((SIDE / 2, SIDE / 2), SIDE / 2, SIDE / 2, 1, -quarters * math.pi / 2)
        stamps = [
            (moved(stamp.hull, turn), None if stamp.heading is None else turn[:2, :2] @ stamp.heading)
            for stamp in truth.stamps
        ]
        portraits = [(moved(outline, turn), None) for outline in truth.portraits]
        return (
            np.rot90(regrade(image), quarters),
            _object_maps(stamps),
            _object_maps(portraits),
            _zone_maps(truth, turn),
        )

    def losses(self, output: Tensor, *targets: Tensor) -> dict[str, Tensor]:
        stamps, portraits, zones = targets
        expected_stamps = 3 * len(output)
        headed = stamps[:, 2] * (stamps[:, 7:].abs().sum(1) > 0)
        heading = distance(output[:, PageMap.STAMP_HEADING], stamps[:, 7:])
        zone_found = torch.cat([output[:, PageMap.ZONE_PITCH, None], output[:, PageMap.ZONE_HEADING]], 1)
        zone_errors = distance(zone_found, zones[:, 1:])
        return {
            "stamp": 0.7 * heat_loss(output[:, PageMap.STAMP], stamps[:, 0], stamps[:, 1]) / expected_stamps,
            "box": 4 * weighted_mean(_box_loss(output[:, PageMap.STAMP_BOX], stamps[:, 3:7]), stamps[:, 2]),
            "heading": 0.4 * weighted_mean(heading.sum(1), headed),
            "portrait": 0.4
            * heat_loss(output[:, PageMap.PORTRAIT], portraits[:, 0], portraits[:, 1])
            / expected_stamps,
            "portrait box": 0.6
            * weighted_mean(_box_loss(output[:, PageMap.PORTRAIT_BOX], portraits[:, 3:7]), portraits[:, 2], 8),
            "zone": 0.012 * heat_loss(output[:, PageMap.ZONE], zones[:, 0], 16 / len(output)),
            "pitch": 1.2 * weighted_mean(zone_errors[:, 0], zones[:, 0], 100),
            "zone heading": 0.15 * weighted_mean(zone_errors[:, 1:].sum(1), zones[:, 0], 100),
        }

"""Looks at one stamp: what it is, and where its date and its country letters lie."""

import math
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stampwise.geometry import Box
from stampwise.networks.vocabulary import FAMILIES, MARKS, MODES, STAMP_SIDE, STRIDE, StampMap

from ..backbone import DEEP_FEATURES, FEATURES, Pyramid, conv, output_layer
from ..synth import artwork, labels, office
from ..synth.chance import Array, chance, gauss, pick, uniform, weighted, whole
from ..synth.die import PIXELS_PER_MM
from ..synth.ink import ink_colour, press
from ..synth.marks import strike
from ..synth.pages import OfficePages, furnish
from ..synth.paper import backdrop
from ..synth.scene import Scene, SeenStamp, any_tilt, bounds, camera
from ..synth.sheet import any_hue
from ..synth.supplies import HANDWRITING, border_die, crowd, scribble
from ..synth.wear import wear
from . import Task
from .page import heading_code

_UNKNOWN = -100  # what cross-entropy ignores
_CELLS = STAMP_SIDE // STRIDE
_CENTRES = torch.cartesian_prod(*[(torch.arange(_CELLS) + 0.5) * STRIDE] * 2).flip(1).T  # (x, y) by cell
_SURROUNDINGS = Box(-60, -60, 60, 60)


class StampNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pyramid = Pyramid()
        self.stamp_maps = output_layer(FEATURES, StampMap.CHANNELS)
        self.coarse, self.fine = conv(DEEP_FEATURES, 192, 1), conv(FEATURES, 96, 1)
        self.classes = nn.Linear(192 + 96, len(FAMILIES) + len(MARKS) + len(MODES))

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        fine, coarse = self.pyramid(pixels)
        summary = torch.cat([self.coarse(coarse).mean((2, 3)), self.fine(fine).amax((2, 3)) / 4], 1)
        return self.stamp_maps(fine), *self.classes(summary).split([len(FAMILIES), len(MARKS), len(MODES)], 1)


def _turn() -> float:
    """How far from upright the page network leaves a stamp."""
    return weighted({gauss(0, 0.1): 55, gauss(whole(0, 3) * math.pi / 2, 0.15): 30, uniform(0, math.tau): 15})


def _looking_at(centre: tuple[float, float], size_mm: float, angle: float) -> Array:
    aim = gauss(centre[0], 0.035 * size_mm), gauss(centre[1], 0.035 * size_mm)
    return camera(STAMP_SIDE, aim, STAMP_SIDE * uniform(0.64, 1.02) / size_mm, angle, any_tilt())


def _visa_page(size_mm: float) -> Scene:
    scene = Scene(
        backdrop(STAMP_SIDE, STAMP_SIDE, uniform(0.6, 1.4), renewal=0.003), _looking_at((0, 0), size_mm, _turn())
    )
    furnish(scene, _SURROUNDINGS, 0.25)
    return scene


def _border_stamp() -> tuple[Scene, SeenStamp, str]:
    if chance(0.025):
        scene = _visa_page(50)
        scene.stick(labels.ENTRY_STICKERS.take(0.2), (0, 0))
        return scene, scene.truth.stamps[-1], "crossing"
    impression = press(border_die(0.3))
    scene = _visa_page(max(impression.dyed.shape) / PIXELS_PER_MM)
    if chance(0.06):
        scene.stick(labels.FEE_STICKERS.take(), (gauss(0, 22), gauss(0, 22)), pick([0, math.pi / 2]))
    crowd(scene.image, 0.85 * STAMP_SIDE, pick([0, 0, 1, 1, 2, 2, 3, 4]), (0.36, 1))
    mark = "crossing"
    if impression.die.ring and chance(0.12):
        mark = pick(MARKS[1:]) if impression.die.family == "entry" else "annulled"
        impression = strike(impression, mark)
    seen = scene.stamp(impression, scene.matrix(impression.dyed, (0, 0), 1 / PIXELS_PER_MM, skew=0.03))
    for _ in range(pick([0, 0, 0, 1, 2])):
        scribble(scene.image, uniform(40, 130))
    if chance(0.12):  # cut by the edge of the scan
        np.rot90(scene.image, whole(0, 3))[: whole(10, 50)] = whole(0, 255)
    return scene, seen, mark


def _no_stamp() -> Scene:
    size = uniform(25, 70)
    scene = _visa_page(size)
    match weighted({"artwork": 5, "writing": 2, "sticker": 2, "document": 3, "cover": 1.5, "paper": 1.5}):
        case "artwork":
            mask = pick([artwork.SEALS, artwork.ENGRAVINGS]).take()
            scene.print(mask, any_hue(uniform(0.1, 0.7), uniform(0.1, 0.8)), (0, 0), size, uniform(0.25, 0.95))
        case "writing":
            scene.print(HANDWRITING.take(), ink_colour(), (0, 0), size)
        case "sticker":
            scene.stick(labels.FEE_STICKERS.take(0.2), (0, 0), size=size / 55)
        case "cover":
            scene.stick(labels.COVERS.take(0.2), (gauss(0, 10), gauss(0, 15)))
        case "document":
            scene.stick(labels.IDENTITY_DOCUMENTS.take(), (uniform(-40, 40), uniform(-28, 28)))
    crowd(scene.image, 0.85 * STAMP_SIDE, pick([0, 0, 1, 2]), (0.85, 1.2))
    return scene


def _date_targets(line: Array | None) -> list[float]:
    if line is None:
        return [0] * 9
    left, right, top = line
    centre = (left + right) / 2
    sizes = math.dist(left, right), 2 * math.dist(top, centre)
    return [1, *centre, *np.log(np.divide(sizes, StampMap.UNIT)), *heading_code(right - left)]


def _ring_targets(ring: Array | None) -> list[float]:
    return [0] * 4 if ring is None else [1, *ring[0], math.log(2 * math.dist(*ring) / StampMap.UNIT)]


def _point_loss(maps: Tensor, wanted: Tensor, emphasis: list[float]) -> tuple[Tensor, Tensor]:
    """For a channel that peaks at a point, then the offset to it and other values: the peak's loss and the values'."""
    present, offsets = wanted[:, 0], wanted[:, 1:3, None] - _CENTRES
    near = (-(offsets**2).sum(1) / 50).softmax(1)
    peak = functional.kl_div(maps[:, 0].log_softmax(1), near, reduction="none").sum(1)
    values = torch.cat([offsets / StampMap.UNIT, wanted[:, 3:, None].expand(-1, -1, _CELLS**2)], 1)
    errors = (
        functional.smooth_l1_loss(maps[:, 1:], values, beta=0.04, reduction="none") * torch.tensor(emphasis)[:, None]
    )
    return (peak * present).mean(), ((errors.sum(1) * near).sum(1) * present).mean()


class StampTask(Task):
    batch, samples, reuse = 48, 240_000, 3
    outputs = ("maps", "family", "mark", "mode")

    @cached_property
    def _office(self) -> OfficePages:
        return OfficePages(self.documents)

    def network(self) -> nn.Module:
        return StampNetwork()

    def _office_view(self) -> tuple[Scene, SeenStamp | None]:
        page, subject = self._office.page(), weighted({"real": 2, "stamp": 4, "logo": 1.5, "print": 2.5})
        boxes = [bounds(box / office.PIXELS_PER_MM) for box in page.boxes]
        if subject == "real" and boxes:
            box = pick(boxes)
            scene = self._office.view(page, STAMP_SIDE, _looking_at(box.centre, max(box.width, box.height), _turn()))
            return scene, scene.truth.stamps[0]
        size = uniform(30, 70)
        spot = uniform(25, 185), uniform(15, 60) if chance(0.4) else uniform(15, 280)
        if any(math.dist(spot, box.centre) < 0.5 * size + 0.3 * box.width for box in boxes):
            return self._office_view()
        scene = self._office.view(page, STAMP_SIDE, _looking_at(spot, size, _turn()))
        if subject == "logo":
            self._office.add_logo(scene, spot)
        if subject != "stamp":
            return scene, None
        impression = self._office.impressions.take(0.5)
        return scene, scene.stamp(impression, scene.matrix(impression.dyed, spot, size / max(impression.dyed.shape)))

    def render(self) -> tuple[Array, Array]:
        seen: SeenStamp | None = None
        mark = "crossing"
        match weighted({"border": 76, "office": 13, "nothing": 11}):
            case "border":
                scene, seen, mark = _border_stamp()
            case "office":
                scene, seen = self._office_view()
            case _:
                scene = _no_stamp()
        seen = seen or SeenStamp(np.empty((0, 2)), "nothing")
        classes = [
            FAMILIES.index(seen.family),
            MARKS.index(mark) if seen.mode else _UNKNOWN,
            MODES.index(seen.mode) if seen.mode else _UNKNOWN,
        ]
        targets = [*classes, *_date_targets(seen.date_line), *_ring_targets(seen.ring)]
        return wear(scene.image, 0.58), np.array(targets, np.float32)

    def losses(self, output: tuple[Tensor, ...], *targets: Tensor) -> dict[str, Tensor]:
        maps, family, mark, mode = output
        classes, date, ring = targets[0].split([3, 9, 4], 1)
        maps, classes = maps.flatten(2), classes.long()
        date_peak, date_values = _point_loss(maps[:, : StampMap.RING], date, [2, 3, 1.5, 1, 1, 1, 1, 3])
        ring_peak, ring_values = _point_loss(maps[:, StampMap.RING :], ring, [2, 2, 2])
        return {
            "date": date_peak,
            "date frame": date_values,
            "ring": 0.6 * ring_peak + ring_values,
            "family": 1.5 * functional.cross_entropy(family, classes[:, 0], label_smoothing=0.01),
            "mark": 0.4 * functional.cross_entropy(mark, classes[:, 1]),
            "mode": 0.25 * functional.cross_entropy(mode, classes[:, 2], label_smoothing=0.02),
        }

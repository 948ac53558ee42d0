"""Looks at one stamp: what it is, how far it reaches, where its parts and words lie, and what its design is."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stampwise.networks.vocabulary import GIST_LENGTH, STAMP_CLASSES, STAMP_SIDE, STRIDE, StampMap, TextMap

from ..backbone import DEEP_FEATURES, FEATURES, STEM_FEATURES, Pyramid, conv, output_layer
from ..losses import distance, heading_code, weighted_mean
from ..synth import closeups
from ..synth.chance import Array, weighted
from ..synth.closeups import CloseUp, Pair
from ..synth.pages import OfficePages
from ..synth.plate import Plate
from ..synth.scene import SeenStamp
from ..synth.wear import regrade, wear
from . import Task

_UNKNOWN = -100  # what cross-entropy ignores
_CELLS = STAMP_SIDE // STRIDE
_CENTRES = torch.cartesian_prod(*[(torch.arange(_CELLS) + 0.5) * STRIDE] * 2).flip(1).T  # (x, y) by cell
_MIDDLE = (-((_CENTRES - STAMP_SIDE / 2) ** 2).sum(0) / (0.3 * STAMP_SIDE) ** 2).exp().reshape(1, 1, _CELLS, _CELLS)
_CLASS_COUNTS = [len(names) for names in STAMP_CLASSES.values()]
_CLASS_WEIGHTS = {"family": 1.8, "mark": 0.4, "mode": 0.25, "shape": 0.3, "arrow": 0.4}
_RIDGE_SPREAD = 1.5
_TEMPERATURE = 0.12


class StampNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pyramid = Pyramid()
        self.stamp_maps = output_layer(FEATURES, StampMap.CHANNELS)
        self.coarse, self.fine = conv(DEEP_FEATURES, 192, 1), conv(FEATURES, 96, 1)
        self.classes = nn.Linear(192 + 96, sum(_CLASS_COUNTS))
        self.text_context, self.text_detail = conv(FEATURES, 32, 1), conv(STEM_FEATURES, 32, 1)
        self.text_mix, self.text_maps = conv(32, 32), output_layer(32, 4 + TextMap.CHANNELS)
        self.text_maps.bias.data[:4] = -3
        self.design_parts = conv(FEATURES, 160, 1)
        self.design = nn.Sequential(
            conv(192 + 2 * 160, 384, 1),
            nn.Conv2d(384, GIST_LENGTH, 1, bias=False),
            nn.BatchNorm2d(GIST_LENGTH, affine=False),
        )

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        stem, fine, coarse = self.pyramid(pixels)
        maps, gist = self.stamp_maps(fine), self.coarse(coarse).mean((2, 3), keepdim=True)
        classes = self.classes(torch.cat([gist.flatten(1), self.fine(fine).amax((2, 3)) / 4], 1))
        context = functional.interpolate(self.text_context(fine), scale_factor=2.0)
        ridge, text = self.text_maps(self.text_mix(context + self.text_detail(stem))).split([4, TextMap.CHANNELS], 1)
        # The middle and the rim are pooled apart, which tells layouts apart whichever way they are turned.
        cover, parts = maps[:, StampMap.COVER, None].detach().sigmoid() + 0.01, self.design_parts(fine)
        pooled = [
            (parts * zone).sum((2, 3), keepdim=True) / zone.sum((2, 3), keepdim=True)
            for zone in (cover * _MIDDLE, cover * (1 - _MIDDLE))
        ]
        signature = functional.normalize(self.design(torch.cat([gist, *pooled], 1)).flatten(1))
        return maps, functional.pixel_shuffle(ridge, 2), text, signature, *classes.split(_CLASS_COUNTS, 1)


def _class_targets(view: CloseUp) -> list[int]:
    die = view.stamp and view.stamp.die
    bordered = die if die and view.stamp and view.stamp.family != "office" else None
    known = {
        "family": view.stamp.family if view.stamp else "nothing",
        "mark": die and die.ring and view.mark,
        "mode": die and die.mode,
        "shape": bordered and bordered.shape,
        "arrow": bordered and (bordered.arrow or "none"),
    }
    return [names.index(known[head]) if known[head] else _UNKNOWN for head, names in STAMP_CLASSES.items()]


def _point_targets(stamp: SeenStamp) -> list[float]:
    """For the date line, the ring and the heading in turn: whether it is known, then its values."""
    date, ring, heading = [0.0] * 9, [0.0] * 4, [0.0] * 5
    if stamp.date_line is not None:
        left, right, top = stamp.date_line
        centre = (left + right) / 2
        sizes = math.dist(left, right), 2 * math.dist(top, centre)
        date = [1, *centre, *np.log(np.divide(sizes, StampMap.UNIT)), *heading_code(right - left)]
    if stamp.ring is not None:
        ring = [1, *stamp.ring[0], math.log(2 * math.dist(*stamp.ring) / StampMap.UNIT)]
    if stamp.heading is not None:
        heading = [1, *heading_code(stamp.heading)]
    return date + ring + heading


def _text_targets(lines: Sequence[tuple[Array, float]]) -> tuple[Array, Array]:
    """The ridge along each line, and TextMap's channels after one that says where they apply."""
    centres, cells = Plate(2 * STAMP_SIDE, 2 * STAMP_SIDE), STAMP_SIDE // TextMap.STRIDE
    owner, values = np.zeros((cells, cells), np.int32), [[0.0] * (1 + TextMap.CHANNELS)]
    for path, height in lines:
        centres.stroke(2 * path - 0.5, 1)
        for start, end in pairwise(path):
            first, last = np.round((np.array([start, end]) / TextMap.STRIDE - 0.5) * 8).astype(int).tolist()
            cv2.line(owner, first, last, len(values), 1, cv2.LINE_4, 3)
            values.append([1, math.log(height / TextMap.UNIT), *heading_code(end - start)])
    away: Array = cv2.distanceTransform((centres.mask < 110).astype(np.uint8), cv2.DIST_L2, 3) / 2
    side = STAMP_SIDE // TextMap.RIDGE_STRIDE
    away = cv2.resize(away.clip(0, 20), (side, side), interpolation=cv2.INTER_LINEAR)
    owner = np.where(owner, owner, cv2.dilate(owner.astype(np.float32), np.ones((3, 3))).astype(np.int32))
    return np.exp(-0.5 * (away / _RIDGE_SPREAD) ** 2), np.array(values, np.float32)[owner].transpose(2, 0, 1)


def _targets(view: CloseUp) -> list[Array]:
    stamp = view.stamp or SeenStamp(np.zeros((1, 2)), "nothing")
    plate = Plate(STAMP_SIDE, STAMP_SIDE)
    plate.fill(stamp.hull - 0.5)
    cover = cv2.resize(plate.mask, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA) / np.float32(255)
    flags = [view.stamp is not None, stamp.lines is not None, view.design]
    numbers = np.array([*_class_targets(view), *flags, *_point_targets(stamp)], np.float32)
    return [numbers, cover, *_text_targets(stamp.lines or ())]


def _point_loss(maps: Tensor, wanted: Tensor, emphasis: list[float]) -> tuple[Tensor, Tensor]:
    """For a channel that peaks at a point, then the offset to it and other values: the peak's loss and the values'."""
    present, offsets = wanted[:, 0], wanted[:, 1:3, None] - _CENTRES
    near = (-(offsets**2).sum(1) / 60).softmax(1)
    peak = functional.kl_div(maps[:, 0].log_softmax(1), near, reduction="none").sum(1)
    values = torch.cat([offsets / StampMap.UNIT, wanted[:, 3:, None].expand(-1, -1, _CELLS**2)], 1)
    errors = distance(maps[:, 1:], values) * torch.tensor(emphasis)[:, None]
    return (peak * present).mean(), ((errors.sum(1) * near).sum(1) * present).mean()


def _excess(logits: Tensor, shares: Tensor) -> Tensor:
    """Binary cross-entropy of each map, less the part that soft targets make unavoidable."""
    loss = functional.binary_cross_entropy_with_logits(logits, shares, reduction="none")
    return (loss - functional.binary_cross_entropy(shares, shares, reduction="none")).mean((1, 2))


def _design_loss(signatures: Tensor, designs: Tensor) -> Tensor:
    """Each view must pick out its twin among the batch's other designs."""
    signatures, designs = signatures[designs > 0], designs[designs > 0]
    twins = torch.arange(len(designs)) ^ 1
    same = (designs[:, None] == designs) & (twins[:, None] != torch.arange(len(designs)))
    return functional.cross_entropy((signatures @ signatures.T / _TEMPERATURE).masked_fill(same, -1e4), twins)


class StampTask(Task):
    """Samples come in pairs, which show one design twice where they have one."""

    batch, samples, reuse = 24, 80_000, 2.5
    outputs = ("maps", "ridge", "text", "signature", *STAMP_CLASSES)

    @cached_property
    def _office(self) -> OfficePages:
        return OfficePages(self.documents)

    def network(self) -> nn.Module:
        return StampNetwork()

    def render(self) -> tuple[Array, list[Array]]:
        kinds: dict[Callable[[], Pair], float] = {
            closeups.border_stamps: 62,
            lambda: closeups.office_stamps(self._office): 18,
            lambda: (closeups.no_stamp(), closeups.office_print(self._office)): 15,
            lambda: (closeups.office_print(self._office), closeups.office_print(self._office)): 7,
        }
        pair = weighted(kinds)()
        images = np.stack([wear(view.image, 0.48) for view in pair])
        return images, [np.stack(column) for column in zip(*map(_targets, pair), strict=True)]

    def present(self, image: Array, truth: list[Array]) -> tuple[Array, ...]:
        return np.stack([regrade(view) for view in image]), *truth

    def collate(self, column: Sequence[Array]) -> Array:
        return np.concatenate(column)

    def losses(self, output: tuple[Tensor, ...], *targets: Tensor) -> dict[str, Tensor]:
        maps, ridge, text, signatures, *heads = output
        numbers, cover, wanted_ridge, wanted_text = targets
        classes, flags, date, ring, heading = numbers.split([len(heads), 3, 9, 4, 5], 1)
        is_stamp, has_lines, designs = flags.T
        points = maps.flatten(2)
        date_peak, date_values = _point_loss(points[:, : StampMap.RING], date, [2, 3, 1.5, 1, 1, 1, 1, 3])
        ring_peak, ring_values = _point_loss(points[:, StampMap.RING : StampMap.COVER], ring, [2, 2, 2])
        turned = distance(maps[:, StampMap.HEADING], heading[:, 1:, None, None].expand(-1, -1, _CELLS, _CELLS)).sum(1)
        on_text = wanted_text[:, 0] * functional.max_pool2d(wanted_ridge, 2) ** 2
        text_errors = (distance(text, wanted_text[:, 1:]) * torch.tensor([3, 0.6, 0.6, 1, 1])[:, None, None]).sum(1)
        return {
            "date": date_peak + date_values,
            "ring": 0.6 * ring_peak + ring_values,
            "cover": 6 * weighted_mean(_excess(maps[:, StampMap.COVER], cover), is_stamp),
            "heading": 0.25 * weighted_mean(turned, cover * heading[:, 0, None, None]),
            "ridge": 45 * weighted_mean(_excess(ridge[:, 0], wanted_ridge), has_lines),
            "text": 0.7 * weighted_mean(text_errors, on_text),
            "design": 0.6 * _design_loss(signatures, designs),
        } | {
            name: _CLASS_WEIGHTS[name] * functional.cross_entropy(logits, wanted, label_smoothing=0.005).nan_to_num()
            for name, logits, wanted in zip(STAMP_CLASSES, heads, classes.long().T, strict=True)
        }

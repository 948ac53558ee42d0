"""Marks the pixels of stamp ink, apart from paper, print and handwriting."""

import math
from functools import cached_property

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..backbone import Residual, conv, output_layer
from ..labelled import labelled_pages
from ..synth.chance import Array, chance, gauss, log_uniform, pick, uniform, whole
from ..synth.pages import OfficePages
from ..synth.paper import backdrop
from ..synth.sheet import middle, overprint, placement
from ..synth.supplies import IMPRESSIONS, hand_angle, scribble
from ..synth.wear import regrade, wear
from . import Task

_SIDE, _PATCH = 112, 64
_INKED = 0.33
"""A pixel is ink where it has this share of the stamp's full strength."""


class InkNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.at_1 = conv(3, 16)
        self.at_2 = nn.Sequential(conv(16, 24, 3, 2), conv(24, 24))
        context = (Residual(conv(32, 32, dilation=spread)) for spread in (1, 2, 4))
        self.at_4 = nn.Sequential(conv(24, 32, 3, 2), *context, conv(32, 24, 1))
        self.back_at_2 = conv(24, 16)
        self.back_at_1 = nn.Sequential(conv(16, 16, 1), output_layer(16, 1))

    def forward(self, pixels: Tensor) -> Tensor:
        at_1 = self.at_1(pixels / 64 - 3)
        at_2 = self.at_2(at_1)
        halved = self.back_at_2(at_2 + functional.interpolate(self.at_4(at_2), scale_factor=2.0))
        return self.back_at_1(at_1 + functional.interpolate(halved, scale_factor=2.0))


def _window(image: Array, centre: tuple[float, float], scale: float, angle: float) -> Array:
    matrix = placement(centre, _SIDE / 2, _SIDE / 2, scale, angle)[:2]
    return cv2.warpAffine(image, matrix, (_SIDE, _SIDE), borderMode=cv2.BORDER_REFLECT)


class InkTask(Task):
    batch, samples, reuse = 32, 120_000, 4
    outputs = ("ink",)

    @cached_property
    def _office(self) -> OfficePages:
        return OfficePages(self.documents)

    @cached_property
    def _real(self) -> list[tuple[Array, Array, Array]]:
        """Each masked page, its mask, and its dark spots. The sharper scans come several times."""
        pages = []
        for page in labelled_pages(self.documents) if self.documents else ():
            if page.mask and page.stamps:
                image, mask = page.image, np.asarray(cv2.imread(page.mask, cv2.IMREAD_GRAYSCALE))
                pages += [(image, mask, np.argwhere(image[::3, ::3].min(2) < 170) * 3)] * (page.dpi // 100) ** 4
        return pages

    def network(self) -> nn.Module:
        return InkNetwork()

    def _real_window(self, *, on_ink: bool) -> tuple[Array, Array]:
        image, mask, dark = pick(self._real)
        spots = dark[mask[*dark.T] > 127] if on_ink else dark
        y, x = pick(spots if len(spots) else dark)
        view = (gauss(x, 15), gauss(y, 15)), log_uniform(0.8, 1.5), pick([0, uniform(0, math.tau)])
        return _window(image, *view), _window(mask, *view)

    def render(self) -> tuple[Array, Array]:
        if self._real and chance(0.25):
            image, mask = self._real_window(on_ink=True)
            return np.roll(image, pick([0, 0, 1, 2]), 2), mask
        in_office = bool(self._real) and chance(0.5)
        image, mask = backdrop(_SIDE, _SIDE, uniform(1, 2.4)), np.zeros((_SIDE, _SIDE), np.uint8)
        if in_office:
            image, mask = self._real_window(on_ink=False)
        bare = np.full_like(image, 255)
        for _ in range(1 if in_office else pick([1, 1, 2])):
            dyed = (self._office.impressions if in_office else IMPRESSIONS).take(0.1).dyed
            spot = uniform(0, _SIDE), uniform(0, _SIDE)
            matrix = placement(middle(dyed), *spot, log_uniform(0.5, 1.4), hand_angle())
            overprint(image, dyed, matrix, uniform(0.55, 1))
            overprint(bare, cv2.convertScaleAbs(dyed, alpha=255 / max(40, int(dyed.max()))), matrix)
        if chance(0.2):
            scribble(image, uniform(90, 250))
        inked = np.where(bare.min(2) < 255 * (1 - _INKED), 255, 0).astype(np.uint8)
        return wear(image, 0.7) if chance(0.6) else image, np.maximum(inked, mask)

    def present(self, image: Array, truth: Array) -> tuple[Array, ...]:
        top, left, quarters = whole(0, _SIDE - _PATCH), whole(0, _SIDE - _PATCH), whole(0, 3)
        patch, mask = (np.rot90(part[top : top + _PATCH, left : left + _PATCH], quarters) for part in (image, truth))
        return regrade(np.ascontiguousarray(patch)), mask[None] / np.float32(255)

    def losses(self, output: Tensor, *targets: Tensor) -> dict[str, Tensor]:
        (mask,) = targets
        # An edge that is off by one pixel matters little; a stroke that is missed or invented matters much.
        edge = functional.max_pool2d(mask, 3, 1, 1) - mask
        loss = functional.binary_cross_entropy_with_logits(output, mask, 1 - 0.7 * edge, pos_weight=torch.tensor(1.3))
        return {"ink": 10 * loss}

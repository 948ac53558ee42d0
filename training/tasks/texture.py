"""Tells a printer's texture from wet ink, on a small patch of a stamp at the scan's own resolution."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stampwise.networks.vocabulary import TEXTURE_SIDE

from ..backbone import Residual, conv, output_layer
from ..synth.chance import Array, log_uniform, sample, uniform, whole
from ..synth.specimens import Specimens
from . import Task

_SLACK = 32
_OPPONENTS = [[0.02, 0.02, 0.02], [0.16, -0.08, -0.08], [0, 0.14, -0.14]]
"""Lightness and two colour axes. The colours are amplified, since a printer's dots differ most in hue."""


class TextureNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            conv(6, 24),
            conv(24, 32, 3, 2),
            conv(32, 32),
            conv(32, 48, 3, 2),
            Residual(conv(48, 48)),
            conv(48, 64, 3, 2),
        )
        self.verdict = nn.Sequential(conv(64, 64, 1), output_layer(64, 2))

    def forward(self, pixels: Tensor) -> Tensor:
        colours = functional.conv2d(pixels - 160, torch.tensor(_OPPONENTS)[..., None, None])
        detail = colours - functional.avg_pool2d(colours, 3, 1, 1, count_include_pad=False)
        features = self.layers(torch.cat([colours / 4, detail], 1).contiguous(memory_format=torch.channels_last))
        return self.verdict(features.mean((2, 3), keepdim=True))[:, :, 0, 0]


class TextureTask(Task):
    batch, samples, reuse = 64, 500_000, 6

    @cached_property
    def _specimens(self) -> Specimens:
        return Specimens(TEXTURE_SIDE + _SLACK, self.documents)

    def network(self) -> nn.Module:
        return TextureNetwork()

    def render(self) -> tuple[Array, Array]:
        specimen = self._specimens.any()
        return specimen.image, np.array([specimen.stamp_printed, specimen.paper_printed], np.float32)

    def present(self, image: Array, truth: Array) -> tuple[Array, ...]:
        top, left = whole(0, _SLACK), whole(0, _SLACK)
        patch = np.rot90(image[top : top + TEXTURE_SIDE, left : left + TEXTURE_SIDE], whole(0, 3))
        patch = patch[:, ::-1, sample(range(3), 3)] if whole(0, 3) == 0 else patch
        exposure = np.linspace(0, 1, 256) ** log_uniform(0.8, 1.25) * uniform(0.85, 1.05)
        return (255 * exposure.clip(0, 1)).astype(np.float32)[patch], truth

    def losses(self, output: Tensor, *targets: Tensor) -> dict[str, Tensor]:
        stamp, paper = functional.binary_cross_entropy_with_logits(output, targets[0], reduction="none").mean(0)
        return {"stamp": stamp, "paper": 0.4 * paper}

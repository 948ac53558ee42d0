"""What the two line readers share: their layers, their loss, and the clutter around a line."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stampwise.networks.vocabulary import DATE_SIZE, WORD_ALPHABET

from ..backbone import Residual, Standardise, collapse, conv
from ..synth.chance import Array, chance, pick, uniform
from ..synth.paper import backdrop
from ..synth.sheet import absorb
from ..synth.supplies import crowd, scribble
from . import Task

LONGEST_LABEL = DATE_SIZE[0] // 4


def on_busy_paper(dyed: Array) -> Array:
    image = backdrop(dyed.shape[1], dyed.shape[0], uniform(1, 2.4), renewal=0.0005)
    absorb(image, dyed)
    if chance(0.3):
        crowd(image, 300, pick([1, 1, 2]), (0.1, 0.55))
    if chance(0.12):
        scribble(image, uniform(90, 250))
    return image


def encoded(symbols: list[str]) -> Array:
    """DATE_ALPHABET is the start of WORD_ALPHABET, so this serves both."""
    return np.pad([WORD_ALPHABET.index(symbol) for symbol in symbols], (0, LONGEST_LABEL - len(symbols))).astype(int)


class LineTask(Task):
    """Reads a line with connectionist temporal classification (CTC)."""

    batch, reuse = 64, 3
    symbols: int

    def network(self) -> nn.Module:
        return nn.Sequential(
            Standardise(),
            conv(3, 24, 5, 2),
            conv(24, 32),
            conv(32, 64, 3, 2),
            conv(64, 64),
            conv(64, 96, 3, (2, 1)),
            Residual(conv(96, 96)),
            collapse(96, 128, (3, 1)),
            *(Residual(conv(128, 128, (1, 3), dilation=(1, spread))) for spread in (1, 2, 4, 1, 3, 1)),
            nn.Conv2d(128, self.symbols, 1),
        )

    def losses(self, output: Tensor, *targets: Tensor) -> dict[str, Tensor]:
        (labels,) = targets
        steps = output[:, :, 0].permute(2, 0, 1).log_softmax(2)
        lengths = torch.full((len(labels),), len(steps))
        loss = functional.ctc_loss(steps, labels, lengths, (labels > 0).sum(1), reduction="none", zero_infinity=True)
        return {"ctc": (loss / 6).log1p().mean()}  # flattened, since some samples are past reading

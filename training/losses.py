"""Targets and losses that the page and stamp networks share."""

import math

from torch import Tensor
from torch.nn import functional

from .synth.chance import Array


def heading_code(step: Array) -> list[float]:
    angle = math.atan2(step[1], step[0])
    return [math.cos(angle), math.sin(angle), math.cos(2 * angle), math.sin(2 * angle)]


def weighted_mean(values: Tensor, weights: Tensor, floor: float = 1e-3) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=floor)


def heat_loss(logits: Tensor, heat: Tensor, weights: Tensor | float) -> Tensor:
    """Quality focal loss, summed."""
    loss = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none")
    return (loss * (logits.sigmoid() - heat).abs() ** 1.5 * weights).sum()


def distance(found: Tensor, wanted: Tensor) -> Tensor:
    return functional.smooth_l1_loss(found, wanted, beta=0.05, reduction="none")

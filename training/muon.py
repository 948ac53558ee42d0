"""Muon (Jordan et al., 2024) for convolutions. PyTorch's own takes matrices only, and needs bfloat16."""

import torch
from torch import Tensor, nn

_MOMENTUM = 0.92
_WEIGHT_DECAY = 0.02
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


def _orthogonalised(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix


def hidden_kernels(network: nn.Module) -> list[Tensor]:
    """The weights that Muon suits: not the first, last or depthwise layers'."""
    layers = (layer for layer in network.modules() if isinstance(layer, nn.Conv2d) and layer.bias is None)
    return [layer.weight for layer in layers if min(layer.weight.shape[:2]) >= 16]


class Muon:
    """A step moves each layer by `rate` times its first size, so pretrained and fresh layers learn alike."""

    def __init__(self, weights: list[Tensor]) -> None:
        self._layers = [(weight, torch.zeros_like(weight), weight.detach().std()) for weight in weights]

    def step(self, rate: float) -> None:
        with torch.no_grad():
            for weight, momentum, size in self._layers:
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                direction = _orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                weight.mul_(1 - rate * _WEIGHT_DECAY)
                weight.sub_(direction.reshape(weight.shape) * (rate * size * max(direction.shape) ** 0.5))

"""Layers that the networks share."""

from functools import cache

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

PRETRAINED = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
STEM_FEATURES = 32
FEATURES = 64
DEEP_FEATURES = 128

Pair = int | tuple[int, int]


def conv(inputs: int, outputs: int, kernel: Pair = 3, stride: Pair = 1, dilation: Pair = 1) -> nn.Sequential:
    kernels, dilations = ((size, size) if isinstance(size, int) else size for size in (kernel, dilation))
    padding = tuple(size // 2 * spread for size, spread in zip(kernels, dilations, strict=True))
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def collapse(inputs: int, outputs: int, kernel: tuple[int, int]) -> nn.Sequential:
    """Turn each whole patch of a line's features into one vector."""
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, kernel, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


def output_layer(inputs: int, outputs: int) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, outputs, 1)
    nn.init.normal_(layer.weight, std=0.01)
    nn.init.zeros_(layer.bias)
    return layer


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class Standardise(nn.Module):
    """Make a small crop's brightness, colour cast and contrast irrelevant."""

    def forward(self, pixels: Tensor) -> Tensor:
        centred = pixels - pixels.mean((2, 3), keepdim=True)
        return centred / ((centred * centred).mean((1, 2, 3), keepdim=True).sqrt() + 2)


@cache
def _weights() -> dict[str, Tensor]:
    return dict(load_file(hf_hub_download(PRETRAINED, "model.safetensors")))


def _pretrained(conv_name: str, norm_name: str, stride: int = 1, *, linear: bool = False) -> nn.Sequential:
    weight = _weights()[f"{conv_name}.weight"]
    outputs, inputs, kernel, _ = weight.shape
    groups = outputs if inputs == 1 else 1
    layer = nn.Conv2d(inputs * groups, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    layer.weight.data.copy_(weight)
    # On a CPU these kernels' gradients cost as much as all the others', and learn little.
    layer.weight.requires_grad_(groups == 1 or (kernel == 3 and stride == 1))
    norm = nn.BatchNorm2d(outputs)
    norm.load_state_dict({key: _weights()[f"{norm_name}.{key}"] for key in norm.state_dict()})
    return nn.Sequential(layer, norm) if linear else nn.Sequential(layer, norm, nn.ReLU(inplace=True))


def _block(stage: int, index: int) -> nn.Sequential:
    name, stride = f"blocks.{stage}.{index}", 1 if index else 2
    if f"{name}.conv.weight" in _weights():
        return _pretrained(f"{name}.conv", f"{name}.bn1", stride)
    layers = [
        _pretrained(f"{name}.{part}.conv", f"{name}.{part}.bn", stride if part == "dw_mid" else 1, linear=linear)
        for part, linear in (("dw_start", True), ("pw_exp", False), ("dw_mid", False), ("pw_proj", True))
        if f"{name}.{part}.conv.weight" in _weights()
    ]
    return Residual(*layers) if index else nn.Sequential(*layers)


def _frozen(unit: nn.Sequential) -> nn.Sequential:
    fused = nn.utils.fuse_conv_bn_eval(unit[0].eval(), unit[1].eval())
    return nn.Sequential(fused, unit[2]).requires_grad_(False)


class Pyramid(nn.Module):
    """ImageNet's MobileNetV4-conv-small under a feature pyramid. Gives features at strides 4, 8 and 32."""

    def __init__(self) -> None:
        super().__init__()
        # The finest layers cost the most, and ImageNet's edges and colours serve as they are.
        self.stem = nn.Sequential(_frozen(_pretrained("conv_stem", "bn1", 2)), _frozen(_block(0, 0)))
        self.to_8 = nn.Sequential(_block(0, 1), _block(1, 0), _block(1, 1))
        self.to_16, self.to_32 = (nn.Sequential(*(_block(stage, index) for index in range(6))) for stage in (2, 3))
        self.from_32, self.from_16, self.from_8 = conv(DEEP_FEATURES, 96, 1), conv(96, 96, 1), conv(64, FEATURES, 1)
        self.mix_16 = nn.Sequential(conv(96, 96), conv(96, FEATURES, 1))
        self.mix_8 = conv(FEATURES, FEATURES)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        with torch.no_grad():
            stem = self.stem(pixels / 64 - 2.4)
        at_8 = self.to_8(stem)
        at_16 = self.to_16(at_8)
        at_32 = self.to_32(at_16)
        mixed = self.mix_16(self.from_16(at_16) + functional.interpolate(self.from_32(at_32), scale_factor=2.0))
        return stem, self.mix_8(self.from_8(at_8) + functional.interpolate(mixed, scale_factor=2.0)), at_32

"""Reprinting a stamp, as a forger's laser or inkjet printer would, and scanning the result."""

import math

import cv2
import numpy as np

from .chance import Array, arrays, chance, gauss, log_uniform, noise, pick, uniform
from .plate import as_mask, resized

PRINT_DPI = 900
"""The resolution at which dots are modelled."""

_TONERS = np.array([(0.92, 0.36, 0.1), (0.1, 0.9, 0.45), (0.02, 0.08, 0.9), (0.88, 0.88, 0.87)], np.float32)
"""The red, green and blue light that cyan, magenta, yellow and black take away."""


def _separate(dyed: Array) -> list[Array]:
    wanted = cv2.GaussianBlur(dyed, (0, 0), uniform(0.3, 2.5)).astype(np.float32) / 255
    # A copier drops the faintest ink along with the paper's tone, and deepens the rest.
    wanted = ((wanted - uniform(0, 0.1)) * uniform(1, 1.35)).clip(0, 1)
    black = np.minimum.reduce(cv2.split(wanted)) * uniform(0.3, 1)
    rest = (wanted - black[..., None]) / (1.001 - black[..., None])
    return [*cv2.split(cv2.transform(rest, np.linalg.inv(_TONERS[:3].T))), black / 0.88]


def _screen(shape: tuple[int, ...], lines_per_inch: float, angle: float) -> Array:
    """The amount of toner at which each place starts to get some."""
    step = math.tau * lines_per_inch / PRINT_DPI
    y, x = (np.arange(side, dtype=np.float32) * step for side in shape[:2])
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(0.5 + (np.cos(x * cos + y[:, None] * sin) + np.cos(y[:, None] * cos - x * sin)) / 4.1)


def reprint(dyed: Array, lines_per_inch: float | None = None) -> Array:
    """Dye at PRINT_DPI, redone in dots of four toners. Without a ruling, any printer may do it."""
    inkjet = lines_per_inch is None and chance(0.3)
    ruling, turn = lines_per_inch or log_uniform(85, 190), pick([0, uniform(0, math.pi)])
    shape, slip, drop = dyed.shape[:2], uniform(0.3, 2.5), pick([2, 3])
    light = np.ones(dyed.shape, np.float32)
    for amount, toner, angle in zip(_separate(dyed), _TONERS, (15, 75, 0, 45), strict=True):
        amount = np.roll(amount, (round(gauss(0, slip)), round(gauss(0, slip))), (0, 1))
        if inkjet:
            threshold = 0.5 + 0.5 * np.tanh(0.85 * noise(shape, drop))
        else:
            threshold = _screen(shape, ruling, math.radians(angle) + turn) + uniform(0.01, 0.06) * noise(shape, 2)
        dots = cv2.blur((amount > threshold.clip(0.03)).astype(np.float32), (2, 2))
        light *= 1 - cv2.merge([dots * part for part in toner])
    return as_mask(1 - light)


def scan(image: Array, scale: float) -> Array:
    """Sample a finer image through a flatbed's optics, sensor and sharpening."""
    height, width = image.shape[:2]
    image = cv2.GaussianBlur(image, (0, 0), uniform(0.28, 0.55) / scale)
    fringe = uniform(0, 0.25) / scale  # the three sensor rows are never quite in step
    planes = [
        cv2.warpAffine(plane, np.array([[1 / scale, 0, 0], [0, 1 / scale, fringe * offset]]),
                       (int(width * scale), int(height * scale)), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR,
                       borderMode=cv2.BORDER_REPLICATE)
        for plane, offset in zip(cv2.split(image), (-1, 0, 1), strict=True)
    ]  # fmt: skip
    image = cv2.merge(planes)
    image = cv2.add(image, arrays().standard_normal(image.shape, np.float32) * uniform(0.3, 3), dtype=cv2.CV_8U)
    amount = uniform(0, 1.2) * chance(0.5)
    return cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), uniform(0.8, 1.8)), -amount, 0)


def at_print_resolution(image: Array, dpi: float) -> Array:
    return resized(image, image.shape[1] * PRINT_DPI / dpi, image.shape[0] * PRINT_DPI / dpi)

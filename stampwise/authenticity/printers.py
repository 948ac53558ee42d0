"""Simulated printers and scanners. Training makes its reprints with them, and so does a site that has only ink."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from ..geometry import Image
from ..networks import Floats
from ..stamps.ink import paper_of
from .alignment import blurred

FINENESS = 3
"""Dots are modelled this many times finer than the scan's pixels."""

_TONERS = np.array([(0.94, 0.34, 0.08), (0.08, 0.92, 0.4), (0.02, 0.06, 0.92), (0.89, 0.89, 0.88)], np.float32)
"""The red, green and blue light that cyan, magenta, yellow and black take away."""
_PURE_TONERS = np.vstack([np.eye(3), np.ones(3)]) * 0.96
_SCREEN_ANGLES = np.radians([15, 75, 0, 45])
_INKJET_SHARE = 0.3


def _separations(dyed: Image, toners: Floats, dpi: float, rng: Generator) -> list[Floats]:
    """How much of each toner a copier would lay down."""
    wanted = blurred(dyed.astype(np.float32) / 255, rng.uniform(0.3, 2.2) * dpi / 900)
    # It drops the faintest ink along with the paper's tone, and deepens the rest.
    wanted = ((wanted - rng.uniform(0, 0.06)) * rng.uniform(0.95, 1.3)).clip(0, 0.98)
    grey = np.minimum.reduce(cv2.split(wanted))
    start = rng.choice([0, rng.uniform(0, 0.5)])
    black = (grey - np.float32(start)).clip(0) * np.float32(min(1, rng.uniform(0.3, 1.3)) / (1 - start))
    rest = (wanted - black[..., None]) / (1 - black[..., None])
    crosstalk = rng.uniform(0.5, 1)  # few printers correct fully for their toners' impurities
    mixing = np.linalg.inv(crosstalk * toners[:3].T + (1 - crosstalk) * np.eye(3))
    return [*np.moveaxis(np.asarray(cv2.transform(rest, mixing), np.float32), 2, 0), black / 0.89]


def _screen(shape: tuple[int, ...], period: float, angle: float, dottedness: float) -> Floats:
    """The amount of toner at which each place starts to get some: in dots at 1, in lines at 0."""
    y, x = (np.arange(side, dtype=np.float32) * (math.tau / period) for side in shape)
    cos, sin = math.cos(angle), math.sin(angle)
    waves = np.cos(x * cos + y[:, None] * sin) + dottedness * np.cos(y[:, None] * cos - x * sin)
    return np.asarray(0.5 + waves / (2.05 * (1 + dottedness)))


def _droplets(shape: tuple[int, ...], size: float, rng: Generator) -> Floats:
    """The same for an inkjet, which scatters its drops evenly."""
    noise = blurred(rng.standard_normal(shape, np.float32), size)
    noise -= rng.uniform(0.3, 1) * blurred(noise, 2 * size)
    return np.asarray(0.5 + 0.5 * np.tanh(0.85 * noise / noise.std()))


def reprint(dyed: Image, dpi: float, rng: Generator) -> Image:
    """The light that a stamp takes away, redone in the dots of a random laser or inkjet printer."""
    shape, light = dyed.shape[:2], np.ones(dyed.shape, np.float32)
    purity = rng.random()
    toners = (_TONERS * (1 - purity) + _PURE_TONERS * purity).astype(np.float32)
    inkjet, drop = rng.random() < _INKJET_SHARE, max(0.5, rng.uniform(0.5, 1.3) * dpi / 800)
    period, turn = dpi / math.exp(rng.uniform(math.log(85), math.log(190))), rng.choice([0, rng.uniform(0, math.pi)])
    slip, dottedness = rng.uniform(0.02, 0.09) * dpi / 25.4, float(rng.random() < 0.8)
    mottle = rng.uniform(0, 0.1)
    for amount, toner, angle in zip(_separations(dyed, toners, dpi, rng), toners, _SCREEN_ANGLES, strict=True):
        threshold = _droplets(shape, drop, rng) if inkjet else _screen(shape, period, angle + turn, dottedness)
        threshold += rng.uniform(0.01, 0.08) * rng.standard_normal(shape, np.float32)
        amount = amount * (
            1 + mottle * cv2.resize(rng.standard_normal(np.floor_divide(shape, 10) + 1, np.float32), shape[::-1])
        )
        dots = ((amount - threshold.clip(0.04)) * 6 + 0.5).clip(0, 1) * (amount > 0.02)
        shift = np.column_stack([np.eye(2), rng.normal(0, slip, 2)])
        dots = cv2.warpAffine(dots, shift, shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        light *= 1 - cv2.merge([dots * part for part in toner])
    return np.asarray(cv2.convertScaleAbs(1 - blurred(light, rng.uniform(0.3, 0.9) * dpi / 900), alpha=255))


def scan(image: Image, rng: Generator, softest: float = 0.6, fineness: float = FINENESS) -> Image:
    """Sample an image that is `fineness` times finer through a flatbed's optics, sensor and sharpening."""
    size = int(image.shape[1] / fineness), int(image.shape[0] / fineness)
    soft = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.28, softest) * fineness)
    fringe = (
        rng.normal(0, rng.choice([0.03, 0.06, 0.06, 0.15]), 2) * fineness
    )  # the three sensor rows are never quite in step
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    matrices = (np.column_stack([np.eye(2) * fineness, (fineness - 1) / 2 + fringe * row]) for row in (-1, 0, 1))
    planes = [
        cv2.warpAffine(plane, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for plane, matrix in zip(cv2.split(soft), matrices, strict=True)
    ]
    noise = rng.standard_normal((*size[::-1], 3), np.float32) * rng.uniform(0.3, 3.5)
    sampled = cv2.add(cv2.merge(planes), noise, dtype=cv2.CV_8U)
    amount = max(0, rng.uniform(-1.2, 1.2))
    halo = cv2.GaussianBlur(sampled, (0, 0), rng.uniform(0.8, 1.8))
    return np.asarray(cv2.addWeighted(sampled, 1 + amount, halo, -amount, 0))


def enlarged(image: Image) -> Image:
    return np.asarray(cv2.resize(image, None, fx=FINENESS, fy=FINENESS, interpolation=cv2.INTER_CUBIC))


def rescanned(crop: Image, dpi: float, rng: Generator, *, printed: bool = True) -> Image:
    """A scanned stamp on its own paper, after a printer and a second scanner, or after the scanner alone."""
    paper = paper_of(crop)
    marks = np.asarray(cv2.divide(crop, paper, scale=255), np.uint8)
    fine = 255 - reprint(255 - enlarged(marks), dpi * FINENESS, rng) if printed else enlarged(marks)
    again = cv2.multiply(scan(fine, rng, 0.55), paper, scale=1 / 255)
    # Away from the strokes, the paper keeps its own grain.
    share = cv2.blur(cv2.dilate((marks.min(2) < 220).astype(np.float32), np.ones((5, 5))), (3, 3))
    return np.asarray(cv2.blendLinear(again, crop, share, 1 - share))

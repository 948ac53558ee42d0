"""What scanners, phones, photocopiers and compression do to a page."""

import cv2
import numpy as np

from .chance import Array, arrays, chance, log_uniform, noise, pick, uniform, whole
from .plate import Plate, as_mask, resized
from .sheet import any_hue, tint

_LUMA = np.array([0.3, 0.57, 0.13])


def jpeg(image: Array, quality: int, *, full_colour: bool = False) -> Array:
    sampling = cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444 if full_colour else cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling]
    _, data = cv2.imencode(".jpg", image, options)
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def photocopy(image: Array) -> Array:
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32)
    paper = max(float(np.percentile(grey[::3, ::3], 85)), 30)
    level = (grey + uniform(0, 8) * noise(grey.shape, 2)) / paper
    return cv2.cvtColor(as_mask((level - uniform(0.8, 1)) * log_uniform(1.2, 3.5) + 1), cv2.COLOR_GRAY2RGB)


def _light(image: Array) -> None:
    height, width = image.shape[:2]
    if chance(0.35):
        falloff = as_mask(0.4 + uniform(0.03, 0.2) * noise(image.shape, 160))
        tint(image, falloff, any_hue(uniform(0, 0.6), uniform(0.1, 0.6)), uniform(0.1, 0.9))
    if chance(0.07):
        shadow = Plate(width, height)
        shadow.fill(arrays().uniform(-0.5, 1.5, (4, 2)) * (width, height))
        tint(image, cv2.blur(shadow.mask, (21, 21)), (0, 0, 0), uniform(0.15, 0.5))
    if chance(0.06):
        glare = as_mask((noise(image.shape, 96) - 0.5).clip(0, 1) * uniform(0.2, 0.65))
        image += cv2.multiply(255 - image, cv2.cvtColor(glare, cv2.COLOR_GRAY2RGB), scale=1 / 256)


def wear(image: Array, coarsest: float = 1) -> Array:
    """Capture an image badly. `coarsest` is the least share of its resolution that may be kept."""
    height, width = image.shape[:2]
    _light(image)
    if chance(0.6):
        share = log_uniform(coarsest, 1)
        image = resized(image, width * share, height * share)
    if chance(0.25):
        image = cv2.GaussianBlur(image, (0, 0), uniform(0.4, 0.9), sigmaY=uniform(0.4, 0.9))
    if chance(0.25):
        amount = uniform(0.4, 1.5)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), uniform(0.8, 2)), -amount, 0)
    if chance(0.12):
        image = photocopy(image)
    elif chance(0.25):
        grain = cv2.merge([noise(image.shape, 1)] * 3) * uniform(1, 6)
        image = cv2.add(image, grain, dtype=cv2.CV_8U)
    if chance(0.75):
        image = jpeg(image, whole(30, 94))
    return cv2.resize(image, (width, height), interpolation=pick([cv2.INTER_LINEAR, cv2.INTER_CUBIC]))


def regrade(image: Array) -> Array:
    """Change exposure and colour. Cheap enough to do each time a sample is reused."""
    saturation = 0 if chance(0.13) else uniform(0.5, 1.4)
    image = cv2.transform(image, np.eye(3) * saturation + (1 - saturation) * _LUMA)
    cast = np.array([uniform(0.93, 1.07) if saturation else 1 for _ in range(3)])
    curve = np.linspace(0, 1, 256)[:, None] ** log_uniform(0.67, 1.7) * uniform(0.72, 1.12) * cast
    return cv2.LUT(image, as_mask(curve + uniform(-0.05, 0.1))[None])

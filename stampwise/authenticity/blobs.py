"""The spots of a picture that are found again after it is turned, resized or copied.

They are the peaks of the Hessian's determinant over place and scale (Lindeberg), as in SURF. OpenCV's SIFT does no
better, and is slower since it doubles the picture first.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ..networks import Floats
from .alignment import blurred

_STEP = 2**0.5
_SIGMAS = [_STEP**level for level in range(5)]
_FAINTEST = 0.005


class Blobs(NamedTuple):
    places: NDArray[np.complex128]
    """As x + iy."""
    diameters: Floats
    strengths: Floats


def scale_space(plane: Floats) -> list[Floats]:
    """Blurred by one pixel, and then more and more: twice as much at every other level."""
    levels = [blurred(plane, 1)]
    for sigma in _SIGMAS[:-1]:  # a blur that is repeated grows by one step
        levels.append(np.asarray(cv2.GaussianBlur(levels[-1], (2 * round(2.7 * sigma) + 1,) * 2, sigma)))
    return levels


def blobs_in(levels: list[Floats]) -> Blobs:
    responses = np.stack([_response(level, sigma) for level, sigma in zip(levels, _SIGMAS, strict=True)])
    highest, inner = np.stack([cv2.dilate(each, np.ones((3, 3), np.uint8)) for each in responses]), responses[1:-1]
    is_peak = (inner == highest[1:-1]) & (inner >= highest[2:]) & (inner >= highest[:-2]) & (inner > _FAINTEST)
    is_peak = is_peak[:, 1:-1, 1:-1]
    peaks = np.array(np.unravel_index(np.flatnonzero(is_peak), is_peak.shape)) + 1
    # The top of a parabola through each peak and its two neighbours, along each axis.
    before, after = (
        np.array([responses[*peaks + way * axis[:, None]] for axis in np.eye(3, dtype=int)]) for way in (-1, 1)
    )
    offsets = (before - after) / (2 * (before + after - 2 * responses[*peaks]) - 1e-9)
    level, y, x = peaks + offsets
    return Blobs(x + 1 + 1j * (y + 1), 2 * _STEP**level, responses[*peaks] + ((after - before) * offsets).sum(0) / 4)


def _response(level: Floats, sigma: float) -> Floats:
    """It lacks the outermost pixels."""
    twice, across = 2 * level[1:-1, 1:-1], level[:, 2:] - level[:, :-2]
    xx, yy = level[1:-1, 2:] + level[1:-1, :-2] - twice, level[2:, 1:-1] + level[:-2, 1:-1] - twice
    return np.asarray(sigma**2 * np.sqrt(np.maximum(xx * yy - ((across[2:] - across[:-2]) / 4) ** 2, 0)))

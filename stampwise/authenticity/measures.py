"""Measures of how a stamp was put on the paper.

Hue spread, uniformity, edge sharpness and edge roughness follow Micenková, van Beusekom and Shafait, "Stamp
verification for automated document authentication". The halftone measures and the comparisons with the bare paper are
added so that security print is not taken for a printer's screen.
"""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from ..networks import Floats
from ..stamps.ink import Ink, chroma

_GREY_LEVELS = 32
_TILE = 64
_MOST_TILES = 16
_FREQUENCIES = np.hypot(np.fft.fftfreq(_TILE)[:, None], np.fft.rfftfreq(_TILE))
_RINGS = [(low <= _FREQUENCIES) & (high > _FREQUENCIES) for low, high in ((0.12, 0.25), (0.25, 0.4), (0.4, 0.75))]
_WINDOW = np.outer(np.hanning(_TILE), np.hanning(_TILE)).astype(np.float32)
_TINY = 1e-4

Mask = NDArray[np.bool_]
SMALLEST_SIDE = _TILE


def _smooth(plane: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(plane, (0, 0), sigma))


def _hue_spread(axes: tuple[Floats, Floats], grey: Floats, ink: Mask) -> list[float]:
    """A printer mixes a colour from dots of others. Measured locally, since a stamp may have two inks."""
    colour = axes[0] + 1j * axes[1]
    nearby = _smooth(axes[0], 2.5) + 1j * _smooth(axes[1], 2.5)
    turn, strength = np.angle(colour[ink] * nearby[ink].conj()), np.abs(nearby[ink])
    spread = np.sqrt(np.average(turn**2, weights=strength + _TINY))
    return [float(np.log(spread + 0.01)), float(strength.mean() / grey[ink].mean())]


def _uniformity(grey: Floats, ink: Mask) -> list[float]:
    """Haralick's features of the co-occurrence of the image with its smoothed self."""
    from skimage.feature import graycoprops

    sharp, smooth = ((plane[ink].clip(0, 0.999) * _GREY_LEVELS).astype(int) for plane in (grey, _smooth(grey, 1)))
    counts = np.bincount(sharp * _GREY_LEVELS + smooth, minlength=_GREY_LEVELS**2).reshape(_GREY_LEVELS, -1, 1, 1)
    contrast, *others = (
        graycoprops(counts, name).item() for name in ("contrast", "correlation", "energy", "homogeneity")
    )
    return [float(np.log(contrast + 0.01)), *others]


def _edge_sharpness(grey: Floats, ink: Mask) -> list[float]:
    gradients = cv2.magnitude(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1))[ink] / grey[ink].mean()
    return [float(gradients.mean()), float(gradients.std()), float(np.percentile(gradients, 98))]


def _edge_roughness(ink: Mask) -> list[float]:
    """How far the strokes' outline lies from its smoothed self, and how thick the strokes are."""
    mask = ink.astype(np.uint8)
    outline = (mask - cv2.erode(mask, np.ones((3, 3), np.uint8))).astype(bool)
    distances = cv2.distanceTransform(cv2.medianBlur(mask, 5), cv2.DIST_L1, 3)[outline].clip(0, 8)
    return [float(distances.mean()), float(distances.std()), float(np.log(ink.sum() / outline.sum()))]


def _grain(plane: Floats, level: float, ink: Mask, paper: Mask) -> list[float]:
    """The finest detail within the ink: against its density, against the paper's, and against coarser detail."""
    softened = _smooth(plane, 0.7)
    fine, coarse = np.abs(plane - softened), np.abs(softened - _smooth(plane, 1.6))
    within = fine[ink].mean() + _TINY
    return [math.log(within / base) for base in (level, fine[paper].mean() + 10 * _TINY, coarse[ink].mean() + _TINY)]


def _halftone(plane: Floats, ink: Mask) -> list[float]:
    """Peaks in the spectrum of the ink's texture, in three bands of frequency."""
    weight = _smooth(ink.astype(np.float32), 1)
    texture = (plane - _smooth(plane, 1.5)) * weight**2
    windows = np.lib.stride_tricks.sliding_window_view(np.stack([texture, weight]), (_TILE, _TILE), (1, 2))
    textures, weights = windows[:, :: _TILE * 3 // 4, :: _TILE * 3 // 4].reshape(2, -1, _TILE, _TILE)
    inkiest = np.argsort(-weights.sum((1, 2)))[:_MOST_TILES]
    # The mean of logarithms favours a peak that is in every tile, as a screen is and lettering is not.
    spectrum = np.log(np.abs(np.fft.rfft2(textures[inkiest] * _WINDOW)) + 100 * _TINY).mean(0)
    peaks = spectrum - cv2.blur(spectrum, (7, 7))
    return [float(np.sort(peaks[ring])[-3:].mean() * len(inkiest) ** 0.25) for ring in _RINGS]


def grain_against_paper(ink: Ink) -> float:
    """How many times grainier the strokes are than the paper between them."""
    return math.exp(_grain(ink.grey, 1, ink.strokes, ~ink.strokes)[1])


def print_measures(ink: Ink) -> Floats:
    """Needs a crop at least SMALLEST_SIDE each way, with some ink and some paper."""
    grey, strokes = ink.grey, ink.strokes
    axes = chroma(ink.density)
    level = float(grey[strokes].mean())
    return np.array(
        [
            level,
            *_hue_spread(axes, grey, strokes),
            *_uniformity(grey, strokes),
            *_edge_sharpness(grey, strokes),
            *_edge_roughness(ink.mask),
            *(value for plane in (grey, *axes) for value in _grain(plane, level, strokes, ~strokes)),
            *(value for plane in (grey, *axes) for value in _halftone(plane, strokes)),
        ]
    )

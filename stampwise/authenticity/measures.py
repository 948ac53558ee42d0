"""Measures of how a stamp was put on the paper.

Hue spread, evenness, edge sharpness and edge roughness follow Micenková, van Beusekom and Shafait, "Stamp verification
for automated document authentication". The screen, the fringes, the register and the texture network are added.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from .. import networks
from ..geometry import Box, Image
from ..networks import Floats
from ..networks.vocabulary import TEXTURE_SIDE
from ..stamps.ink import chroma, find_ink
from .alignment import blurred
from .patches import inkiest_patches
from .register import register

_FINE = np.hypot(np.fft.fftfreq(TEXTURE_SIDE)[:, None], np.fft.rfftfreq(TEXTURE_SIDE)) > 0.15
_WINDOW = np.outer(*[np.hanning(TEXTURE_SIDE)] * 2).astype(np.float32)
_TINY = 1e-4

_Mask = NDArray[np.bool_]


class Measures(NamedTuple):
    """The first three are the texture network's log odds of a printer."""

    texture: float
    """The mean over the patches."""
    least_texture: float
    """Of the most inklike patches, since a printer does the whole stamp."""
    paper_texture: float
    hue_spread: float
    unevenness: float
    sharpness: float
    roughness: float
    screen: float
    fringes: float
    misregistration: float
    optical_fringes: float


def _gradient(plane: Floats) -> Floats:
    return np.asarray(cv2.magnitude(cv2.Sobel(plane, -1, 1, 0), cv2.Sobel(plane, -1, 0, 1)))


def _hue_spread(axes: tuple[Floats, Floats], ink: _Mask) -> float:
    """A printer mixes a colour from dots of others. Measured locally, since a stamp may have two inks."""
    colour, nearby = (first[ink] + 1j * second[ink] for first, second in (axes, [blurred(axis, 2.5) for axis in axes]))
    return math.sqrt(np.average(np.angle(colour * nearby.conj()) ** 2, weights=np.abs(nearby) + _TINY))


def _roughness(ink: _Mask) -> float:
    """How far the strokes' outline lies from its smoothed self."""
    mask = ink.astype(np.uint8)
    outline = mask - cv2.erode(mask, np.ones((3, 3), np.uint8))
    smoothed = cv2.blur(mask, (5, 5), borderType=cv2.BORDER_REPLICATE)  # of zeros and ones, this is the median
    return np.count_nonzero(mask != smoothed) / (np.count_nonzero(outline) + 1)


def _screen(grey: Floats, ink: _Mask) -> float:
    """The highest peak in the spectrum of the ink's texture."""
    textures = ((grey - blurred(grey, 1.5)) * blurred(ink.astype(np.float32), 1)).reshape(-1, *_WINDOW.shape)
    # The mean of logarithms favours a peak that is in every patch, as a screen is and lettering is not.
    spectrum = np.log(np.abs(np.fft.rfft2(textures * _WINDOW)) + 100 * _TINY).mean(0)
    return float((spectrum - cv2.blur(spectrum, (7, 7)))[_FINE].max() * len(textures) ** 0.3)


def _fringes(axes: tuple[Floats, Floats], grey: Floats, ink: _Mask) -> float:
    """Colour that the ink's depth does not explain."""
    depth, colours = grey[ink], np.stack([axis[ink] for axis in axes])
    return float(np.abs(colours - np.outer(colours @ depth / (depth @ depth), depth)).mean())


def measure(image: Image, box: Box, other_stamps: Iterable[Box] = ()) -> Measures | None:
    """None if the box shows no ink."""
    if not (places := inkiest_patches(image, box, other_stamps)):
        return None
    patches = [image[place.window] for place in places]
    found = find_ink(np.vstack(patches))
    grey, ink, axes = found.grey, found.strokes, chroma(found.density)
    if not ink.any() or (depth := float(grey[ink].mean())) <= 0:
        return None
    stamp, paper = networks.run("texture", patches)[0].T
    proportions = (
        _hue_spread(axes, ink),
        np.abs(grey - blurred(grey, 1))[ink].mean() / depth,
        _gradient(grey)[ink].mean() / depth,
        _roughness(found.mask),
        _screen(grey, ink),
        _fringes(axes, grey, ink) / depth,
    )
    textures = stamp.mean(), np.percentile(stamp, 20), paper.mean()
    logarithms = (math.log(value + 0.01) for value in proportions)
    return Measures._make((*map(float, textures), *logarithms, *register(image, box, places, found.density)))

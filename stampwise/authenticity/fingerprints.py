"""A short description of one impression, by which its clones are found among millions.

It lists the strongest blobs of the ink, each with a hash of what surrounds it. Being local, most of them outlast a
turn, a badly placed frame, a neighbouring stamp or a changed date.
"""

import datetime
import math
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..crops import cut
from ..geometry import Box, Frame, Image
from ..networks import Floats
from ..readings import Stamp
from .blobs import blobs_in, scale_space

MOST_HOLDERS = 32
"""A key that this many stamps have is given to no more, which bounds a look-up whatever the size of the archive."""

_CANDIDATES = 48
_SPOTS = 48
_FEWEST_SPOTS = 6
_SPOT = np.dtype([("key", "u1", 3), ("strength", "u1"), ("code", "<u8", 2)])
_SIDE = 160  # of a square with as many pixels as the picture in which the blobs are sought
_STRENGTH_STEPS = 48  # to a factor of e
_DATED_KEYS = 24
_NOT_MUTUAL = 24  # bits added where a blob's best match has a better one, as the dashes of a line do

_RINGS = np.outer([1, 2], np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
_GRID = np.add.outer(1j * np.arange(-5, 6), np.arange(-5, 6))
_AROUND = _GRID[(abs(_GRID) > 1.2) & (abs(_GRID) < 5.2)]
"""Where the ink is sampled, in diameters of the blob. The middle is left out, since every blob is alike there."""
_DIRECTIONS = np.random.RandomState(0).standard_normal((len(_AROUND), 4 * 128))
"""Stored fingerprints depend on these, and NumPy promises never to change this generator."""

_SURELY_NEAR = 0.2
_TOO_FAR = 0.9
_CROWD = 6
_STANDING_OUT = 0.3
_MOST_SUSPECTS = 2


def fingerprint_of(page: Image, stamp: Stamp) -> bytes | None:
    """None if the stamp has too little detail."""
    levels = scale_space(_density(page, stamp.frame_or_box))
    places, diameters, strengths = blobs_in(levels)
    if len(places) < _FEWEST_SPOTS:
        return None
    bands = [level - cv2.blur(level, (8 * 2**octave + 1,) * 2) for octave, level in enumerate(levels[::2])]
    # Each blob is turned towards the side that has most ink. One that has no such side is of less use.
    sides = _sampled(bands, places, diameters, _RINGS) @ (_RINGS / abs(_RINGS))
    best = np.argsort(-strengths * diameters**0.7 * np.sqrt(abs(sides)))[:_SPOTS]
    around = _sampled(bands, places[best], diameters[best] * np.exp(1j * np.angle(sides[best])), _AROUND)
    shadows = (around @ _DIRECTIONS).reshape(len(best), 4, -1)
    spots = np.zeros(len(best), _SPOT)
    # Naming the nearest of many directions is the hash that noise upsets least (Andoni et al., cross-polytope LSH).
    spots["key"] = np.concatenate([shadows[:, :3], -shadows[:, :3]], 2).argmax(2)
    spots["code"] = np.packbits(shadows[:, 3] > 0, 1).view("<u8")
    spots["strength"] = (255 + _STRENGTH_STEPS * np.log(strengths[best])).clip(0, 255)
    return spots.tobytes()


def _density(page: Image, frame: Frame) -> Floats:
    """Of the stamp and a little paper. It is a logarithm, so that another paper or lamp only adds to it."""
    margin = 0.16 * max(frame.width, frame.height, 16)
    frame = frame._replace(width=frame.width + margin, height=frame.height + margin)
    scale, box = min(1, _SIDE / math.sqrt(frame.width * frame.height)), Box.around(frame.corners, page)
    grey = np.asarray(cv2.cvtColor(page[box.window], cv2.COLOR_RGB2GRAY), np.uint8)
    size = max(16, round(frame.width * scale)), max(16, round(frame.height * scale))
    upright = cut(grey, frame.within(box), size)
    return np.asarray(-np.log(upright + np.float32(30)))


def _sampled(bands: Sequence[Floats], places: NDArray[Any], units: NDArray[Any], pattern: NDArray[Any]) -> Floats:
    """By blob: the density at a pattern of points around it, scaled and turned by its unit, and blurred to suit."""
    points = (places[:, None] + units[:, None] * pattern).astype(np.complex64)
    xs, ys, octaves = points.real.copy(), points.imag.copy(), np.log2(0.55 * abs(units[:, None])).clip(0, 2)
    shares = ((1 - abs(octaves - octave)).clip(0) for octave in range(len(bands)))
    samples = (cv2.remap(band, xs, ys, cv2.INTER_LINEAR) for band in bands)
    return np.asarray(sum(sample * share for sample, share in zip(samples, shares, strict=True)))


def keys_of(fingerprint: bytes, day: datetime.date | None) -> set[int]:
    """Numbers of which a clone nearly always shares one.

    Stamps look much alike, so that in a large archive many keys are too common to keep. Those with the date are not.
    Stamps whose dates were not read count as one day's.
    """
    keys = [bytes(key) for key in np.frombuffer(fingerprint, _SPOT)["key"]]
    dated = [key[:2] + str(day).encode() for key in keys[:_DATED_KEYS]]
    return {zlib.crc32(key) >> 1 for key in keys + dated}


def likeliest(holders: Sequence[tuple[int, int]]) -> list[int]:
    """From pairs of a key and a stamp that has it, the stamps whose fingerprints to fetch. A rare key says more."""
    crowds, votes = Counter(key for key, _ in holders), Counter[int]()
    for key, holder in holders:
        votes[holder] += MOST_HOLDERS // crowds[key] + 4
    return [holder for holder, _ in votes.most_common(_CANDIDATES)]


def distance(fingerprint: bytes, other: bytes) -> float:
    """About 0 for a clone, 1 for another impression of the die, and more for another design.

    It rests on the quarter of the blobs that match best: how far their surroundings differ, and their strengths.
    """
    spots, others = np.frombuffer(fingerprint, _SPOT), np.frombuffer(other, _SPOT)
    bits = sum(np.bitwise_count(spots["code"][:, half, None] ^ others["code"][:, half]) for half in (0, 1))
    gaps, partners = np.min(bits, 1), np.argmin(bits, 1)
    gaps[np.argmin(bits, 0)[partners] != np.arange(len(spots))] += _NOT_MUTUAL
    best = np.argsort(gaps)[: max(_FEWEST_SPOTS, min(len(spots), len(others)) // 4)]
    ratios = np.sort(spots["strength"][best].astype(int) - others["strength"][partners[best]])
    unevenness = np.sort(abs(ratios - ratios[len(best) // 2]))[: 3 * len(best) // 4].mean() / _STRENGTH_STEPS
    return float(0.6 * np.log(gaps[best].mean() + 1) + 0.4 * np.log(unevenness + 0.005))


def _may_be_one(stamp: Stamp, other: Stamp) -> bool:
    """A forger changes a date, but takes another stamp for another country or direction."""
    values = (stamp.country, other.country), (stamp.direction, other.direction)
    return all(None in pair or pair[0] == pair[1] for pair in values)


def suspects(stamp: Stamp, others: Sequence[Stamp]) -> list[int]:
    """The places of the few among `others` whose pages are worth comparing with this one's. All have fingerprints.

    The nearest of a crowd from one die is always near, so there a suspect must also stand out from the rest.
    """

    @cache
    def far(place: int) -> float:
        return distance(stamp.fingerprint or b"", others[place].fingerprint or b"")

    near = [place for place, other in enumerate(others) if _may_be_one(stamp, other) and far(place) < _TOO_FAR]
    if near and len(others) >= _CROWD:
        limit = max(sorted(map(far, range(len(others))))[_CROWD - 1] - _STANDING_OUT, _SURELY_NEAR)
        near = [place for place in near if far(place) < limit]
    return sorted(near, key=far)[:_MOST_SUSPECTS]

"""Each stamp's own ink. Overlapping stamps are parted by hue and chroma, after Micenková and van Beusekom."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..crops import cut
from ..geometry import Box, Frame, Image
from ..networks import Floats, Indices
from ..readings import Stamp
from .ink import chroma, density_of, smoothed
from .strokes import FEWEST_PIXELS, LENGTHS, Mask, any_ink, inside, without_black_print

_MARGIN = 0.12
_STROKE_EDGE = 0.6
_CLUSTERS = 6
_FAIR_SHARE = 0.25
"""A colour is a stamp's too if it has this much of the share that it has in the stamp that overlaps it."""


@dataclass(frozen=True)
class Cutout:
    """One stamp turned upright, and which of those pixels are its own ink."""

    image: Image
    ink: Mask


def _reach(stamp: Stamp) -> Frame:
    frame = stamp.frame_or_box
    margin = _MARGIN * max(frame.width, frame.height)
    return frame._replace(width=frame.width + margin, height=frame.height + margin)


def _area(frame: Frame, box: Box) -> Mask:
    return inside(np.subtract(frame.corners, box[:2])[[0, 1, 3, 2]], (box.height, box.width))


def _colour_clusters(density: Floats, ink: Mask) -> Indices:
    """By pixel of ink. Chroma is taken against density, so that a faint and a strong stroke of one ink agree."""
    density = smoothed(density)
    colours: Floats = np.stack(chroma(density), -1)[ink] / (density[ink].max(1, keepdims=True).clip(0) + 0.05)
    # Starting from equal slices of the hues, not from chance, gives the same masks every time.
    hue_ranks = np.arctan2(*colours.T).argsort().argsort()
    start = (hue_ranks * _CLUSTERS // len(colours)).astype(np.int32)[:, None]
    stop = (cv2.TERM_CRITERIA_MAX_ITER, 12, 0)
    return cv2.kmeans(colours, _CLUSTERS, start, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)[1].ravel().astype(np.intp)


def part_by_colour(density: Floats, ink: Mask, own: Mask, rival: Mask) -> Mask:
    """The ink in the area `own`, less what lies in `rival` too and has the colours that only the rival shows."""
    mine, theirs = (own & ~rival)[ink], (rival & ~own)[ink]
    if min(mine.sum(), theirs.sum()) < FEWEST_PIXELS:
        return ink & own
    clusters = _colour_clusters(density, ink)
    my_shares, their_shares = (np.bincount(clusters[part], minlength=_CLUSTERS) / part.sum() for part in (mine, theirs))
    kept = ink & own
    kept[ink] &= mine | (my_shares >= _FAIR_SHARE * their_shares)[clusters]
    return kept


def _without_halo(density: Floats, ink: Mask) -> Mask:
    """The network draws strokes a little wide, and fills the gaps between close ones."""
    darkness = density.max(2) * ink
    return np.asarray(darkness > _STROKE_EDGE * cv2.dilate(darkness, np.ones((5, 5), np.uint8)))


def _surroundings(image: Image, stamp: Stamp, growth: float = 1) -> tuple[Box, Floats, Mask, Mask]:
    """A box around the stamp, and in it the density, the ink of any stamp, and this stamp's area."""
    reach = _reach(stamp)
    box = Box.around(reach.scaled(growth).corners, image)
    crop, area, length = image[box.window], _area(reach, box), max(reach.width, reach.height)
    density = density_of(crop)
    ink = any_ink(crop, area, np.clip(length, *LENGTHS) / length, density)
    coloured = without_black_print(crop, ink, area, density) if stamp.category == "foreign" else None
    return box, density, _without_halo(density, ink if coloured is None else coloured), area


def page_mask(image: Image, stamps: Sequence[Stamp]) -> Mask:
    """Page-sized, and true where any stamp's ink is."""
    mask = np.zeros(image.shape[:2], bool)
    for stamp in stamps:
        box, _, ink, own = _surroundings(image, stamp)
        mask[box.window] |= ink & own
    return mask


def cut_out(image: Image, stamp: Stamp, others: Sequence[Stamp]) -> Cutout:
    rivals = [other for other in others if other != stamp and other.box.shared_area(stamp.box)]
    box, density, ink, own = _surroundings(image, stamp, 1.6 if rivals else 1)
    kept = ink & own
    for rival in rivals:
        kept &= part_by_colour(density, ink, own, _area(_reach(rival), box))
    frame = _reach(stamp)
    size = max(1, round(frame.width)), max(1, round(frame.height))
    return Cutout(cut(image, frame, size), cut(kept.astype(np.uint8) * 255, frame.within(box), size) > 127)

"""Matching reports to their labels."""

from collections.abc import Sequence

from stampwise.geometry import Box
from training.labelled import Label

_LEAST_OVERLAP = 0.5


def pair(labels: Sequence[Label], found: Sequence[Box]) -> dict[int, int]:
    """For each label that a box overlaps by half, that box's index. One to one, the best overlap first."""
    overlaps = [(label["box"].overlap(box), i, j) for i, label in enumerate(labels) for j, box in enumerate(found)]
    pairs: dict[int, int] = {}
    for overlap, i, j in sorted(overlaps, reverse=True):
        if overlap >= _LEAST_OVERLAP and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs

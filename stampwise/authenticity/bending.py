"""Bending one picture of ink smoothly onto another.

An imitation then fits its model, and another design still does not. Optical flow does no better, at five times
the cost.
"""

import cv2
import numpy as np

from ..geometry import Image
from ..networks import Floats
from .alignment import blurred

_KNOT_SPACING = 18
_BLURS = (2, 2, 2, 2, 1.3, 1.3, 1.3, 0.8, 0.8, 0.8)
"""One for each step. Both are in pixels of the halved pictures."""
_STIFFNESS = 0.02
_FAINT = 0.2


def bent(fixed: Floats, moving: Floats, trusted: Image) -> Floats:
    """`moving`, which is aligned already. Only the pixels of `fixed` that `trusted` marks are used."""
    planes = _even(fixed), _even(moving), trusted.astype(np.float32)
    wanted, given, weights = (np.asarray(cv2.pyrDown(each), np.float32) for each in planes)
    down, across = (_basis(side) for side in wanted.shape)
    knots = np.zeros((2, down.shape[1], across.shape[1]), np.float32)
    for blur in _BLURS:  # Gauss-Newton, from coarse to fine
        known, seen = (_strokes(each * weights, blur) for each in (wanted, _moved(given, down @ knots @ across.T)))
        slopes = np.array([cv2.Sobel(known + seen, -1, *order, scale=1 / 16) for order in ((1, 0), (0, 1))])
        normal = np.block([[_products(one * other, down, across) for other in slopes] for one in slopes])
        stiffness = _STIFFNESS * normal.diagonal().mean() + 1e-9
        pull = down.T @ (slopes * (known - seen)) @ across - stiffness * knots
        knots += np.linalg.solve(normal + stiffness * np.eye(knots.size), pull.ravel()).reshape(knots.shape)
    return _moved(moving, np.array([2 * cv2.resize(each, moving.shape[::-1]) for each in down @ knots @ across.T]))


def _even(ink: Floats) -> Floats:
    """Pale strokes pull as hard as dark ones."""
    return np.asarray(ink / (blurred(np.asarray(cv2.dilate(ink, np.ones((15, 15), np.uint8))), 3) + _FAINT))


def _strokes(ink: Floats, blur: float) -> Floats:
    """Of about that width, all with the same contrast. Otherwise a bolder part would be taken for a moved one."""
    soft = blurred(ink, blur)
    band = soft - cv2.blur(soft, (int(6 * blur) | 1,) * 2)
    return np.asarray(band / np.sqrt(cv2.blur(band * band, (15, 15)) + 0.003))


def _basis(length: int) -> Floats:
    """By pixel and knot, how far the one follows the other."""
    knots = np.linspace(0, length - 1, 2 + length // _KNOT_SPACING)
    return np.asarray(np.exp(-(((np.arange(length)[:, None] - knots) / knots[1]) ** 2)), np.float32)


def _products(weights: Floats, down: Floats, across: Floats) -> Floats:
    """For each two knots, the weighted sum over the pixels of their influences' product."""
    rows, columns = ((basis[:, :, None] * basis[:, None]).reshape(len(basis), -1) for basis in (down, across))
    high, wide = down.shape[1], across.shape[1]
    return (rows.T @ weights @ columns).reshape(high, high, wide, wide).swapaxes(1, 2).reshape(high * wide, -1)


def _moved(plane: Floats, shifts: Floats) -> Floats:
    ys, xs = np.indices(plane.shape, np.float32)
    return np.asarray(cv2.remap(plane, xs + shifts[0], ys + shifts[1], cv2.INTER_LINEAR))

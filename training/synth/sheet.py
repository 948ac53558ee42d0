"""Colour images, and laying ink and labels on them through 3 by 3 matrices."""

import colorsys
import math
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike

from .chance import Array, gauss, uniform

Colour: TypeAlias = tuple[float, float, float]
BLACK: Colour = (0.08, 0.08, 0.08)


def any_hue(saturation: float, value: float) -> Colour:
    return colorsys.hsv_to_rgb(uniform(0, 1), saturation, value)


def blank(width: float, height: float, colour: Colour) -> Array:
    return cv2.merge([np.full((int(height), int(width)), round(255 * part), np.uint8) for part in colour])


def dye(mask: Array, colour: Colour, strength: float = 1) -> Array:
    """The light that ink of this colour takes away, channel by channel."""
    return cv2.transform(mask, np.array([[(1 - part) * strength] for part in colour], np.float32))


def absorb(image: Array, dyed: Array, strength: float = 1) -> None:
    image[:] = cv2.subtract(image, cv2.multiply(image, dyed, scale=strength / 255))


def tint(image: Array, mask: Array, colour: Colour, strength: float = 1) -> None:
    absorb(image, dye(mask, colour, strength))


def placement(
    centre: tuple[float, float], x: float, y: float, scale: float, angle: float = 0, skew: float = 0
) -> Array:
    """The matrix that turns and scales about `centre`, and moves it to (x, y)."""
    cos, sin = math.cos(angle), math.sin(angle)
    warped = [[gauss(1, skew), gauss(0, skew)], [gauss(0, skew), gauss(1, skew)]]
    matrix = np.eye(3)
    matrix[:2, :2] = np.array([[cos, -sin], [sin, cos]]) @ warped * scale
    matrix[:2, 2] = (x, y) - matrix[:2, :2] @ centre
    return matrix


def middle(image: Array) -> tuple[float, float]:
    return image.shape[1] / 2, image.shape[0] / 2


def corners(image: Array) -> Array:
    height, width = image.shape[:2]
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], float)


def moved(points: ArrayLike, matrix: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(points, float).reshape(-1, 1, 2), matrix)[:, 0]


def _project(image: Array, layer: Array, matrix: Array) -> tuple[Array, Array] | None:
    """The part of `image` that a layer covers, and the layer warped onto it without aliasing."""
    quad = moved(corners(layer), matrix)
    left, top = np.maximum(quad.min(0), 0).astype(int)
    right, bottom = np.minimum(quad.max(0) + 1, image.shape[1::-1]).astype(int)
    if right - left < 2 or bottom - top < 2:
        return None
    scale = math.sqrt(cv2.contourArea(quad.astype(np.float32)) / (layer.shape[0] * layer.shape[1]))
    matrix = placement((left, top), 0, 0, 1) @ matrix
    while scale < 0.45 and min(layer.shape[:2]) > 8:
        layer, matrix, scale = cv2.pyrDown(layer), matrix @ np.diag([2.0, 2, 1]), scale * 2
    if scale < 0.75:
        layer = cv2.GaussianBlur(layer, (3, 3), 0.35 / scale)
    return image[top:bottom, left:right], cv2.warpPerspective(layer, matrix, (right - left, bottom - top))


def overprint(image: Array, dyed: Array, matrix: Array, strength: float = 1) -> None:
    if projected := _project(image, dyed, matrix):
        absorb(*projected, strength)


def paste(image: Array, label: Array, matrix: Array) -> None:
    """Cover part of an image with an opaque one."""
    if projected := _project(image, cv2.cvtColor(label, cv2.COLOR_RGB2RGBA), matrix):
        target, warped = projected
        absorb(target, cv2.cvtColor(warped[..., 3], cv2.COLOR_GRAY2RGB))
        target[:] = cv2.add(target, cv2.cvtColor(warped, cv2.COLOR_RGBA2RGB))

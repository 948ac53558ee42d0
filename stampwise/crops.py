"""Cutting turned rectangles and curved bands out of a page at its full resolution."""

import math
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from .geometry import Box, Frame, Image

_TOO_LONG_FOR_REMAP = 2**15 - 1


def resize(image: Image, size: tuple[int, int]) -> Image:
    # Halving has a fast path; a last step of less than a half is then smooth enough with plain interpolation.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        image = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    shrinking = image.shape[1] > 1.4 * size[0] or image.shape[0] > 1.4 * size[1]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR))


def source_box(points: Iterable[tuple[float, float]], image: Image) -> Box:
    """The pixels that a cut around some points draws on. Beyond the image, those are its nearest edge's."""
    box = Box.around(points, image)
    left, top = min(box.left, image.shape[1] - 1), min(box.top, image.shape[0] - 1)
    return Box(left, top, max(box.right, left + 1), max(box.bottom, top + 1))


def cut(image: Image, frame: Frame, size: tuple[int, int]) -> Image:
    """What lies in a frame, upright, as an image of `size` (width, height)."""
    shrinkage = min(frame.width / size[0], frame.height / size[1])
    oversampling = 2 ** max(0, math.ceil(math.log2(shrinkage / 1.4)))
    width, height = size[0] * oversampling, size[1] * oversampling
    origin, right, below = (
        np.array(frame.point((x + 0.5) / width - 0.5, (y + 0.5) / height - 0.5)) for x, y in ((0, 0), (1, 0), (0, 1))
    )
    matrix = np.column_stack([right - origin, below - origin, origin - 0.5])
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if shrinkage < 0.8 else cv2.INTER_LINEAR)
    warped = cv2.warpAffine(image, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return resize(np.asarray(warped), size)


def path_length(path: NDArray[np.floating[Any]]) -> float:
    return float(np.hypot(*np.diff(path, axis=0).T).sum())


def unroll(image: Image, path: NDArray[np.floating[Any]], height: float, size: tuple[int, int]) -> Image:
    """The band `height` pixels wide along a path of (x, y) points, made straight, as an image of `size`."""
    oversampling = max(1, round(height / size[1]))
    columns, rows = size[0] * oversampling, size[1] * oversampling
    walked = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    stations = (np.arange(columns) + 0.5) / columns * walked[-1]
    steps = np.gradient(path, axis=0)
    x, y, along_x, along_y = (np.interp(stations, walked, values) for values in (*path.T, *steps.T))
    down = ((np.arange(rows) + 0.5) / rows - 0.5)[:, None] * height / (np.hypot(along_x, along_y) + 1e-9)
    xs, ys = (x - 0.5 - down * along_y).astype(np.float32), (y - 0.5 + down * along_x).astype(np.float32)
    method = cv2.INTER_CUBIC if height < 0.8 * rows else cv2.INTER_LINEAR
    if max(image.shape) >= _TOO_LONG_FOR_REMAP:
        box = source_box([(xs.min() - height, ys.min() - height), (xs.max() + height, ys.max() + height)], image)
        image, xs, ys = image[box.window], xs - box.left, ys - box.top
    return resize(np.asarray(cv2.remap(image, xs, ys, method, borderMode=cv2.BORDER_REPLICATE)), size)

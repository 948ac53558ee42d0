"""Laying one impression exactly over another."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from ..crops import cut
from ..geometry import Frame, Image
from ..networks import Floats
from ..readings import Stamp
from ..stamps.strokes import Mask

LENGTH = 320
"""The most pixels along a stamp at which two are compared."""

INK_LEVEL = 170
"""A strong stroke in a picture of bytes, which leaves room for darker ones."""

_MARGIN = 0.08
_WIDEST_STROKE = 0.06  # of a stamp's length
_FEWEST_MATCHES = 6
_WELL_ALIGNED = 0.85
_ROUGH_LENGTH = 140  # the side of a square with as many pixels as the first alignment uses
_INVERSE = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR


@dataclass(frozen=True)
class View:
    """A stamp cut upright from its page, with a little paper around it."""

    image: Image
    frame: Frame

    @classmethod
    def of(cls, page: Image, stamp: Stamp, length: float = LENGTH, *, enlarge: bool = False) -> Self:
        frame = stamp.frame_or_box
        longest = max(frame.width, frame.height)
        scale, margin = length / (longest if enlarge else max(longest, length)), 2 * _MARGIN * longest
        width, height = (max(16, round((side + margin) * scale)) for side in (frame.width, frame.height))
        frame = frame._replace(width=width / scale, height=height / scale)
        return cls(cut(page, frame, (width, height)), frame)

    @property
    def area(self) -> Mask:
        """Without most of the paper around it."""
        edge = round(0.5 * _MARGIN * max(self.image.shape))
        return np.pad(np.ones(np.subtract(self.image.shape[:2], 2 * edge), bool), edge)

    @property
    def to_page(self) -> Floats:
        """The 3 by 3 matrix from its pixels to the page's."""
        height, width = self.image.shape[:2]
        shares = (np.array([(0, 0), (1, 0), (0, 1)]) + 0.5) / (width, height) - 0.5
        origin, right, below = self.frame.points(shares)
        return np.vstack([np.column_stack([right - origin, below - origin, origin - 0.5]), [0, 0, 1]])

    def pixels_of(self, points: Floats) -> NDArray[np.int32]:
        """Where points of the page lie in it."""
        within = cv2.perspectiveTransform(points[None].astype(float), np.linalg.inv(self.to_page))[0]
        return np.asarray(within.round(), np.int32)


def blurred(plane: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(plane, (0, 0), sigma))


def darkness(image: Image) -> Floats:
    """The share of the paper's light that strokes take away. Tints and shadows are too wide to count."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    side = max(9, round(_WIDEST_STROKE * max(grey.shape)))
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, np.ones((side | 1, side | 1), np.uint8))
    return np.asarray((1 - grey.astype(np.float32) / np.maximum(cv2.blur(paper, (side, side)), 16)).clip(0, 1))


def ink_of(image: Image, where: Mask | None = None) -> Floats:
    """Darkness as a share of the strong strokes', less what the paper's own pattern reaches."""
    dark = darkness(image)
    paper, strong = np.percentile(dark[::2, ::2], [60, 98])
    if where is not None:
        dark = dark * where
        strong = np.percentile(dark[::2, ::2], 98)
    return np.asarray(((dark - 1.5 * paper) / max(strong - 1.5 * paper, 0.05)).clip(0, 1.5), np.float32)


def to_bytes(ink: Floats) -> Image:
    return np.asarray(cv2.convertScaleAbs(ink, alpha=INK_LEVEL))


def warped(plane: Floats | Image, matrix: Floats, shape: tuple[int, ...]) -> Floats:
    """`matrix` leads from the result's pixels to those of `plane`."""
    return np.asarray(cv2.warpPerspective(plane, matrix, shape[1::-1], flags=_INVERSE, borderMode=cv2.BORDER_REPLICATE))


def align(fixed: Floats, moving: Floats, trusted: Image | None = None) -> Floats | None:
    """The 3 by 3 matrix from one picture of ink to another, or None if they have nothing in common.

    Only the pixels of `fixed` that `trusted` marks are used.
    """
    mask = np.ones(fixed.shape, np.uint8) if trusted is None else trusted
    shrinking = min(1, _ROUGH_LENGTH / np.sqrt(fixed.size))
    planes: tuple[NDArray[Any], ...] = fixed, moving, mask
    small_fixed, small_moving, small_mask = (
        np.asarray(cv2.resize(each, None, fx=shrinking, fy=shrinking, interpolation=cv2.INTER_AREA), each.dtype)
        for each in planes
    )
    shrink = np.array([[shrinking, 0, (shrinking - 1) / 2], [0, shrinking, (shrinking - 1) / 2], [0, 0, 1]])
    best, rough = 0.0, None
    for guess in (partial(_by_keypoints, mask=small_mask), _by_frames):
        if best < _WELL_ALIGNED and (start := guess(small_fixed, small_moving)) is not None:
            score, matrix = refined(small_fixed, small_moving, start, small_mask, 12)
            best, rough = (score, matrix) if score > best else (best, rough)
    return None if rough is None else refined(fixed, moving, np.linalg.inv(shrink) @ rough @ shrink, mask, 4)[1]


def _by_frames(fixed: Floats, moving: Floats) -> Floats:
    """Both fill their pictures, but a round stamp may have been taken for upright at any angle."""
    scale, middle = max(moving.shape) / max(fixed.shape), (np.array(fixed.shape[::-1]) - 1) / 2
    shift = (np.array(moving.shape[::-1]) - 1) / 2 - middle
    turns = (cv2.getRotationMatrix2D(tuple(middle), angle, scale) for angle in range(0, 360, 12))
    matrices = [np.vstack([turn + np.column_stack([np.zeros((2, 2)), shift]), [0, 0, 1]]) for turn in turns]
    halving, soft = np.diag([2.0, 2, 1]), blurred(moving, 2)
    wanted = (blurred(fixed, 2) - blurred(fixed, 6))[::2, ::2]
    return max(matrices, key=lambda matrix: float((warped(soft, matrix @ halving, wanted.shape) * wanted).sum()))


def _by_keypoints(fixed: Floats, moving: Floats, mask: Image) -> Floats | None:
    sift = cv2.SIFT.create(400)
    (points, looks), (others, other_looks) = (
        sift.detectAndCompute(to_bytes(ink), where) for ink, where in ((fixed, mask), (moving, None))
    )
    if min(len(points), len(others)) < _FEWEST_MATCHES:
        return None
    matches = cv2.BFMatcher(crossCheck=True).match(looks, other_looks)
    if len(matches) < _FEWEST_MATCHES:
        return None
    pairs = np.array([(points[match.queryIdx].pt, others[match.trainIdx].pt) for match in matches], np.float32)
    matrix, agree = cv2.estimateAffinePartial2D(
        pairs[:, 0].copy(), pairs[:, 1].copy(), ransacReprojThreshold=0.02 * max(moving.shape)
    )
    if matrix is None or agree.sum() < _FEWEST_MATCHES or not 0.2 < np.hypot(*matrix[0, :2]) < 5:
        return None
    return np.vstack([matrix, [0, 0, 1]])


def refined(fixed: Floats, moving: Floats, start: Floats, mask: Image, steps: int) -> tuple[float, Floats]:
    """Their correlation and a homography, since a page may have been photographed at a slant."""
    near, stop = warped(moving, start, fixed.shape), (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, steps, 3e-4)
    try:
        score, step = cv2.findTransformECC(near, fixed, np.eye(3, dtype="f4"), cv2.MOTION_HOMOGRAPHY, stop, mask, 5)
    except cv2.error:  # it gives up on pictures that have nothing in common
        return 0, start
    return score, np.asarray(start @ np.linalg.inv(step))

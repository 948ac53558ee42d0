"""Pictures that show an auditor what a verdict rests on."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..geometry import Image
from ..networks import Floats
from ..readings import Stamp
from .alignment import View, blurred, darkness, warped
from .clones import Overlay
from .outcomes import SHAPE_TOLERANCE
from .parts import Part
from .references import PATCH, Fit, Reference

_LENGTH = 720
_CLOSE_UP = 0.2  # of a stamp's length
_ZOOM = 3
_BLUE, _RED, _YELLOW, _GREY = (30, 110, 235), (225, 40, 45), (255, 225, 90), (226, 228, 234)
_GAP = 12


def enlarged(page: Image, stamp: Stamp) -> Image:
    return View.of(page, stamp, _LENGTH, enlarge=True).image


def close_up(page: Image, stamp: Stamp) -> Image:
    """The inkiest part, with the scan's pixels as they are: turning or smoothing them would hide a printer's dots."""
    crop = page[stamp.box.window]
    side = max(1, min(round(_CLOSE_UP * max(crop.shape)), *crop.shape[:2]))
    ink = cv2.blur(darkness(crop), (side, side), anchor=(0, 0))[: len(crop) - side + 1, : crop.shape[1] - side + 1]
    top, left = np.unravel_index(ink.argmax(), ink.shape)
    zoom = max(1, _LENGTH // side)
    return crop[top : top + side, left : left + side].repeat(zoom, 0).repeat(zoom, 1)


def numbered(page: Image, stamp: Stamp, parts: Sequence[Part]) -> Image:
    """The stamp, with its lines outlined and counted from 1."""
    view = View.of(page, stamp, _LENGTH, enlarge=True)
    picture = view.image.copy()
    for number, part in enumerate(parts, 1):
        outline = view.pixels_of(part.outline)
        cv2.polylines(picture, [outline], True, _BLUE, 2, cv2.LINE_AA)
        x, y = outline[outline[:, 0].argmin()].clip(20, np.subtract(picture.shape[1::-1], 20)).tolist()
        cv2.circle(picture, (x, y), 19, _BLUE, cv2.FILLED, cv2.LINE_AA)
        (width, height), _ = cv2.getTextSize(str(number), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 2)
        cv2.putText(
            picture, str(number), (x - width // 2, y + height // 3), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255,) * 3, 2
        )
    return picture


def reference_picture(reference: Reference) -> Image:
    """Grey where it varies."""
    return _printed((1 - reference.fixed.astype(np.float32), _GREY), (reference.ink, (0, 0, 0)))


def differences(reference: Reference, fit: Fit) -> Image:
    """The reference in blue and the stamp in red at its true size, dark where they agree, on yellow where it strays."""
    astray = np.zeros(fit.ink.shape, np.float32)
    for (top, left, _), displacement in fit.displacements.items():
        if fit.comparison.wrong_shape and displacement > 2 * SHAPE_TOLERANCE:
            astray[top : top + PATCH, left : left + PATCH] = 0.6
    middle = fit.ink.shape[1] / 2, fit.ink.shape[0] / 2
    growth = cv2.getRotationMatrix2D(middle, 0, 1 + (fit.comparison.size or 0) * fit.comparison.wrong_size)
    ink = np.asarray(cv2.warpAffine(fit.ink, growth, astray.shape[::-1]), np.float32) * (0.25 + 0.75 * reference.fixed)
    return _printed(
        (1 - reference.fixed.astype(np.float32), _GREY),
        (blurred(astray, 2), _YELLOW),
        (reference.ink, _BLUE),
        (ink, _RED),
    )


def twins(overlay: Overlay) -> Image:
    """Side by side, the second turned and sized to match the first."""
    first = overlay.first.image
    second = warped(overlay.second.image, overlay.matrix, first.shape)
    zoom = _LENGTH / max(first.shape)
    left, right = (cv2.resize(each, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC) for each in (first, second))
    return np.hstack([left, np.full((len(left), _GAP, 3), 255), right]).astype(np.uint8)


def _printed(*layers: tuple[Floats, tuple[int, int, int]]) -> Image:
    """Transparent inks on white, each with its share of cover."""
    light = np.prod([1 - cover.clip(0, 1)[..., None] * (1 - np.divide(ink, 255)) for cover, ink in layers], axis=0)
    return np.asarray(
        cv2.resize((255 * light).astype(np.uint8), None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_CUBIC)
    )

"""Security print: the patterned paper of passports, visas and identity cards."""

import math

import cv2
import numpy as np

from .chance import Array, Stock, chance, clouds, log_uniform, noise, pick, sample, uniform, whole
from .lettering import phrase, pictogram, strip
from .plate import Plate, as_mask, outline, resized
from .sheet import any_hue, placement, tint

SIDE = 640
_SHAPE = (SIDE, SIDE)


def _tiled(tile: Array) -> Array:
    if chance(0.5):  # every other row shifted, like bricks
        tile = np.vstack([tile, np.roll(tile, tile.shape[1] // 2, axis=1)])
    return np.tile(tile, (SIDE // tile.shape[0] + 1, SIDE // tile.shape[1] + 1))[:SIDE, :SIDE].copy()


def _waves() -> Array:
    plate, x = Plate(SIDE, SIDE), np.arange(-8.0, SIDE + 9, 4)
    swing, rate, drift = uniform(2, 30), uniform(0.01, 0.09), uniform(0, 0.6)
    for row, y in enumerate(np.arange(-30, SIDE + 30, uniform(3.5, 14))):
        plate.stroke(np.c_[x, y + swing * np.sin(x * rate + row * drift)], 1)
    if chance(0.4):
        plate.mask = cv2.multiply(plate.mask, as_mask(clouds(_SHAPE, 1) * uniform(0.4, 3) + 0.6), scale=1 / 255)
    return plate.mask.T.copy() if chance(0.4) else plate.mask


def _rosette() -> Array:
    plate, turn = Plate(SIDE, SIDE), np.linspace(0, math.tau, 480)
    size, petals, depth = uniform(45, 260), whole(5, 24), uniform(0.04, 0.3)
    centre = uniform(0, SIDE), uniform(0, SIDE)
    for ring in range(whole(4, 14)):
        radius = size * (1 - 0.04 * ring) * (1 + depth * np.sin(petals * turn + 0.8 * ring))
        plate.stroke(np.c_[radius * np.cos(turn), radius * np.sin(turn)] + centre, 1)
    return plate.mask


def _motifs() -> Array:
    side = whole(14, 95)
    tile, motif = Plate(side, side), pictogram()
    if chance(0.5):
        cv2.drawContours(motif := motif.copy(), cv2.findContours(motif, 0, 1)[0], -1, 255, cv2.FILLED)
    tile.fit(motif, side / 2, side / 2, side * uniform(0.6, 1), side * uniform(0.6, 1))
    return _tiled(tile.mask)


def _microprint() -> Array:
    text, height = strip(phrase(14) + " "), uniform(4, 13)
    return _tiled(resized(text, text.shape[1] * height / text.shape[0], height))


def _landscape() -> Array:
    relief = clouds(_SHAPE, uniform(0.4, 1))
    down = np.linspace(0, 1, SIDE, dtype=np.float32)[:, None]
    below_horizon = ((down - uniform(0.2, 0.75) + clouds((1, SIDE), 1) * uniform(0.01, 0.1)) * uniform(10, 120)).clip(
        0, 1
    )
    shade = (0.32 + 0.17 * relief + uniform(0, 0.12) * noise(_SHAPE, pick([3, 8]))) * below_horizon
    things = Plate(SIDE, SIDE)
    for _ in range(whole(0, 7)):
        size = log_uniform(25, 260)
        things.fit(pictogram(), uniform(0, SIDE), uniform(0, SIDE), size, size)
    for _ in range(whole(0, 12)):
        x, y, width, height = whole(0, SIDE), whole(SIDE // 3, SIDE), whole(8, 90), whole(10, 140)
        things.fill(outline(pick(["rectangle", "gable"]), width, height) + np.array([x, y]), whole(60, 255))
        things.mask[y + 3 : y + height : whole(4, 12), x : x + width] = whole(0, 255)
    shade = np.maximum(shade, things.mask * ((0.5 + 0.25 * relief) / 255))
    if chance(0.5):  # engraved in lines
        shade *= 0.7 + 0.3 * np.sin(down * SIDE * uniform(1, 2.2) + 2 * relief)
    return as_mask(shade)


def _marbling() -> Array:
    return as_mask(np.sin(clouds(_SHAPE, 1) * uniform(1, 8)) * uniform(0.5, 3))


def mesh(shape: tuple[int, ...], spacing: float) -> Array:
    """Sets of fine lines about `spacing` pixels apart: straight as in a screen, or crossed and wavy as in a net."""
    down, across = (np.arange(side, dtype=np.float32) for side in shape[:2])
    lines = np.zeros(shape[:2], np.float32)
    angle, sway, width = uniform(0, math.pi), pick([0, 0, uniform(0.5, 2.5), uniform(0.5, 2.5)]), uniform(0.15, 0.9)
    for _ in range(pick([1, 2, 2, 3])):
        step, cos, sin = math.tau / spacing * uniform(0.75, 1.25), math.cos(angle), math.sin(angle)
        along = (down[:, None] * cos - across * sin) * (step * uniform(0.2, 0.7))
        phase = (across * cos + down[:, None] * sin) * step + sway * (np.sin(along) + noise(shape, 64))
        lines = np.maximum(lines, (np.cos(phase) - 1 + width) / width * 1.5)
        angle += uniform(0.7, 1.6)
    return as_mask(lines)


def _net() -> Array:
    return mesh(_SHAPE, uniform(2.5, 6))


def security_print(boldness: float = 1) -> Array:
    vividness = uniform(0.25, 1) * (1.4 if chance(0.2) else 1)
    first, second = (np.array(any_hue(uniform(0, top) * vividness, uniform(0.84, 1))) for top in (0.2, 0.3))
    blend = (0.5 + 0.5 * np.sin(np.linspace(0, uniform(2, 12), SIDE) + uniform(0, 6)))[:, None]
    image = np.tile(as_mask(first * blend + second * (1 - blend)), (SIDE, 1, 1))
    for pattern, share, strongest in (
        (_waves, 0.65, 0.5), (_waves, 0.3, 0.4), (_motifs, 0.4, 0.33), (_microprint, 0.2, 0.4),
        (_rosette, 0.5, 0.55), (_rosette, 0.2, 0.55), (_marbling, 0.28, 0.3), (_net, 0.25, 0.55),
    ):  # fmt: skip
        if chance(share):
            tint(image, pattern(), any_hue(uniform(0.2, 0.8), uniform(0.4, 0.9)), uniform(0.1, strongest) * boldness)
    if chance(0.38):
        tint(image, _landscape(), any_hue(uniform(0.15, 0.7), uniform(0.2, 0.7)), uniform(0.25, 1.1) * boldness)
    tint(image, as_mask(0.4 + 0.2 * noise(_SHAPE, pick([2, 3]))), (0.3, 0.3, 0.3), uniform(0, 0.15))
    if chance(0.7):  # scanners expose for the paper
        return cv2.convertScaleAbs(image, alpha=min(1.4, uniform(222, 255) / float(np.percentile(image[::8, ::8], 95))))
    return image


_PAPERS = Stock(security_print, 200)


def backdrop(width: float, height: float, scale: float, angle: float = 0, renewal: float = 0.002) -> Array:
    """Some part of some security print, magnified by `scale`."""
    centre = uniform(0.25, 0.75) * SIDE, uniform(0.25, 0.75) * SIDE
    matrix = placement(centre, width / 2, height / 2, scale, angle + whole(0, 3) * math.pi / 2)[:2]
    image = cv2.warpAffine(_PAPERS.take(renewal), matrix, (int(width), int(height)), borderMode=cv2.BORDER_REFLECT)
    return np.ascontiguousarray(image[..., sample(range(3), 3)]) if chance(0.5) else image

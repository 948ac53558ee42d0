"""The passport papers' MRZ reader: `python -m benchmarks.papers.smearing FILE...` prints one JSON line an image.

Kim and Park (2006) find the lines by Sobel edges, horizontal smearing and contours. The paper on Iranian passports cuts
them at blank columns and matches 22 by 10 templates by correlation. Both expect an upright page that fills the image.
What they leave open is settled in their favour: Otsu's threshold, smearing scaled to the page, OCR-B templates,
and only those characters that each position allows.
"""

import json
import sys
from pathlib import Path

import cv2
import numpy as np

from stampwise.geometry import Box, Image
from stampwise.mrz import Zone
from stampwise.mrz.layouts import CHARACTERS, TD1, layout_of
from stampwise.networks import Floats
from stampwise.pages import decode_page
from training.synth.lettering import glyph

_PAGE_WIDTH = 900
_SMEAR = 25
_TEMPLATE = (10, 22)
_LEAST_ASPECT = 12


def _otsu(grey: Image) -> Image:
    return np.asarray(cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1])


def _pattern(ink: Image) -> Floats:
    """Cut to its ink and fitted to the template's size. The product of two is their correlation."""
    left, top, width, height = cv2.boundingRect(ink)
    fitted = cv2.resize(ink[top : top + height, left : left + width], _TEMPLATE, interpolation=cv2.INTER_AREA).ravel()
    return np.asarray((fitted - fitted.mean()) / (np.linalg.norm(fitted - fitted.mean()) + 1e-6))


def _code_blocks(grey: Image) -> list[Box]:
    """The lowest of the long and thin blocks, and those above it that are as long."""
    edges = _otsu(np.asarray(cv2.convertScaleAbs(cv2.Sobel(grey, cv2.CV_16S, 1, 0), alpha=0.25)))
    smeared = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((1, _SMEAR), np.uint8))
    smeared = cv2.morphologyEx(smeared, cv2.MORPH_OPEN, np.ones((5, _SMEAR), np.uint8))
    contours, _ = cv2.findContours(smeared, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    blocks = [Box(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, contours)]
    thin = [block for block in blocks if block.width > max(_LEAST_ASPECT * block.height, _PAGE_WIDTH / 2)]
    thin.sort(key=lambda block: block.top)
    return [block for block in thin if abs(block.width - thin[-1].width) < _SMEAR][-3:]


def _read_block(grey: Image, block: Box, templates: Floats) -> list[str]:
    """For each code, the characters from the best match to the worst."""
    window = Box.around([(block.left - 3, block.top - 3), (block.right + 3, block.bottom + 3)], grey).window
    ink = 255 - _otsu(grey[window])
    borders = np.flatnonzero(np.diff(ink.any(0), prepend=False, append=False)).reshape(-1, 2)
    codes = [ink[:, left:right] for left, right in borders if ink[:, left:right].any(1).sum() > block.height / 3]
    return ["".join(CHARACTERS[index] for index in np.argsort(-templates @ _pattern(code))) for code in codes]


def _best(ranking: str, alphabet: str) -> str:
    """Cut to their ink, `O` and `0` are one template, and where both may stand the digit is far commoner."""
    return next(each for each in ranking if each in alphabet and not (each == "O" and "0" in alphabet))


def read(image: Image, templates: Floats) -> list[str]:
    scale = _PAGE_WIDTH / image.shape[1]
    grey = np.asarray(cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), None, fx=scale, fy=scale), np.uint8)
    rows = [_read_block(grey, block, templates) for block in _code_blocks(grey)]
    rows = rows if rows and len(rows[-1]) == TD1.width else rows[-2:]
    layout = layout_of(["".join(ranking[0] for ranking in row) for row in rows])
    return ["".join(map(_best, *pair)) for pair in zip(rows, layout.alphabets, strict=True)] if layout else []


def main(paths: list[str]) -> None:
    templates = np.stack([_pattern(_otsu(glyph(character, "OCRB"))) for character in CHARACTERS])
    for path in paths:
        lines = read(decode_page(Path(path), 1), templates)
        valid = Zone.from_lines(lines, box=Box(0, 0, 0, 0), certain=False).valid
        print(json.dumps({"mrz": {"lines": lines, "valid": valid}}))


if __name__ == "__main__":
    main(sys.argv[1:])

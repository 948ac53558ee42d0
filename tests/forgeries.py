"""Drawn stamps on drawn paper, true and forged, and an archive that reads them by script."""

import io
import math
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

import archive as scripted
import cv2
import numpy as np
import PIL.Image

from stampwise.geometry import Box, Frame
from stampwise.readings import Stamp
from stampwise.stages import fingerprint_stamps

WIDTH, HEIGHT, PAGE = 330, 230, (827, 1169)
"""The page is an A4 sheet at `DPI`."""
DPI = 100


def noise(seed, shape, blur):
    field = cv2.GaussianBlur(np.random.default_rng(seed).standard_normal(shape, np.float32), (0, 0), blur)
    return field / field.std()


def die(day="14 03 2019", words=("IMMIGRATION", "ARRIVED"), strays=0):
    """With `strays`, its lines of words lie that many pixels from their places."""
    face = np.zeros((HEIGHT, WIDTH), np.uint8)
    cv2.rectangle(face, (8, 8), (WIDTH - 9, HEIGHT - 9), 255, 4)
    cv2.circle(face, (50 + strays, 180), 22, 255, 3, cv2.LINE_AA)
    for text, place in ((words[0], (40 - strays, 55 + strays)), (day, (60, 125)), (words[1], (120 - strays, 195))):
        cv2.putText(face, text, place, cv2.FONT_HERSHEY_SIMPLEX, 1.2, 255, 3, cv2.LINE_AA)
    return face.astype(np.float32) / 255


def impression(seed, face=None):
    face = die() if face is None else face
    return face * (0.7 + 0.1 * noise(seed, face.shape, 2) + 0.08 * noise(seed + 1000, face.shape, 25)).clip(0, 1)


@cache
def paper(seed):
    """With a pattern of its own."""
    return 232 - 14 * cv2.resize(noise(seed, (PAGE[1] // 4, PAGE[0] // 4), 1), PAGE).clip(0)


@dataclass(frozen=True)
class Scan:
    image: np.ndarray
    stamps: tuple[Stamp, ...]


def scan(paper_seed, *inks, turn=0.0, size=1.0):
    """The impressions one below the other, compressed as a scanner would."""
    light, stamps = np.dstack([paper(paper_seed)] * 3), []
    for place, ink in enumerate(inks):
        frame = Frame(400, 320 + 480 * place, WIDTH * size, HEIGHT * size, turn)
        matrix = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), -math.degrees(turn), size)
        matrix[:, 2] += frame.x - WIDTH / 2, frame.y - HEIGHT / 2
        light *= 1 - cv2.warpAffine(ink, matrix, PAGE)[..., None] * np.float32([0.95, 0.85, 0.45])
        read = {"category": "foreign", "country": "THA", "direction": "entry", "date": date(2019, 3, 14)}
        stamps.append(Stamp(Box.around(frame.corners, light), frame=frame, **read))
    image = cv2.imdecode(cv2.imencode(".jpg", light.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 85])[1], 1)
    return Scan(image, fingerprint_stamps(image, tuple(stamps)))


def scanned_again(first):
    """Upside down, and darker."""
    image = (first.image[::-1, ::-1] * 0.9).astype(np.uint8)
    frames = (
        each.frame._replace(x=PAGE[0] - each.frame.x, y=PAGE[1] - each.frame.y).flipped() for each in first.stamps
    )
    stamps = (
        replace(stamp, box=Box.around(frame.corners, image), frame=frame)
        for stamp, frame in zip(first.stamps, frames, strict=True)
    )
    return Scan(image, fingerprint_stamps(image, tuple(stamps)))


class Passports:
    """Sends cases of scans to an `Archive`. Their files state `DPI`."""

    def __init__(self, archive, monkeypatch):
        self._archive, self._scans = archive, {}
        plain_png, plain_stamps, plain_reading = scripted.png, scripted.stamps_of, scripted.reading_of

        def png(label):
            if label not in self._scans:
                return plain_png(label)
            buffer = io.BytesIO()
            PIL.Image.fromarray(self._scans[label].image).save(buffer, "PNG", dpi=(DPI, DPI), compress_level=0)
            return buffer.getvalue()

        def reading_of(label, stage):
            if label in self._scans and stage == scripted.Stage.PREPROCESS:
                return scripted.readings.size_to_json(*self._scans[label].image.shape[1::-1])
            return plain_reading(label, stage)

        monkeypatch.setattr(scripted, "png", png)
        monkeypatch.setattr(scripted, "reading_of", reading_of)
        monkeypatch.setattr(
            scripted,
            "stamps_of",
            lambda label: self._scans[label].stamps if label in self._scans else plain_stamps(label),
        )

    def send(self, name, *pages):
        """Each page is a `Scan`, or one of the archive's labels."""
        labels = [page if isinstance(page, str) else f"{name} {number}" for number, page in enumerate(pages)]
        self._scans |= {label: page for label, page in zip(labels, pages, strict=True) if isinstance(page, Scan)}
        self._archive.audit(name, labels)

    def findings(self, code):
        """For each case."""
        return [[each for each in case["findings"] if each["code"] == code] for case in self._archive.cases()]

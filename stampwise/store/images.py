"""Stored pages and their stamps in a form that a browser can show."""

from typing import BinaryIO

import cv2
import numpy as np

from ..crops import cut
from ..geometry import Box, Frame, Image
from ..pages import UnreadableError, decode_page
from ..readings import Stamp
from .database import Store
from .readings import stamps_from_json, zones_from_json
from .tables import Page, Reading, Stage

JPEG_QUALITY = 88
STAMP_SIDE = 480
STAMP_MARGIN = 1.08
REGION_SIDE = 960
PHOTO_SIDE = 640


def page_jpeg(store: Store, page_id: int, *, longest_side: int = 2400) -> bytes | None:
    """The page as the stages saw it, shrunk if it is larger. None if there is no such page, or it cannot be read."""
    image = page_image(store, page_id)
    return None if image is None else encode_jpeg(_shrunk(image, longest_side))


def region_jpeg(store: Store, page_id: int, box: Box) -> bytes | None:
    """Turned by quarters until the page's zone reads upright. None if there is no such part of a readable page."""
    image = page_image(store, page_id)
    if image is None or not image[box.window].size:
        return None
    with store.transaction() as session:
        reading = session.get(Reading, (page_id, int(Stage.READ_MRZ)))
    angle = next((zone.frame.angle for zone in zones_from_json(reading and reading.value) if zone.frame), 0)
    turned = np.rot90(image[box.window], round(angle / (np.pi / 2)))
    return encode_jpeg(_shrunk(np.ascontiguousarray(turned), REGION_SIDE))


def photo_jpeg(file: BinaryIO) -> bytes | None:
    """A watchlist's photo as it is stored. None if the file is no image."""
    try:
        file.seek(0)
        return encode_jpeg(_shrunk(decode_page(file), PHOTO_SIDE))
    except UnreadableError:
        return None


def stamp_jpeg(store: Store, page_id: int, box: Box) -> bytes | None:
    """The stamp with this box, turned upright. None if there is no such stamp, or its page cannot be read."""
    with store.transaction() as session:
        reading = session.get(Reading, (page_id, int(Stage.CLASSIFY_STAMPS)))
    stamps = stamps_from_json(reading.value) if reading else ()
    frame = next((shown_frame(stamp) for stamp in stamps if stamp.box == box), None)
    if frame is None or (image := page_image(store, page_id)) is None:
        return None
    return encode_jpeg(cut(image, frame, _fitted(frame.width, frame.height, STAMP_SIDE)))


def shown_frame(stamp: Stamp) -> Frame:
    """What a picture of the stamp shows: its frame, or else its box, and a little paper around it."""
    return stamp.frame_or_box.scaled(STAMP_MARGIN)


def page_image(store: Store, page_id: int) -> Image | None:
    """None if there is no such page, or it cannot be read."""
    with store.transaction() as session:
        page = session.get(Page, page_id)
    try:
        return store.blobs.decode(page.digest, page.number) if page else None
    except (UnreadableError, FileNotFoundError):
        return None


def _shrunk(image: Image, longest_side: int) -> Image:
    height, width = image.shape[:2]
    if max(height, width) <= longest_side:
        return image
    return np.asarray(cv2.resize(image, _fitted(width, height, longest_side), interpolation=cv2.INTER_AREA))


def _fitted(width: float, height: float, longest_side: int) -> tuple[int, int]:
    scale = longest_side / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def encode_jpeg(image: Image) -> bytes:
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return jpeg.tobytes()

"""Stored pages in a form that a browser can show."""

import cv2

from ..pages import UnreadableError, decode_page
from .database import Store
from .tables import Page

JPEG_QUALITY = 88


def page_jpeg(store: Store, page_id: int, *, longest_side: int = 2400) -> bytes | None:
    """The page as the stages saw it, shrunk if it is larger. None if there is no such page, or it cannot be read."""
    with store.transaction() as session:
        page = session.get(Page, page_id)
    if page is None:
        return None
    try:
        image = decode_page(store.blobs.path(page.digest), page.number)
    except (UnreadableError, FileNotFoundError):
        return None
    height, width = image.shape[:2]
    scale = longest_side / max(height, width)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    shown = cv2.resize(image, size, interpolation=cv2.INTER_AREA) if scale < 1 else image
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(shown, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return jpeg.tobytes()

"""The resolution that a file states for a page. Cameras and editors state any, so it needs confirming."""

from typing import BinaryIO

import PIL.Image

from .formats import HEAD_BYTES, format_of


def stated_dpi(stream: BinaryIO, number: int, longest_side: int) -> float | None:
    """For a page that has been decoded before, and was `longest_side` pixels long."""
    format = format_of(stream.read(HEAD_BYTES))
    stream.seek(0)
    if format == "PDF":
        from . import pdf

        return longest_side / pdf.longest_side_in_inches(stream, number)
    if format not in ("JPEG", "PNG", "TIFF", "BMP"):
        return None
    with PIL.Image.open(stream, formats=[format]) as picture:
        picture.seek(number - 1)
        across, down = picture.info.get("dpi", (0, 0))
        # In a TIFF with thumbnails, the frame of this number may be another.
        return float(across) if across > 0 and across == down and max(picture.size) == longest_side else None

"""Pages from a PDF, at the resolution at which they were scanned."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from ..geometry import Image
from .formats import damaged
from .limits import Limits, UnreadableError
from .raster import decode_embedded_jpeg

# pdfium must not be entered by two threads at once, even for different documents.
_PDFIUM = threading.Lock()

_DRAWING_SCALE = 300 / 72
_DRAWING_PIXELS = 36_000_000  # A4 at 600 dpi: a page's nominal size is often far from true.
_TAIL_BYTES = 65_536
_EDGE_SLACK = 0.005


class _Picture(NamedTuple):
    """An image on a page, with the area that it covers in square points."""

    pixels: int
    area: float


def count_pages(stream: BinaryIO) -> int:
    with _opened(stream) as document:
        return len(document)


def longest_side_in_inches(stream: BinaryIO, number: int) -> float:
    with _opened(stream) as document:
        return float(max(document.get_page_size(number - 1)) / 72)


def decode_page(stream: BinaryIO, number: int, limits: Limits) -> Image:
    with _opened(stream) as document:
        page = document[number - 1]
        drawn = [item for item in page.get_objects() if not _is_hidden_text(item)]
        images = [item for item in drawn if isinstance(item, pdfium.PdfImage)]
        for image in images:
            limits.check_page_size(*image.get_px_size())
        if not (len(drawn) == len(images) == 1 and _is_whole_page_jpeg(images[0], page)):
            return _render(page, _scale(page, [_measure(image) for image in images], limits))
        jpeg, quarter_turns = bytes(images[0].get_data()), page.get_rotation() // 90
    return np.ascontiguousarray(np.rot90(decode_embedded_jpeg(jpeg, limits), -quarter_turns))


@contextmanager
def _opened(stream: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    # pdfium would piece a truncated file together, and give blank pages for what is missing.
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - _TAIL_BYTES))
    if b"%%EOF" not in stream.read().rstrip(b"\0 \r\n")[-1024:]:
        raise damaged("PDF")
    try:
        with _PDFIUM, pdfium.PdfDocument(stream) as document:
            document.init_forms()
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise UnreadableError("the PDF is encrypted; save a copy without the password") from error
        raise damaged("PDF") from error
    except UnreadableError:
        raise
    except (ValueError, ArithmeticError) as error:  # such as a name that is no text, or an image with no pixels
        raise damaged("PDF") from error


def _is_hidden_text(item: pdfium.PdfObject) -> bool:
    """Scanners lay the text that they recognised over the image, invisibly."""
    return bool(
        item.type == pdfium_c.FPDF_PAGEOBJ_TEXT
        and pdfium_c.FPDFTextObj_GetTextRenderMode(item) == pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE
    )


def _is_whole_page_jpeg(image: pdfium.PdfImage, page: pdfium.PdfPage) -> bool:
    matrix = image.get_matrix()
    upright = matrix.a > 0 and matrix.d > 0 and matrix.b == matrix.c == 0
    slack = _EDGE_SLACK * max(page.get_size())
    return bool(
        upright
        and image.get_filters() == ["DCTDecode"]
        and np.allclose(image.get_bounds(), page.get_bbox(), atol=slack)
        and not pdfium_c.FPDFPage_GetAnnotCount(page)
        and image.get_metadata().bits_per_pixel <= 24  # Whether CMYK is inverted is written in the PDF.
    )


def _measure(image: pdfium.PdfImage) -> _Picture:
    area = 1.0
    item = image
    while item is not None:
        matrix = item.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        item = item.container
    return _Picture(math.prod(image.get_px_size()), area)


def _scale(page: pdfium.PdfPage, pictures: list[_Picture], limits: Limits) -> float:
    """Pixels a point: those of the finest large image, and at least 300 dpi unless the page is a scan."""
    page_area = math.prod(page.get_size())
    large = [picture for picture in pictures if picture.area >= page_area / 20]
    scales = [math.sqrt(picture.pixels / picture.area) for picture in large]
    if sum(picture.area for picture in large) < page_area / 2:
        scales.append(_DRAWING_SCALE)
    most_pixels = min(limits.page_pixels, max(_DRAWING_PIXELS, 2 * sum(picture.pixels for picture in large)))
    return min(max(scales), math.sqrt(most_pixels / page_area))


def _render(page: pdfium.PdfPage, scale: float) -> Image:
    # The size is rounded up, and one pixel too many would have a scan resampled.
    bitmap = page.render(scale * (1 - 1e-5), rev_byteorder=True, force_bitmap_format=pdfium_c.FPDFBitmap_BGR)
    image = np.array(bitmap.to_numpy())
    bitmap.close()
    return image

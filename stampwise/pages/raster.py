"""Pages from image files. Pillow reads every header; OpenCV, being faster, decodes JPEG and plain PNG."""

import errno
import io
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import count, islice
from typing import TYPE_CHECKING, BinaryIO, cast

import cv2
import numpy as np
import PIL.Image
from PIL import ImageOps
from PIL.ImageFile import ImageFile

from ..geometry import Image
from .formats import FileFormat, damaged
from .limits import Limits, UnreadableError

if TYPE_CHECKING:
    from PIL.TiffImagePlugin import TiffImageFile

# Opened by class, so that nothing has to be registered with Pillow or changed in it for the whole process.
_READERS: dict[FileFormat, tuple[str, str]] = {
    "JPEG": ("PIL.JpegImagePlugin", "JpegImageFile"),
    "PNG": ("PIL.PngImagePlugin", "PngImageFile"),
    "TIFF": ("PIL.TiffImagePlugin", "TiffImageFile"),
    "WebP": ("PIL.WebPImagePlugin", "WebPImageFile"),
    "BMP": ("PIL.BmpImagePlugin", "BmpImageFile"),
    "GIF": ("PIL.GifImagePlugin", "GifImageFile"),
    "HEIC": ("pillow_heif", "HeifImageFile"),
}
_END_MARKS: dict[FileFormat, bytes] = {"JPEG": b"\xff\xd9", "PNG": b"IEND"}
_TIFF_SUBFILE_TYPE, _THUMBNAIL_OR_MASK = 254, 0b101
_MISSING_DATA_GREY = 128


def count_pages(stream: BinaryIO, format: FileFormat, limits: Limits) -> int:
    with _opened(stream, format, limits) as picture:
        if format in _END_MARKS and _END_MARKS[format] not in stream.read():
            raise damaged(format)
        if format == "TIFF":
            return len(list(islice(_tiff_pages(picture), limits.file_pages + 1)))
        return int(getattr(picture, "n_frames", 1))


def decode_page(stream: BinaryIO, format: FileFormat, number: int, limits: Limits) -> Image:
    with _opened(stream, format, limits) as picture:
        if format == "JPEG" or (format == "PNG" and number == 1 and not picture.has_transparency_data):
            stream.seek(0)
            return _decode_quickly(stream.read(), format, cv2.IMREAD_COLOR_RGB)
        picture.seek(next(islice(_tiff_pages(picture), number - 1, None)) if format == "TIFF" else number - 1)
        limits.check_page_size(*picture.size)
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
        return _to_rgb(picture)


def decode_embedded_jpeg(data: bytes, limits: Limits) -> Image:
    """A PDF places its images by itself, and ignores their EXIF tags."""
    with _opened(io.BytesIO(data), "JPEG", limits):
        return _decode_quickly(data, "JPEG", cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION)


def from_array(array: Image) -> Image:
    """A caller's grey, RGB or RGBA array as RGB. Raises ValueError for any other."""
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)) or not array.size:
        raise ValueError(
            f"A page must be a grey, RGB or RGBA array of uint8, not {array.dtype} of shape {array.shape}."
        )
    return np.ascontiguousarray(array) if array.shape[2:] == (3,) else _to_rgb(PIL.Image.fromarray(array))


@contextmanager
def _opened(stream: BinaryIO, format: FileFormat, limits: Limits) -> Iterator[ImageFile]:
    module, name = _READERS[format]
    try:
        reader = getattr(import_module(module), name)
    except ImportError:
        raise UnreadableError("reading HEIC needs an extra: pip install 'stampwise[heic]'") from None
    try:
        with reader(stream) as picture:
            limits.check_page_size(*picture.size)
            yield picture
    except (UnreadableError, MemoryError):
        raise
    except PIL.Image.DecompressionBombError as error:
        raise UnreadableError(f"the page has too many pixels; the limit is {limits.page_pixels:,}") from error
    except Exception as error:  # On damaged input the decoders raise almost any type.
        if isinstance(error, cv2.error) and error.code == cv2.Error.StsNoMem:
            raise MemoryError from error
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # the disk's fault, not the file's
            raise
        raise damaged(format) from error


def _tiff_pages(picture: ImageFile) -> Iterator[int]:
    """Follow the directories to the one that says it is the last. Pillow takes one that is cut short for the last."""
    for frame in count():
        picture.seek(frame)
        directory = cast("TiffImageFile", picture).tag_v2
        if not directory.get(_TIFF_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:
            yield frame
        if directory.next == 0:
            return


def _decode_quickly(data: bytes, format: FileFormat, flags: int) -> Image:
    image = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if image is None or (format == "JPEG" and _ran_out_of_data(data, np.asarray(image, np.uint8), flags)):
        raise damaged(format)
    return np.asarray(image, np.uint8)


def _ran_out_of_data(jpeg: bytes, image: Image, flags: int) -> bool:
    """A JPEG that was cut short and closed again decodes without an error, with its end filled in grey.

    A page may truly end in that grey, but then further data ahead of the end mark changes nothing.
    """
    corners = image[[0, 0, -1, -1], [0, -1, 0, -1]]
    if not (corners == _MISSING_DATA_GREY).all(axis=1).any():
        return False
    body, end_mark, _ = jpeg.rpartition(_END_MARKS["JPEG"])
    prolonged = cv2.imdecode(np.frombuffer(body + bytes(range(255)) + end_mark, np.uint8), flags)
    return prolonged is None or not np.array_equal(prolonged, image)


def _to_rgb(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        picture = PIL.Image.fromarray(_to_eight_bits(picture))
    if picture.has_transparency_data:
        picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return np.array(picture if picture.mode == "RGB" else picture.convert("RGB"))


def _to_eight_bits(picture: PIL.Image.Image) -> Image:
    """Pillow would clip deep samples. White is found from the data, as scanners often fill only 12 of 16 bits."""
    samples = np.asarray(picture, np.float32)
    brightest = float(samples.max())
    white = next((level for level in (1, 2**8 - 1, 2**12 - 1, 2**16 - 1) if brightest <= level), brightest)
    return np.asarray(cv2.convertScaleAbs(samples, alpha=255 / white), np.uint8)

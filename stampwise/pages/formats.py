"""Telling a file's format from its first bytes, whatever its name."""

import re
from typing import Literal

from .limits import UnreadableError

FileFormat = Literal["JPEG", "PNG", "TIFF", "WebP", "BMP", "GIF", "HEIC", "ZIP", "PDF"]

HEAD_BYTES = 1024

_SIGNATURES: dict[FileFormat, bytes] = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "TIFF": rb"II[*+]\x00|MM\x00[*+]",
    "WebP": rb"RIFF....WEBP",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\x00\x00\x00",
    "GIF": rb"GIF8[79]a",
    "HEIC": rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)",
    "ZIP": rb"PK(\x03\x04|\x05\x06)",
    # Some producers put a few bytes of their own ahead of a PDF's header.
    "PDF": rb".*?%PDF-\d",
}


def format_of(head: bytes) -> FileFormat:
    """Raises UnreadableError for an empty or foreign file."""
    if not head:
        raise UnreadableError("the file is empty")
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head[:HEAD_BYTES], re.DOTALL):
            return name
    raise UnreadableError(f"the file is in none of the formats that can be read: {', '.join(_SIGNATURES)}")


def damaged(format: FileFormat) -> UnreadableError:
    return UnreadableError(f"the {format} is truncated or damaged")

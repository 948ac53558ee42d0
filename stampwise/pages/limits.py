"""What intake refuses, and how it says so."""

from dataclasses import dataclass


class UnreadableError(ValueError):
    """A file or page cannot be read. The message gives the cause; the caller, who knows the name, adds that."""


@dataclass(frozen=True)
class Limits:
    """A passport's spread at 1,200 dpi has 49 million pixels, and a whole A4 glass 139 million."""

    page_pixels: int = 170_000_000
    file_pages: int = 2_000
    file_bytes: int = 2**30
    unpacked_bytes: int = 16 * 2**30
    """All the files in a ZIP together."""

    def check_page_size(self, width: int, height: int) -> None:
        if width * height > self.page_pixels:
            raise UnreadableError(f"the page has {width:,} x {height:,} pixels; the limit is {self.page_pixels:,}")

    def check_page_count(self, count: int) -> None:
        if count > self.file_pages:
            raise UnreadableError(f"the file has more than {self.file_pages:,} pages, which is the limit")

    def check_file_size(self, size: int) -> None:
        if size > self.file_bytes:
            raise UnreadableError(f"the file has {size:,} bytes; the limit is {self.file_bytes:,}")

    def check_unpacked_size(self, size: int) -> None:
        if size > self.unpacked_bytes:
            raise UnreadableError(f"the ZIP unpacks to {size:,} bytes; the limit is {self.unpacked_bytes:,}")


DEFAULT_LIMITS = Limits()


def cause_of(error: OSError | UnreadableError) -> str:
    return (error.strerror or "it cannot be read").lower() if isinstance(error, OSError) else str(error)

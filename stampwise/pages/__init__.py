"""From files to pages, and from pages to booklets and cases."""

from .booklets import data_zone, holder_key, is_data_page, split_booklets
from .decode import count_pages, decode_page
from .intake import Folder, ScanFile, walk, walk_uploads
from .limits import Limits, UnreadableError

__all__ = [
    "Folder",
    "Limits",
    "ScanFile",
    "UnreadableError",
    "count_pages",
    "data_zone",
    "decode_page",
    "holder_key",
    "is_data_page",
    "split_booklets",
    "walk",
    "walk_uploads",
]

"""From files to pages, and from pages to booklets and cases."""

from .booklets import data_zone, holder_key, is_data_page, split_booklets
from .decode import count_pages, decode_page
from .intake import Folder, ScanFile, StoredCopy, read_listings, walk, walk_uploads
from .limits import Limits, UnreadableError
from .tree import list_paths

__all__ = [
    "Folder",
    "Limits",
    "ScanFile",
    "StoredCopy",
    "UnreadableError",
    "count_pages",
    "data_zone",
    "decode_page",
    "holder_key",
    "is_data_page",
    "list_paths",
    "read_listings",
    "split_booklets",
    "walk",
    "walk_uploads",
]

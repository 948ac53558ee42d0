"""File names: their order, the ones to skip, and how to show them."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from natsort import natsort_keygen, ns

T = TypeVar("T")

_JUNK = re.compile(
    r"(eh)?thumbs\.db|desktop\.ini|\.ds_store|\._.*|__macosx|@eadir|\$recycle\.bin|system volume information"
    r"|icon\r|~\$.*|.*:zone\.identifier",
    re.IGNORECASE,
)

natural_key = natsort_keygen(alg=ns.PATH | ns.IGNORECASE)
"""`p2` before `p10`, and `scan.jpg` before `scan (1).jpg`."""


def is_junk(name: str) -> bool:
    """Whether a file or folder is one that operating systems leave lying about."""
    return _JUNK.fullmatch(name) is not None


def is_junk_or_hidden(name: str) -> bool:
    return is_junk(name) or (name.startswith(".") and name not in (".", ".."))


def is_wanted_upload(path: str) -> bool:
    """As on the command line, what was chosen by name may be hidden, and what lies beneath it may not."""
    chosen, *beneath = path.split("/")
    return not (is_junk(chosen) or any(map(is_junk_or_hidden, beneath)))


def in_natural_order(items: Iterable[T], name: Callable[[T], str]) -> list[T]:
    return sorted(items, key=lambda item: (natural_key(name(item)), name(item)))


def storable(name: str) -> str:
    """The name with escapes for what JSON or a database would refuse: NUL, and bytes that are not UTF-8."""
    return name.encode(errors="backslashreplace").decode().replace("\0", "\\0")

"""Where the stamps, the MRZ and the portrait lie."""

from .layout import find_layout

__all__ = ["find_layout"]

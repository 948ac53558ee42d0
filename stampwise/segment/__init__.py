"""Where the stamps, the MRZ and the portrait lie."""

from .layout import find_layout, zone_layouts

__all__ = ["find_layout", "zone_layouts"]

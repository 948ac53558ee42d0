"""Chooses how closely to look at a page."""

from ..geometry import Image
from ..readings import Layout, StampRegion
from .view import View

_PAGE_SIDE = 544
"""Shows a stamp at 90 to 160 pixels, whether a spread fills the image or lies on an A4 glass."""

_CLOSE_UP_SIDE = 224
_CLOSE_UP_STAMP = 85
"""A stamp this long in the smaller view is too large for the usual one."""

_SURE = 0.85


def _best_score(stamps: list[StampRegion]) -> float:
    return max((stamp.score for stamp in stamps), default=0)


def find_layout(image: Image) -> Layout:
    view = View(image, _PAGE_SIDE)
    stamps, zones = view.stamps(), view.zones()
    if not zones and _best_score(stamps) < _SURE:
        distant = View(image, _CLOSE_UP_SIDE)
        close_ups = distant.stamps()
        large = [
            stamp for stamp in close_ups if max(stamp.box.width, stamp.box.height) * distant.scale > _CLOSE_UP_STAMP
        ]
        if _best_score(large) > max(_best_score(stamps), 0.7):
            stamps = close_ups
    return Layout(tuple(stamps), tuple(zones), view.portrait() if zones or not stamps else None)

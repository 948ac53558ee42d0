"""Chooses how closely to look at a page."""

from collections.abc import Iterator
from statistics import median

from ..geometry import Image
from ..readings import Layout, StampRegion
from .view import View, distinct

_PAGE_SIDE = 544
"""Shows a stamp at 90 to 160 pixels, whether a spread fills the image or lies on an A4 glass."""

_GLANCE_SIDE = 224
"""Shows a zone that spans a third of the image or more."""

_NEAR_SIDE = 800
_CROWD, _SMALL_STAMP = 4, 85
"""So many stamps that are this short run into each other, and get a nearer view."""

_DISTANT_SIDES = (256, 128)
"""Show the stamps of a close-up, and then one stamp that fills the image, at that size too."""

_CLOSE_UP_STAMP = 80
"""A stamp this long in a distant view is too large for the one before."""

_SURE = 0.8
_LIKELY = 0.5


def _close_ups(views: list[View]) -> Iterator[StampRegion]:
    for view in views:
        for stamp in view.stamps():
            if stamp.score > _LIKELY and stamp.box.length * view.scale > _CLOSE_UP_STAMP:
                yield stamp


def zone_layouts(image: Image) -> Iterator[Layout]:
    """Looks for the zones and the portrait only, the quickest first."""
    for side in (_GLANCE_SIDE, _PAGE_SIDE, (_GLANCE_SIDE + _PAGE_SIDE) // 2):
        view = View(image, side)
        yield Layout(zones=tuple(view.zones()), portrait=view.portrait())


def find_layout(image: Image) -> Layout:
    view = View(image, _PAGE_SIDE)
    stamps, zones = view.stamps(), view.zones()
    lengths = [stamp.box.length * view.scale for stamp in stamps]
    if len(lengths) >= _CROWD and median(lengths) < _SMALL_STAMP and view.scale < 1:
        stamps = View(image, _NEAR_SIDE).stamps()
    elif not zones and sum(stamp.score > _SURE for stamp in stamps) < 2:
        distant = [View(image, side) for side in _DISTANT_SIDES]
        stamps, zones = distinct([*stamps, *_close_ups(distant)]), distant[0].zones()
    portrait = view.portrait() if zones or not stamps else None
    if zones and not portrait:  # one that fills much of the page shows better from afar
        portrait = View(image, _GLANCE_SIDE).portrait()
    return Layout(tuple(stamps), tuple(zones), portrait)

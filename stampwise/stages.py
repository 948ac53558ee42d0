"""The stages that a decoded page goes through. `inspect` and the Celery chain both call these."""

import importlib.metadata
from dataclasses import replace
from functools import cache

from . import networks
from .authenticity import InkCheck, verify
from .authenticity.fingerprints import fingerprint_of
from .geometry import Image
from .mrz import Zone
from .mrz.read import read_zones
from .printed.compare import compare
from .readings import Layout, Stamp
from .segment import find_layout, zone_layouts
from .stamps.classify import classify

_FEW_DOUBTS = 3
"""So few unsure characters are the print's doing, and a better aim at the zone would not mend them."""


def segment(image: Image) -> Layout:
    return find_layout(image)


def classify_stamps(image: Image, layout: Layout) -> tuple[Stamp, ...]:
    """From the top of the page down."""
    return tuple(sorted(classify(image, layout.stamps), key=lambda stamp: (stamp.box.top, stamp.box.left)))


def verify_stamps(image: Image, stamps: tuple[Stamp, ...], check: InkCheck | None = None) -> tuple[Stamp, ...]:
    """With a site's own check, or the shipped one."""
    return verify(image, stamps, check or InkCheck.shipped())


def fingerprint_stamps(image: Image, stamps: tuple[Stamp, ...]) -> tuple[Stamp, ...]:
    """For the chain alone, since only stored stamps are compared. Stickers are printed, and so all alike."""
    return tuple(each if each.sticker else replace(each, fingerprint=fingerprint_of(image, each)) for each in stamps)


def read_mrz(image: Image, layout: Layout) -> tuple[Zone, ...]:
    """The main zone first. A data page's is compared with the print above it."""
    return tuple(replace(zone, printed=compare(image, zone)) for zone in read_zones(image, layout.zones))


def read_mrz_alone(image: Image) -> tuple[Layout, tuple[Zone, ...]]:
    """Without the stamps to find, a glance at the page is enough for most zones."""
    looks = []
    for layout in zone_layouts(image):
        looks.append((layout, zones := read_zones(image, layout.zones)))
        if zones and all(zone.lines and len(zone.unsure) <= _FEW_DOUBTS for zone in zones):
            break
    return max(looks, key=lambda look: [(zone.certain, bool(zone.lines), -len(zone.unsure)) for zone in look[1]])


@cache
def model_versions(check: InkCheck | None = None) -> dict[str, str]:
    """With our own, since the code around a network reads too."""
    own = {"copy": (check or InkCheck.shipped()).version, "stampwise": importlib.metadata.version("stampwise")}
    return networks.versions() | own

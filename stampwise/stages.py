"""The stages that a decoded page goes through. `inspect` and the Celery chain both call these."""

from . import networks
from .authenticity import verify
from .geometry import Image
from .mrz import Zone
from .mrz.read import read_zone
from .readings import Layout, Stamp
from .segment import find_layout
from .stamps.classify import classify


def segment(image: Image) -> Layout:
    return find_layout(image)


def classify_stamps(image: Image, layout: Layout) -> tuple[Stamp, ...]:
    """From the top of the page down."""
    return tuple(sorted(classify(image, layout.stamps), key=lambda stamp: (stamp.box.top, stamp.box.left)))


def verify_stamps(image: Image, stamps: tuple[Stamp, ...]) -> tuple[Stamp, ...]:
    return tuple(verify(image, stamp) for stamp in stamps)


def read_mrz(image: Image, layout: Layout) -> Zone | None:
    return read_zone(image, layout.zones)


def model_versions() -> dict[str, str]:
    return networks.versions()

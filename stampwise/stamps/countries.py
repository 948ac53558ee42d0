"""Reads the country letters of a stamp in the Schengen layout."""

from collections import defaultdict

from .. import networks
from ..crops import cut
from ..geometry import Frame, Image
from ..networks.vocabulary import LOOK_ALIKE_LETTERS, RING_CLASSES, RING_SIDE, SCHENGEN_LETTERS

_COUNTRIES = SCHENGEN_LETTERS | LOOK_ALIKE_LETTERS
_MARGINS = (1.15, 1.3, 1.45)


def read_country(image: Image, ring: Frame) -> dict[str, float]:
    """Each country's probability. What they lack of 1 is the chance that there are no letters here."""
    frames = (ring._replace(width=ring.width * margin, height=ring.height * margin) for margin in _MARGINS)
    logits = networks.run("ring", [cut(image, frame, (RING_SIDE, RING_SIDE)) for frame in frames])[0]
    countries: defaultdict[str, float] = defaultdict(float)
    for letters, probability in zip(RING_CLASSES, networks.softmax(logits).mean(0).tolist(), strict=True):
        if letters in _COUNTRIES:
            countries[_COUNTRIES[letters]] += probability
    return countries

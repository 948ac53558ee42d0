"""Reads the country letters of a stamp in the Schengen layout."""

from collections import defaultdict

import numpy as np

from .. import networks
from ..crops import cut
from ..geometry import Frame, Image
from ..networks.vocabulary import LOOK_ALIKE_LETTERS, RING_CLASSES, RING_SIDE, SCHENGEN_LETTERS

_COUNTRIES = SCHENGEN_LETTERS | LOOK_ALIKE_LETTERS
_MARGINS = (1.1, 1.25, 1.4)
_TRUST_IN_CLARITY = 4


def _black_ink_only(crop: Image) -> Image:
    """The letters are mostly black, and a coloured stamp across them is pale in at least one channel."""
    return np.repeat(crop.max(2, keepdims=True), 3, 2)


def read_country(image: Image, ring: Frame) -> dict[str, float]:
    """Each country's probability. What they lack of 1 is the chance that there are no letters here."""
    crops = [cut(image, ring.scaled(margin), (RING_SIDE, RING_SIDE)) for margin in _MARGINS]
    views = networks.softmax(networks.run("ring", [*crops, *map(_black_ink_only, crops)])[0])
    verdict = np.average(views, 0, views.max(1) ** _TRUST_IN_CLARITY)
    countries: defaultdict[str, float] = defaultdict(float)
    for letters, probability in zip(RING_CLASSES, verdict.tolist(), strict=True):
        if letters in _COUNTRIES:
            countries[_COUNTRIES[letters]] += probability
    return countries

"""Weighs a stamp's measures: a logistic regression, so that each measure's part in a verdict can be told."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import msgspec
import numpy as np

from ..networks import COPY_WEIGHTS, Floats
from ..readings import Authenticity
from .measures import Measures

_SIGNS = {
    **dict.fromkeys(("texture", "least_texture"), ("the texture of wet ink", "a printer's texture")),
    "hue_spread": ("one even hue", "a hue that is mixed from other colours"),
    "unevenness": ("smooth strokes", "grainy strokes"),
    "sharpness": ("soft edges", "hard edges"),
    "roughness": ("clean outlines", "ragged outlines"),
    "screen": ("no screen of dots", "a regular screen of dots"),
    "fringes": ("no coloured fringes", "coloured fringes"),
    "misregistration": ("colours in register", "colours that are out of register, unlike those around it"),
}
"""What a low and a high value of each measure look like."""
_MOST_SIGNS = 3
_TELLING = 0.2
_COMPANY = 3
_STANDING_OUT, _RELIEF = 5.5, 3
"""In log odds. The inked stamps of one page lie about 1 apart."""


@dataclass(frozen=True)
class InkCheck:
    """The log odds of a copy are `bias`, plus each weight times the measure's distance from its mean."""

    means: Measures
    weights: Measures
    bias: float
    surely_ink: float
    surely_copy: float
    """A well-used passport has forty stamps, and one false `copy` among them flags its holder."""

    @classmethod
    @cache
    def shipped(cls) -> Self:
        return msgspec.json.decode(COPY_WEIGHTS.read_bytes(), type=cls)

    @property
    def version(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:12]

    def log_odds(self, measures: Floats | Measures) -> Floats:
        """Of one stamp's measures, or of rows of them."""
        return np.asarray(np.subtract(measures, self.means) @ self.weights + self.bias)

    def verdict(self, measures: Measures, page: Sequence[Measures] = ()) -> Authenticity:
        """What a scanner or a paper does, it does to all stamps of the `page`. One that stands out needs less."""
        odds = float(self.log_odds(measures))
        lead = odds - float(np.median(self.log_odds(np.array(page)))) if len(page) >= _COMPANY else 0
        if odds >= self.surely_copy - (_RELIEF if lead >= _STANDING_OUT else 0):
            return "copy"
        return "ink" if odds <= self.surely_ink else "undetermined"

    def signs(self, measures: Measures) -> list[str]:
        """The measures that speak most for the likelier side, in plain words."""
        side = 1 if self.log_odds(measures) > 0 else -1
        parts = zip(Measures._fields, np.subtract(measures, self.means), self.weights, strict=True)
        pulls: defaultdict[str, float] = defaultdict(float)
        for name, distance, weight in parts:
            if name in _SIGNS and weight > 0:
                pulls[_SIGNS[name][int(distance > 0)]] += side * weight * distance
        strongest = sorted(pulls, key=pulls.__getitem__, reverse=True)[:_MOST_SIGNS]
        return [sign for sign in strongest if pulls[sign] > _TELLING]

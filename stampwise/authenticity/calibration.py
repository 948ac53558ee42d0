"""Fitting the ink check to one site's scanner, from stamps that its auditors confirmed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from ..geometry import Image
from ..readings import Authenticity, Stamp
from .check import InkCheck
from .measures import Measures
from .printers import rescanned
from .verdict import apparent_dpi, examine

FEWEST_INKED = 30
FEWEST_PAGES = 5

_OWN_SCALE = 0.3
"""Lets the regression trust the shipped check more readily than any one measure."""
_SAFETY = 2
"""The log odds by which a copy must pass every inked stamp."""


class Example(NamedTuple):
    page: int
    measures: Measures
    is_copy: bool
    simulated: bool = False


class Rates(NamedTuple):
    """Shares of the inked stamps, and of the copies."""

    ink_confirmed: float
    ink_accused: float
    copies_caught: float
    copies_cleared: float

    def beat(self, other: "Rates") -> bool:
        """No more mistakes of either kind, and fewer stamps misjudged or left open."""
        right, rival = (rates.ink_confirmed + rates.copies_caught - rates.copies_cleared for rates in (self, other))
        return self.ink_accused <= other.ink_accused and self.copies_cleared <= other.copies_cleared and right > rival


@dataclass(frozen=True)
class Calibration:
    check: InkCheck
    before: Rates
    after: Rates
    """Each page is judged by a check that was fitted without it."""


def examples_on(page: int, image: Image, stamps: Sequence[Stamp], confirmed: Sequence[Stamp]) -> Iterator[Example]:
    """Copies are scarce, so each inked stamp also goes through a simulated printer."""
    chance = np.random.default_rng(page)
    for stamp in confirmed:
        if not isinstance(measures := examine(image, stamp, stamps), Measures):
            continue
        yield Example(page, measures, stamp.authenticity == "copy")
        if stamp.authenticity == "ink":
            forged = image.copy()
            forged[stamp.box.window] = rescanned(image[stamp.box.window], apparent_dpi(stamps), chance)
            if isinstance(measures := examine(forged, stamp, stamps), Measures):
                yield Example(page, measures, is_copy=True, simulated=True)


def _fitted(examples: Sequence[Example]) -> InkCheck:
    shipped = InkCheck.shipped()
    measures, copies = np.array([each.measures for each in examples]), np.array([each.is_copy for each in examples])
    scales = _OWN_SCALE / (measures.std(0) + 1e-3)
    columns = np.column_stack([shipped.log_odds(measures), (measures - shipped.means) * scales])
    model = LogisticRegression(class_weight="balanced").fit(columns, copies)
    trust, own = model.coef_[0, 0], model.coef_[0, 1:]
    weights = Measures(*(trust * np.array(shipped.weights) + own * scales).tolist())
    check = replace(shipped, weights=weights, bias=float(trust * shipped.bias + model.intercept_[0]))
    inked = check.log_odds(measures[~copies])
    # A few dozen stamps do not show the one in ten thousand, so their spread sets the bar as well.
    return replace(check, surely_copy=float(max(inked.max() + _SAFETY, inked.mean() + 4 * inked.std(), _SAFETY)))


def _rates(examples: Sequence[Example], verdicts: Sequence[Authenticity]) -> Rates:
    copies, said = np.array([each.is_copy for each in examples]), np.array(verdicts)
    cells = ((~copies, "ink"), (~copies, "copy"), (copies, "copy"), (copies, "ink"))
    return Rates(*(float(np.mean(said[rows] == verdict)) for rows, verdict in cells))


def calibrate(examples: Sequence[Example], current: InkCheck) -> Calibration:
    """Raises ValueError if the examples are too few."""
    inked = [each.page for each in examples if not each.is_copy]
    if len(inked) < FEWEST_INKED or len(set(inked)) < FEWEST_PAGES:
        raise ValueError(
            f"It takes {FEWEST_INKED} stamps confirmed as ink, on {FEWEST_PAGES} pages or more, in colour scans of "
            f"200 dpi. There are {len(inked)}, on {len(set(inked))}."
        )
    tested: list[Example] = []
    verdicts: list[Authenticity] = []
    for fitting, held_out in GroupKFold(FEWEST_PAGES).split(examples, groups=[each.page for each in examples]):
        check = _fitted([examples[index] for index in fitting])
        tested += [examples[index] for index in held_out]
        verdicts += [check.verdict(examples[index].measures) for index in held_out]
    before = _rates(examples, [current.verdict(each.measures) for each in examples])
    return Calibration(_fitted(examples), before, _rates(tested, verdicts))

"""Fit the ink check's weights: `python -m training.copies --documents FOLDER`."""

from collections.abc import Iterator
from pathlib import Path

import click
import cv2
import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from stampwise.authenticity.check import InkCheck
from stampwise.authenticity.measures import Measures, measure
from stampwise.geometry import Box
from stampwise.networks import COPY_WEIGHTS

from .synth import chance
from .synth.chance import Array
from .synth.specimens import Specimens

SIDE = 144
SPECIMENS = 3000
_MARGIN = 96
_SURELY_INK, _SURELY_COPY = -2.0, 4.0
"""In log odds. No inked specimen in some thousands reaches the second."""


def _measured(specimens: Specimens, count: int) -> Iterator[tuple[Measures, bool, str]]:
    for _ in range(count):
        specimen = specimens.any()
        if measures := measure(specimen.image, Box(0, 0, SIDE, SIDE)):
            yield measures, specimen.stamp_printed, specimen.origin


def measured_specimens(documents: Path, count: int) -> tuple[Array, ...]:
    """Their measures, whether each is a copy, and the stamp or page that it comes from."""
    cv2.setNumThreads(1)
    chance.seed("training copies")
    return tuple(map(np.array, zip(*_measured(Specimens(SIDE, documents, _MARGIN), count), strict=True)))


def fit(measures: Array, copies: Array) -> InkCheck:
    scaler = StandardScaler().fit(measures)
    model = LogisticRegression().fit(scaler.transform(measures), copies)
    means, weights = (Measures(*values.round(4).tolist()) for values in (scaler.mean_, model.coef_[0] / scaler.scale_))
    return InkCheck(means, weights, round(float(model.intercept_[0]), 4), _SURELY_INK, _SURELY_COPY)


@click.command()
@click.option("--documents", type=click.Path(exists=True, path_type=Path), required=True, help="Labelled real pages.")
@click.option("--specimens", "count", default=SPECIMENS, help="How many inked and reprinted stamps to measure.")
@click.option("--output", type=Path, default=Path("runs", COPY_WEIGHTS.name))
def main(documents: Path, count: int, output: Path) -> None:
    """Fit a logistic regression to the measures of inked and reprinted specimens."""
    measures, copies, _ = measured_specimens(documents, count)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(msgspec.json.format(msgspec.json.encode(fit(measures, copies))) + b"\n")


if __name__ == "__main__":
    main()

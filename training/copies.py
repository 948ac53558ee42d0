"""Fit the ink check's weights: `python -m training.copies --documents FOLDER`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import cv2
import msgspec
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from stampwise.authenticity.check import InkCheck
from stampwise.authenticity.measures import Measures, measure
from stampwise.geometry import Box
from stampwise.networks import COPY_WEIGHTS

from .synth import chance
from .synth.chance import Array
from .synth.specimens import Specimens

SIDE = 144
_MARGIN = 96
_NETWORK = [Measures._fields.index(name) for name in ("texture", "least_texture", "paper_texture")]
_SURELY_INK, _SURELY_COPY = -2.0, 4.0
"""In log odds. No inked specimen in some thousands reaches the second."""
_FALSE_COPIES = 1e-3


def _measured(specimens: Specimens, count: int) -> Iterator[tuple[Measures, bool, str]]:
    for _ in range(count):
        specimen = specimens.any()
        if measures := measure(specimen.image, Box(0, 0, SIDE, SIDE)):
            yield measures, specimen.stamp_printed, specimen.origin


def _held_out(classifier: Any, measures: Array, copies: Array, groups: Array) -> Array:
    """The probability of a copy, each from a classifier that saw nothing of the same stamp."""
    pipeline = make_pipeline(StandardScaler(), classifier)
    shares = cross_val_predict(pipeline, measures, copies, groups=groups, cv=GroupKFold(5), method="predict_proba")
    return np.asarray(shares[:, 1])


def _compare(measures: Array, copies: Array, groups: Array) -> None:
    for name, classifier, columns in (
        ("Logistic regression, without the network", LogisticRegression(), np.delete(measures, _NETWORK, 1)),
        ("Logistic regression, the network alone", LogisticRegression(), measures[:, _NETWORK]),
        ("Logistic regression", LogisticRegression(), measures),
        ("Perceptron", MLPClassifier((24,), "tanh", alpha=0.1, early_stopping=True, random_state=0), measures),
        ("Boosted trees", HistGradientBoostingClassifier(max_depth=3, random_state=0), measures),
    ):
        shares = _held_out(classifier, columns, copies, groups)
        caught = np.mean(shares[copies] > np.quantile(shares[~copies], 1 - _FALSE_COPIES))
        click.echo(f"{name}: log loss {log_loss(copies, shares):.3f}, {caught:.1%} of the copies caught")


def fit(measures: Array, copies: Array) -> InkCheck:
    scaler = StandardScaler().fit(measures)
    model = LogisticRegression().fit(scaler.transform(measures), copies)
    means, weights = (Measures(*values.round(4).tolist()) for values in (scaler.mean_, model.coef_[0] / scaler.scale_))
    return InkCheck(means, weights, round(float(model.intercept_[0]), 4), _SURELY_INK, _SURELY_COPY)


@click.command()
@click.option("--documents", type=click.Path(exists=True, path_type=Path), required=True, help="Labelled real pages.")
@click.option("--specimens", "count", default=3000, help="How many inked and reprinted stamps to measure.")
@click.option("--output", type=Path, default=Path("runs", COPY_WEIGHTS.name))
def main(documents: Path, count: int, output: Path) -> None:
    """Compare classifiers under cross-validation grouped by stamp or page, and fit the logistic regression."""
    cv2.setNumThreads(1)
    chance.seed("training copies")
    specimens = Specimens(SIDE, documents, _MARGIN)
    measures, copies, groups = map(np.array, zip(*_measured(specimens, count), strict=True))
    _compare(measures, copies, groups)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(msgspec.json.format(msgspec.json.encode(fit(measures, copies))) + b"\n")


if __name__ == "__main__":
    main()

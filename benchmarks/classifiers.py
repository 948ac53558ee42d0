"""The ink check's classifier beside others: `python -m benchmarks.classifiers DOCUMENTS`."""

from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from stampwise.authenticity.measures import Measures
from training.copies import SPECIMENS, measured_specimens
from training.synth.chance import Array

from .tables import table

_NETWORK = [Measures._fields.index(name) for name in ("texture", "least_texture", "paper_texture")]
_FALSE_COPIES = 1e-3


def _held_out(classifier: Any, measures: Array, copies: Array, groups: Array) -> Array:
    """The probability of a copy, each from a classifier that saw nothing of the same stamp."""
    pipeline = make_pipeline(StandardScaler(), classifier)
    shares = cross_val_predict(pipeline, measures, copies, groups=groups, cv=GroupKFold(5), method="predict_proba")
    return np.asarray(shares[:, 1])


@click.command()
@click.argument("documents", type=click.Path(exists=True, path_type=Path))
@click.option("--specimens", "count", default=SPECIMENS)
def main(documents: Path, count: int) -> None:
    """Cross-validate on the specimens that `training.copies` makes from the labelled pages in DOCUMENTS."""
    measures, copies, groups = measured_specimens(documents, count)
    rows = []
    for name, classifier, columns in (
        ("Logistic regression, which is shipped", LogisticRegression(), measures),
        ("The same on the network's measures alone", LogisticRegression(), measures[:, _NETWORK]),
        ("The same without the network", LogisticRegression(), np.delete(measures, _NETWORK, 1)),
        ("Boosted trees", HistGradientBoostingClassifier(max_depth=3, random_state=0), measures),
        ("Perceptron", MLPClassifier((24,), "tanh", alpha=0.1, early_stopping=True, random_state=0), measures),
    ):
        shares = _held_out(classifier, columns, copies, groups)
        caught = np.mean(shares[copies] > np.quantile(shares[~copies], 1 - _FALSE_COPIES))
        rows.append([name, f"{log_loss(copies, shares):.3f}", f"{caught:.0%}"])
    click.echo(table(["Classifier", "Log loss", f"Reprints caught when {_FALSE_COPIES:.1%} of the inked are"], rows))


if __name__ == "__main__":
    main()

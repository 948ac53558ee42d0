"""Fit the ink-or-copy perceptron: `python -m training.copies --documents FOLDER`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from stampwise.authenticity.measures import print_measures
from stampwise.authenticity.verdict import SURELY_COPY, SURELY_INK, is_measurable
from stampwise.networks.runtime import MOST_DEVIATIONS, PERCEPTRON
from stampwise.stamps.ink import find_ink

from .synth import chance as choices
from .synth.chance import Array, chance, log_uniform, pick, uniform, whole
from .synth.die import PIXELS_PER_MM
from .synth.ink import press
from .synth.paper import backdrop
from .synth.plate import resized
from .synth.printers import PRINT_DPI, at_print_resolution, reprint, scan
from .synth.sheet import absorb, blank, middle, overprint, placement
from .synth.supplies import border_die, crowd, hand_angle
from .synth.wear import jpeg

_WINDOW = (1000, 760)  # 28 by 21 mm at PRINT_DPI
_DIE_DPI = PIXELS_PER_MM * 25.4
_REPEATS_OF_REAL = 6


def _scanned_pair(dyed: Array, dpi: float) -> Iterator[tuple[Array, bool]]:
    """The same stamp on the same paper, inked and reprinted."""
    width, height = (side // 2 for side in _WINDOW)
    paper = (
        backdrop(width, height, uniform(1.5, 5), renewal=0.05) if chance(0.75) else blank(width, height, (0.96,) * 3)
    )
    if chance(0.25):
        crowd(paper, 760, 1, (0.3, 0.8))
    stamp = blank(width, height, (1, 1, 1))
    overprint(stamp, dyed, placement(middle(dyed), width / 2, height / 2, PRINT_DPI / 2 / dpi, hand_angle()))
    inked = resized(255 - stamp, *_WINDOW)
    for is_copy in (False, True):
        page = resized(paper, *_WINDOW)
        absorb(page, reprint(inked) if is_copy else inked)
        image = scan(page, pick([200, 200, 300, 300, 300, 400, 600, log_uniform(130, 400)]) / PRINT_DPI)
        yield (jpeg(image, whole(60, 97)) if chance(0.8) else image), is_copy


def _synthetic(count: int) -> Iterator[tuple[str, Array, bool]]:
    for number in range(count):
        zoom = uniform(1, 2.2)
        for image, is_copy in _scanned_pair(press(border_die(0.5), zoom=zoom).dyed, _DIE_DPI * zoom):
            yield f"synthetic {number}", image, is_copy


def _real(folder: Path) -> Iterator[tuple[str, Array, bool]]:
    """Real ink as it was scanned, and simulated reprints of it."""
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        page = np.asarray(cv2.imread(folder / "images" / label["file"], cv2.IMREAD_COLOR_RGB))
        for left, top, right, bottom in (map(int, stamp["box"]) for stamp in label["stamps"]):
            crop, group = page[top:bottom, left:right], f"real {label['file']}"
            yield group, crop, False
            for _ in range(_REPEATS_OF_REAL if label["dpi"] >= 200 else 0):
                varied = np.ascontiguousarray(np.rot90(np.roll(crop, whole(0, 2), axis=2), whole(0, 3)))
                yield group, jpeg(varied, whole(70, 98)), False
                fine = 255 - reprint(at_print_resolution(255 - varied, label["dpi"]))
                yield group, jpeg(scan(fine, label["dpi"] / PRINT_DPI), whole(70, 98)), True


def _measured(samples: list[Iterator[tuple[str, Array, bool]]]) -> tuple[Array, Array, Array]:
    rows = []
    for group, image, is_copy in (sample for source in samples for sample in source):
        if is_measurable(ink := find_ink(image)):
            rows.append((group, print_measures(ink), is_copy))
    groups, measures, copies = map(np.array, zip(*rows, strict=True))
    return groups, measures, copies


def _report(groups: Array, copies: Array, probabilities: Array) -> None:
    for source in ("synthetic", "real"):
        for is_copy, name in ((False, "ink"), (True, "simulated reprints")):
            chosen = probabilities[np.char.startswith(groups, source) & (copies == is_copy)]
            shares = f"{np.mean(chosen <= SURELY_INK):.1%} called ink, {np.mean(chosen >= SURELY_COPY):.1%} called copy"
            click.echo(f"{source} stamps, {name}: {len(chosen)} crops, {shares}")


@click.command()
@click.option("--documents", type=click.Path(exists=True, path_type=Path), required=True, help="Labelled real pages.")
@click.option("--pairs", default=1500, help="How many synthetic stamps to ink and reprint.")
@click.option("--output", type=Path, default=Path("runs", PERCEPTRON.name))
def main(documents: Path, pairs: int, output: Path) -> None:
    """Fit the perceptron, and print its rates under cross-validation grouped by stamp or page."""
    cv2.setNumThreads(1)
    choices.seed("training copies")
    groups, measures, copies = _measured([_real(documents), _synthetic(pairs)])
    scaler = StandardScaler().fit(measures)
    standard = scaler.transform(measures).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
    model: Any = MLPClassifier((24,), "tanh", solver="lbfgs", alpha=3, max_iter=2000, random_state=0)
    folds = GroupKFold(5)
    _report(
        groups,
        copies,
        cross_val_predict(model, standard, copies, groups=groups, cv=folds, method="predict_proba")[:, 1],
    )
    model.fit(standard, copies)
    (hidden, last), (hidden_bias, last_bias) = model.coefs_, model.intercepts_
    output.parent.mkdir(parents=True, exist_ok=True)
    np.savez(
        output, mean=scaler.mean_, scale=scaler.scale_, hidden=hidden, hidden_bias=hidden_bias, output=last,
        output_bias=last_bias,
    )  # fmt: skip


if __name__ == "__main__":
    main()

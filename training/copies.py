"""Fit the ink-or-copy perceptron: `python -m training.copies --documents FOLDER`."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from stampwise.authenticity.measures import grain_against_paper, print_measures
from stampwise.authenticity.verdict import is_measurable, weigh
from stampwise.networks.runtime import MOST_DEVIATIONS, PERCEPTRON
from stampwise.stamps.ink import find_ink

from .synth import chance as choices
from .synth.chance import Array, chance, log_uniform, noise, pick, uniform, whole
from .synth.die import PIXELS_PER_MM
from .synth.ink import press
from .synth.labels import FEE_STICKERS
from .synth.paper import backdrop, mesh
from .synth.plate import as_mask, resized
from .synth.printers import PRINT_DPI, at_print_resolution, reprint, scan
from .synth.sheet import BLACK, absorb, any_hue, blank, middle, overprint, paste, placement, tint
from .synth.supplies import border_die, crowd, hand_angle
from .synth.wear import jpeg

_WINDOW = (1000, 760)  # 28 by 21 mm at PRINT_DPI
_DIE_DPI = PIXELS_PER_MM * 25.4
_REPEATS_OF_REAL = 6


def _paper() -> Array:
    """Half as fine as PRINT_DPI. Security print is often screened or netted itself, and must not pass for a copy."""
    width, height = (side // 2 for side in _WINDOW)
    if chance(0.2):
        return blank(width, height, (0.96,) * 3)
    paper = backdrop(width, height, uniform(1.5, 5), renewal=0.05)
    for _ in range(pick([0, 1, 1, 2])):
        colour = any_hue(uniform(0, 0.9), uniform(0.15, 0.8))
        tint(paper, mesh(paper.shape, log_uniform(2.8, 16)), colour, uniform(0.1, 0.8))
    tint(paper, as_mask(0.3 + 0.3 * noise(paper.shape, pick([2, 3]))), BLACK, uniform(0, 0.2))
    if chance(0.15):
        paste(
            paper, label := FEE_STICKERS.take().image, placement(middle(label), uniform(0, width), 0, uniform(1.5, 2.5))
        )
    if chance(0.3):
        crowd(paper, uniform(400, 760), whole(1, 2), (0.3, 0.8))
    return paper


def _shrunk(image: Array) -> Array:
    """Resizing in software leaves harder edges than any scanner does, which must not pass for dots."""
    scale = min(0.9, uniform(130, 260) / image.shape[1])
    method = pick([cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_LANCZOS4])
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=method)


def _scanned_pair(dyed: Array, dpi: float) -> Iterator[tuple[Array, bool]]:
    """The same stamp on the same paper, inked and reprinted."""
    paper = _paper()
    stamp = np.full_like(paper, 255)
    scale = PRINT_DPI / 2 / dpi * uniform(0.6, 1)
    overprint(stamp, dyed, placement(middle(dyed), *middle(paper), scale, hand_angle()))
    fibres = as_mask(1 - uniform(0, 0.3) * (0.5 + noise(_WINDOW[::-1], pick([3, 5, 8]))))
    inked = cv2.multiply(resized(255 - stamp, *_WINDOW), cv2.merge([fibres] * 3), scale=1 / 255)
    for is_copy in (False, True):
        page = resized(paper, *_WINDOW)
        absorb(page, reprint(inked) if is_copy else inked)
        image = scan(page, pick([200, 200, 300, 300, 300, 400, 600, log_uniform(150, 400)]) / PRINT_DPI)
        if chance(0.3):
            image = _shrunk(image)
        yield (jpeg(image, whole(60, 97)) if chance(0.7) else image), is_copy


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


def _measured(samples: Iterable[tuple[str, Array, bool]]) -> list[Array]:
    """Columns: the group, the measures, the grain against the paper, and whether it is a copy."""
    inks = ((group, find_ink(image), is_copy) for group, image, is_copy in samples)
    rows = [
        (group, print_measures(ink), grain_against_paper(ink), copy) for group, ink, copy in inks if is_measurable(ink)
    ]
    return [np.array(column) for column in zip(*rows, strict=True)]


def _report(groups: Array, copies: Array, verdicts: Array) -> None:
    for source in ("synthetic", "real"):
        for is_copy, name in ((False, "ink"), (True, "simulated reprints")):
            chosen = verdicts[np.char.startswith(groups, source) & (copies == is_copy)]
            shares = f"{np.mean(chosen == 'ink'):.1%} called ink, {np.mean(chosen == 'copy'):.1%} called copy"
            click.echo(f"{source} stamps, {name}: {len(chosen)} crops, {shares}")


@click.command()
@click.option("--documents", type=click.Path(exists=True, path_type=Path), required=True, help="Labelled real pages.")
@click.option("--pairs", default=2000, help="How many synthetic stamps to ink and reprint.")
@click.option("--output", type=Path, default=Path("runs", PERCEPTRON.name))
def main(documents: Path, pairs: int, output: Path) -> None:
    """Fit the perceptron, and print its rates under cross-validation grouped by stamp or page."""
    cv2.setNumThreads(1)
    choices.seed("training copies")
    groups, measures, grains, copies = _measured(chain(_real(documents), _synthetic(pairs)))
    scaler = StandardScaler().fit(measures)
    standard = scaler.transform(measures).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
    model: Any = MLPClassifier((24,), "tanh", solver="lbfgs", alpha=3, max_iter=2000, random_state=0)
    held_out = cross_val_predict(model, standard, copies, groups=groups, cv=GroupKFold(5), method="predict_proba")
    _report(groups, copies, np.array([weigh(*evidence)[0] for evidence in zip(held_out[:, 1], grains, strict=True)]))
    model.fit(standard, copies)
    (hidden, last), (hidden_bias, last_bias) = model.coefs_, model.intercepts_
    output.parent.mkdir(parents=True, exist_ok=True)
    np.savez(
        output, mean=scaler.mean_, scale=scaler.scale_, hidden=hidden, hidden_bias=hidden_bias, output=last,
        output_bias=last_bias,
    )  # fmt: skip


if __name__ == "__main__":
    main()

"""Zaaboub, Tlig, Sayadi and Solaiman, "Neural Network-based System for Automatic Passport Stamp Classification" (2020).

Four texture features of a cut-out stamp go into a multi-layer perceptron, which says entry, exit or foreign.
"""

import datetime
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import stampwise
from stampwise.geometry import Box, Image
from training.labelled import labelled_pages
from training.synth import chance, foreign, ink, paper, schengen, sheet, wear
from training.synth.chance import Array

from ..tables import table

CATEGORIES = ("entry", "exit", "foreign")
FRAME = 340, 270
LAYERS = 4, 5, 7, 9, 9, 11, 13, 13, 3
MARGIN = 0.08  # of a stamp's sides, left around a cut-out


class CutOut(NamedTuple):
    image: Image
    category: str


def framed(image: Image) -> Array:
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    lying = grey if grey.shape[1] >= grey.shape[0] else np.rot90(grey)
    return cv2.resize(lying, FRAME, interpolation=cv2.INTER_AREA if lying.shape[1] > FRAME[0] else cv2.INTER_CUBIC)


def features(frame: Array) -> Array:
    """Homogeneity, energy, correlation and contrast, from Unser's sum and difference histograms of neighbours."""
    grey, levels = cv2.medianBlur(frame, 3).astype(np.int16), np.arange(511)
    neighbours = (grey[:, 1:], grey[:, :-1]), (grey[1:], grey[:-1])
    sums = np.mean([np.bincount((a + b).ravel(), minlength=511) / a.size for a, b in neighbours], 0)
    differences = np.mean([np.bincount((a - b + 255).ravel(), minlength=511) / a.size for a, b in neighbours], 0)
    homogeneity = differences @ (1 / (1 + (levels - 255) ** 2))
    energy = (sums @ sums) * (differences @ differences)
    contrast = differences @ (levels - 255) ** 2
    correlation = (sums @ (levels - sums @ levels) ** 2 - contrast) / 2
    # They span orders of magnitude, which would leave most stamps in one corner of the network's input.
    return np.log(np.abs([homogeneity, energy, correlation, contrast]) + 1e-9)


def matrices(weights: Array) -> list[Array]:
    """Each layer's weights, inputs by outputs, with the biases as the last row."""
    ends = np.cumsum([(inputs + 1) * outputs for inputs, outputs in pairwise(LAYERS)])
    return [part.reshape(-1, outputs) for part, outputs in zip(np.split(weights, ends[:-1]), LAYERS[1:], strict=True)]


def activations(weights: Array, rows: Array) -> list[Array]:
    *hidden, last = matrices(weights)
    values = [rows]
    for matrix in hidden:
        values.append(np.tanh(values[-1] @ matrix[:-1] + matrix[-1]))
    return [*values, values[-1] @ last[:-1] + last[-1]]


def jacobian(weights: Array, rows: Array) -> Array:
    """The slope of every output for every row, by weight."""
    slopes, blocks = np.tile(np.eye(LAYERS[-1]), (len(rows), 1, 1)), []
    for matrix, inputs in reversed(list(zip(matrices(weights), activations(weights, rows)[:-1], strict=True))):
        block = np.einsum("ri,rko->rkio", np.c_[inputs, np.ones(len(rows))], slopes)
        blocks.append(block.reshape(-1, matrix.size))
        slopes = slopes @ matrix[:-1].T * (1 - inputs[:, None] ** 2)
    return np.hstack(blocks[::-1])


def errors(weights: Array, rows: Array, targets: Array) -> Array:
    return np.ravel(activations(weights, rows)[-1] - targets)


def descent(weights: Array, rows: Array, targets: Array) -> Iterator[Array]:
    """The steps of Levenberg and Marquardt's method, with the settings of the paper's table 2."""
    damping = 1e-4
    for _ in range(1000):
        slopes, error = jacobian(weights, rows), errors(weights, rows, targets)
        hessian, gradient = slopes.T @ slopes, slopes.T @ error
        while damping <= 1e10:
            moved = weights - np.linalg.solve(hessian + damping * np.eye(len(weights)), gradient)
            if np.linalg.norm(errors(moved, rows, targets)) < np.linalg.norm(error):
                break
            damping *= 10
        else:
            return
        weights, damping = moved, damping / 100
        yield weights


class Classifier:
    def __init__(self, rows: Array, categories: Sequence[str]) -> None:
        """Train until the error on a seventh of the rows, held back, has not fallen for six steps."""
        random = np.random.default_rng(0)
        self.scaler = StandardScaler()
        rows, targets = self.scaler.fit_transform(rows), np.equal.outer(categories, CATEGORIES)
        held = random.permutation(len(rows)) < len(rows) / 7
        start = np.concatenate([random.normal(0, ins**-0.5, (ins + 1) * outs) for ins, outs in pairwise(LAYERS)])
        least, best_step = math.inf, 0
        for step, weights in enumerate(descent(start, rows[~held], targets[~held])):
            if (error := float(np.linalg.norm(errors(weights, rows[held], targets[held])))) < least:
                least, best_step, self.weights = error, step, weights
            elif step - best_step == 6:
                break

    def classify(self, rows: Array) -> list[str]:
        return [CATEGORIES[best] for best in activations(self.weights, self.scaler.transform(rows))[-1].argmax(1)]


def cut(image: Image, box: Box) -> Image:
    across, down = MARGIN * box.width, MARGIN * box.height
    corners = (box.left - across, box.top - down), (box.right + across, box.bottom + down)
    return np.ascontiguousarray(image[Box.around(corners, image).window])


def labelled_cut_outs(folder: Path) -> list[CutOut]:
    return [
        CutOut(cut(page.image, stamp["box"]), category)
        for page in labelled_pages(folder)
        for stamp in page.stamps
        if not stamp.get("difficult") and (category := stamp["direction"] if stamp["schengen"] else "foreign")
    ]


def synthetic_cut_out(category: str) -> CutOut:
    """One stamp of a new design, alone and nearly upright. As in the paper, France is home."""
    if category == "foreign":
        die = schengen.look_alike_die() if chance.chance(0.08) else foreign.foreign_die()
    else:
        die = schengen.schengen_die("F", category)
    dyed = ink.press(die, datetime.date(2000, 1, 1) + datetime.timedelta(chance.whole(0, 9000))).dyed
    page = paper.backdrop(440, 440, chance.uniform(0.8, 1.6))
    matrix = sheet.placement(sheet.middle(dyed), *sheet.middle(page), 1, chance.gauss(0, 0.1))
    sheet.overprint(page, dyed, matrix)
    outline = sheet.moved(np.argwhere(dyed[::2, ::2].any(2))[:, ::-1] * 2, matrix)
    return CutOut(wear.wear(cut(page, Box.around([outline.min(0), outline.max(0)], page)), 0.6), category)


def synthetic_cut_outs(seed: str, each: int) -> list[CutOut]:
    chance.seed(seed)
    return [synthetic_cut_out(category) for category in CATEGORIES * each]


def altered(frame: Array, random: np.random.Generator) -> Array:
    """A copy as the paper makes them: with one of three noises or other intensities, and turned."""
    match random.integers(4):
        case 0:
            frame = frame + 8 * random.standard_normal(frame.shape, np.float32)
        case 1:  # Poisson noise, which is as good as normal at these counts
            frame = frame + np.sqrt(frame) * random.standard_normal(frame.shape, np.float32)
        case 2:
            draws = random.random(frame.shape, np.float32)
            frame = np.where(draws < 0.01, 0, np.where(draws > 0.99, 255, frame))
        case 3:
            frame = frame * random.uniform(0.85, 1.15)
    turn = cv2.getRotationMatrix2D(sheet.middle(frame), random.uniform(-15, 15), 1)
    return cv2.warpAffine(frame.clip(0, 255).astype(np.uint8), turn, FRAME, borderMode=cv2.BORDER_REPLICATE)


def with_copies(stamps: Sequence[CutOut], copies: int) -> tuple[Array, list[str]]:
    """The features and categories of stamps and of altered copies of them."""
    random, rows = np.random.default_rng(0), []
    for frame in (framed(stamp.image) for stamp in stamps):
        rows += [features(frame), *(features(altered(frame, random)) for _ in range(copies))]
    return np.array(rows), [stamp.category for stamp in stamps for _ in range(copies + 1)]


def product_category(image: Image) -> str | None:
    """That of the stamp which fills the cut-out best. None, if there is none or it is unsure, counts as wrong."""
    whole = Box(0, 0, image.shape[1], image.shape[0])
    stamps = stampwise.inspect(image, only="stamps")[0].stamps
    return max(stamps, key=lambda stamp: stamp.box.overlap(whole)).category if stamps else None


def score_row(name: str, method: str, truths: Sequence[str], answers: Sequence[str | None]) -> list[str]:
    right = [truth for truth, answer in zip(truths, answers, strict=True) if truth == answer]
    counts = (f"{right.count(category)}/{truths.count(category)}" for category in CATEGORIES)
    return [name, method, f"{len(right) / len(truths):.1%}", *counts]


def control_row(stamps: Sequence[CutOut]) -> list[str]:
    """The paper's own test: copies of a few stamps, split 70 to 30 at random, so that each stamp is on both sides."""
    rows, categories = with_copies(stamps, 39)
    order = np.random.default_rng(0).permutation(len(rows))
    rows, categories, split = rows[order], [categories[i] for i in order], len(rows) * 7 // 10
    answers = Classifier(rows[:split], categories[:split]).classify(rows[split:])
    return score_row(
        f"Altered copies of {len(stamps)} synthetic training stamps", "Zaaboub", categories[split:], answers
    )


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--train", default=300, type=click.IntRange(10), help="Synthetic stamps of each class to train on.")
@click.option("--test", default=50, type=click.IntRange(1), help="Synthetic stamps of each class to score.")
def main(folders: tuple[Path, ...], train: int, test: int) -> None:
    """Train the paper's classifier, and score it and stampwise on the stamps labelled in FOLDERS and synthetic ones."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
    sets = {"/".join(folder.parts[-2:]): labelled_cut_outs(folder) for folder in folders}
    sets["Synthetic, held out"] = synthetic_cut_outs("zaaboub test", test)
    training = synthetic_cut_outs("zaaboub training", train)
    classifier = Classifier(*with_copies(training, 1))
    scores = []
    for name, stamps in sets.items():
        rows, truths = with_copies(stamps, 0)
        scores.append(score_row(name, "Zaaboub", truths, classifier.classify(rows)))
        scores.append(score_row(name, "stampwise", truths, [product_category(stamp.image) for stamp in stamps]))
    scores.append(control_row(training[:30]))
    click.echo(table(["Cut-out stamps", "Method", "Right", *map(str.title, CATEGORIES)], scores))


if __name__ == "__main__":
    main()

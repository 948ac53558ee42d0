"""Zaaboub, Tlig, Sayadi and Solaiman, "Neural Network-based System for Automatic Passport Stamp Classification" (2020).

Four texture features of a cut-out stamp go into a multi-layer perceptron, which says entry, exit or foreign.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np
from sklearn.preprocessing import StandardScaler

from stampwise.geometry import Image
from training.synth import sheet
from training.synth.chance import Array

CATEGORIES = ("entry", "exit", "foreign")
FRAME = 340, 270
LAYERS = 4, 5, 7, 9, 9, 11, 13, 13, 3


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

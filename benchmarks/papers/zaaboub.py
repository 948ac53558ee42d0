"""Zaaboub's classifier beside the product, on cut-out stamps: `python -m benchmarks.papers.zaaboub FOLDER...`."""

import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np
from threadpoolctl import threadpool_limits

import stampwise
from stampwise.geometry import Box, Image
from training.labelled import labelled_pages
from training.synth import chance, foreign, ink, paper, schengen, sheet, wear
from training.synth.chance import Array

from ..tables import share, table
from .texture_perceptron import CATEGORIES, Classifier, altered, features, framed

MARGIN = 0.08  # of a stamp's sides, left around a cut-out


class CutOut(NamedTuple):
    image: Image
    category: str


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


def right(truths: Sequence[str], answers: Sequence[str | None]) -> str:
    return share(sum(truth == answer for truth, answer in zip(truths, answers, strict=True)), len(truths))


def control_row(stamps: Sequence[CutOut]) -> list[str]:
    """The paper's own test: copies of a few stamps, split 70 to 30 at random, so that each stamp is on both sides."""
    rows, categories = with_copies(stamps, 39)
    order = np.random.default_rng(0).permutation(len(rows))
    rows, categories, split = rows[order], [categories[i] for i in order], len(rows) * 7 // 10
    answers = Classifier(rows[:split], categories[:split]).classify(rows[split:])
    return [f"Altered copies of {len(stamps)} training stamps", right(categories[split:], answers), ""]


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--train", default=300, type=click.IntRange(10), help="Synthetic stamps of each class to train on.")
@click.option("--test", default=50, type=click.IntRange(1), help="Synthetic stamps of each class to score.")
def main(folders: tuple[Path, ...], train: int, test: int) -> None:
    """Train the paper's classifier, and score it and stampwise on the stamps labelled in FOLDERS and synthetic ones."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
    sets = [(f"{len(stamps)} real ones", stamps) for stamps in map(labelled_cut_outs, folders)]
    synthetic = synthetic_cut_outs("zaaboub test", test)
    sets.append((f"{len(synthetic)} synthetic ones, {test} of each class", synthetic))
    training = synthetic_cut_outs("zaaboub training", train)
    classifier = Classifier(*with_copies(training, 1))
    scores = []
    for name, stamps in sets:
        rows, truths = with_copies(stamps, 0)
        answers = classifier.classify(rows), [product_category(stamp.image) for stamp in stamps]
        scores.append([name, *(right(truths, each) for each in answers)])
    scores.append(control_row(training[:30]))
    click.echo(table(["Cut-out stamps", "Zaaboub's method", "stampwise"], scores))


if __name__ == "__main__":
    main()

"""Micenková's detector beside the product, on office pages: `python -m benchmarks.papers.micenkova TRAINING TEST`."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

import stampwise
from stampwise.geometry import Box, Image
from stampwise.inspection import inspect_files
from training.labelled import Label, labelled_pages

from ..pairing import pair
from ..tables import share, table
from .hue_clustering import Array, detect, train

_PIXELS = "Ink pixels found", "Marked pixels that are ink"
_COLUMNS = "Found", "False", "Black stamps found", *_PIXELS


def paper_boxes(svm: GridSearchCV, image: Image) -> list[Box]:
    return [stamp.box for stamp in detect(svm, image)]


def paper_ink(svm: GridSearchCV, image: Image) -> Array:
    ink = np.zeros(image.shape[:2], bool)
    for stamp in detect(svm, image):
        ink[stamp.ys, stamp.xs] = True
    return ink


def product_boxes(image: Image) -> list[Box]:
    return [stamp.box for stamp in stampwise.inspect(image, only="stamps")[0].stamps]


def product_ink(image: Image) -> Array:
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "page.png")
        cv2.imwrite(str(page), image[..., ::-1])
        list(inspect_files([page], "stamps", masks=page.parent))
        return read_mask(page.with_name("page-1.png"))


def read_mask(path: Path) -> Array:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)) > 127


class Score:
    def __init__(self) -> None:
        self.hits: Counter[str] = Counter()
        self.totals: Counter[str] = Counter()
        self.false = 0

    def count(self, figure: str, outcomes: list[bool] | Array) -> None:
        self.hits[figure] += int(np.count_nonzero(outcomes))
        self.totals[figure] += len(outcomes)

    def count_boxes(self, labels: list[Label], boxes: list[Box]) -> None:
        pairs = pair(labels, boxes)
        scored = [i for i, label in enumerate(labels) if not label.get("difficult")]
        self.count("Found", [i in pairs for i in scored])
        self.false += len(boxes) - len(pairs)
        self.count("Black stamps found", [i in pairs for i in scored if labels[i].get("colour") == "black"])

    def count_ink(self, ink: Array, marked: Array) -> None:
        """A pixel is right if it is within one pixel of the other mask."""
        for figure, counted, other in zip(_PIXELS, (ink, marked), (marked, ink), strict=True):
            self.count(figure, cv2.dilate(other.astype(np.uint8), np.ones((3, 3), np.uint8))[counted])

    def cells(self) -> dict[str, str]:
        stamps = {name: share(self.hits[name], self.totals[name]) for name in ("Found", "Black stamps found")}
        pixels = {name: f"{self.hits[name] / self.totals[name]:.1%}" if self.totals[name] else "" for name in _PIXELS}
        return stamps | {"False": str(self.false)} | pixels


@click.command()
@click.argument("training", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("test", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(training: Path, test: Path) -> None:
    """Train the paper's detector on the labelled A4 pages in TRAINING, and score it and stampwise on those in TEST."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
    svm = train(labelled_pages(training))
    methods: dict[str, tuple[Callable[[Image], list[Box]], Callable[[Image], Array]]] = {
        "Micenková's": (partial(paper_boxes, svm), partial(paper_ink, svm)),
        "stampwise": (product_boxes, product_ink),
    }
    rows = []
    for name, (find_boxes, find_ink) in methods.items():
        score, seconds = Score(), []
        for page in labelled_pages(test):
            find_boxes(page.image)  # loads the models that this page needs
            start = time.process_time()
            boxes = find_boxes(page.image)
            seconds.append(time.process_time() - start)
            score.count_boxes(page.stamps, boxes)
            if page.mask:
                score.count_ink(read_mask(page.mask), find_ink(page.image))
        rows.append([name, *map(score.cells().get, _COLUMNS), f"{1000 * np.mean(seconds):.0f}"])
    click.echo(table(["Method", *_COLUMNS, "CPU ms a page"], rows))


if __name__ == "__main__":
    main()

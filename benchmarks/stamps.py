"""Stamps on labelled pages, as they are and seen in harder ways: `python -m benchmarks.stamps FOLDER`."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import cv2
import numpy as np

import stampwise
from stampwise.geometry import Box
from stampwise.networks import Floats
from stampwise.readings import Stamp
from training.labelled import Label, LabelledPage, labelled_pages

from .pairing import pair
from .tables import share, table

_FIELDS = ("country", "direction", "date")
_View = Callable[[LabelledPage, random.Random], Iterator[LabelledPage]]


def _moved(points: Floats, matrix: Floats) -> Floats:
    return np.asarray(cv2.perspectiveTransform(points[:, None].astype(float), matrix)[:, 0])


def _outline(box: Box) -> Floats:
    """Between the box and the ellipse in it, as the label does not say which the stamp is nearer to."""
    turn = np.linspace(0, math.tau, 64)
    circle = np.stack([np.cos(turn), np.sin(turn)], 1)
    return np.asarray(np.sign(circle) * np.abs(circle) ** 0.6 * (box.width / 2, box.height / 2) + box.centre)


def _warped(page: LabelledPage, matrix: Floats) -> LabelledPage:
    height, width = page.image.shape[:2]
    corners = _moved(np.array([(0, 0), (width, 0), (0, height), (width, height)], float), matrix)
    shift = np.eye(3)
    shift[:2, 2] = -corners.min(0)
    size = np.ptp(corners, axis=0).round().astype(int).tolist()
    image = np.asarray(
        cv2.warpPerspective(page.image, shift @ matrix, size, None, cv2.INTER_CUBIC, 0, (240,) * 3), np.uint8
    )
    boxes = (Box.around(map(tuple, _moved(_outline(label["box"]), shift @ matrix)), image) for label in page.stamps)
    return LabelledPage(image, [label | {"box": box} for label, box in zip(page.stamps, boxes, strict=True)])


def _turn(angle: float) -> Floats:
    return np.array([[math.cos(angle), -math.sin(angle), 0], [math.sin(angle), math.cos(angle), 0], [0, 0, 1]])


def _turned(page: LabelledPage, chance: random.Random) -> Iterator[LabelledPage]:
    for _ in range(2):
        yield _warped(page, _turn(chance.uniform(0, math.tau)))


def _grey(page: LabelledPage, _: random.Random) -> Iterator[LabelledPage]:
    yield LabelledPage(np.repeat(cv2.cvtColor(page.image, cv2.COLOR_RGB2GRAY)[..., None], 3, 2), page.stamps)


def _off_axis(page: LabelledPage, chance: random.Random) -> Iterator[LabelledPage]:
    """From twice the page's length away."""
    tilt, axis, (height, width) = math.radians(35), chance.uniform(0, math.tau), page.image.shape[:2]
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, math.sin(tilt) / (2 * max(height, width)), 1]])
    yield _warped(page, _turn(-axis) @ lean @ _turn(axis) @ [[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])


def _cut_out(page: LabelledPage, _: random.Random) -> Iterator[LabelledPage]:
    """Parts of its neighbours may show, and count neither way."""
    for label in (label for label in page.stamps if not label.get("difficult")):
        box, margin = label["box"], max(label["box"].width, label["box"].height) / 10
        window = Box.around([np.subtract(box[:2], margin), np.add(box[2:], margin)], page.image)
        image = np.ascontiguousarray(page.image[window.window])
        stamps = [
            other
            | {"box": Box.around(np.reshape(other["box"], (2, 2)) - window[:2], image), "difficult": other is not label}
            for other in page.stamps
        ]
        yield LabelledPage(image, stamps)


VIEWS: dict[str, _View] = {
    "As they are": lambda page, _: iter([page]),
    "Turned by two random angles": _turned,
    "Grey": _grey,
    "1.5 times the size": lambda page, _: iter([_warped(page, np.diag([1.5, 1.5, 1]))]),
    "35 degrees off axis": _off_axis,
    "Each stamp cut out": _cut_out,
}


def _score_values(label: Label, stamp: Stamp | None) -> Iterator[tuple[str, bool]]:
    read = {name: getattr(stamp, name, None) for name in _FIELDS if label.get(name)}
    right = {name: str(value) == label[name] for name, value in read.items()}
    yield from (("wrong", not right[name]) for name, value in read.items() if value)
    if not label.get("schengen"):
        yield from right.items()
    elif right:
        yield "schengen", all(right.values())
    if stamp and "schengen" in label:
        yield "category", stamp.category == (label["direction"] if label["schengen"] else "foreign")


def score(page: LabelledPage) -> Iterator[tuple[str, bool]]:
    stamps = stampwise.inspect(page.image, only="stamps")[0].stamps
    pairs = pair(page.stamps, [stamp.box for stamp in stamps])
    yield from (("precise", False) for index in range(len(stamps)) if index not in pairs.values())
    for index, label in enumerate(page.stamps):
        if not label.get("difficult"):
            yield "found", index in pairs
            yield from [("precise", True)] if index in pairs else []
            yield from _score_values(label, stamps[pairs[index]] if index in pairs else None)


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--view", "views", multiple=True, type=click.Choice(list(VIEWS)), default=list(VIEWS))
def main(folder: Path, views: tuple[str, ...]) -> None:
    """FOLDER holds labelled pages."""
    columns = {
        "found": "Found",
        "precise": "Reports that are stamps",
        "category": "Category",
        "schengen": "Schengen, all three",
        **{name: f"Other: {name}" for name in _FIELDS},
        "wrong": "Values wrong",
    }
    rows = []
    for name in views:
        chance = random.Random(0)
        seen = (view for page in labelled_pages(folder) for view in VIEWS[name](page, chance))
        counts = Counter(outcome for view in seen for outcome in score(view))
        rows.append([name, *(share(counts[key, True], counts[key, True] + counts[key, False]) for key in columns)])
    click.echo(table(["Pages", *columns.values()], rows))


if __name__ == "__main__":
    main()

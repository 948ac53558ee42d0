"""Two papers' classifiers of ink or copy, beside the product: `python -m benchmarks.papers.ink_or_copy`.

Micenková, van Beusekom and Shafait, "Stamp verification for automated document authentication": hue spread,
co-occurrence with the smoothed image and the gradient histogram, in an SVM. Ha's thesis on stamp verification: HOG, the
grey histogram and ORB, in a random forest. Both learn from the specimens that the product learns from.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
from skimage.feature import graycoprops, hog
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from stampwise import stages
from stampwise.geometry import Image
from stampwise.networks import Floats
from stampwise.readings import Stamp
from stampwise.stamps.ink import chroma, find_ink
from training.copies import SIDE
from training.labelled import LabelledPage, labelled_pages
from training.synth import chance
from training.synth.specimens import Specimens

from ..tables import share, table

_LEVELS = 32
_SHARP_DPI = 200
_Judge = Callable[[LabelledPage], list[str]]


def micenkova_features(crop: Image) -> Floats:
    found, grey = find_ink(crop), cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    ink = found.mask if found.mask.any() else ~found.mask
    hues = np.exp(1j * np.arctan2(*chroma(found.density))[ink])
    sharp, smooth = (plane[ink].astype(int) * _LEVELS // 256 for plane in (grey, cv2.GaussianBlur(grey, (0, 0), 1)))
    pairs = np.bincount(sharp * _LEVELS + smooth, minlength=_LEVELS**2).reshape(_LEVELS, _LEVELS, 1, 1)
    haralick = [graycoprops(pairs, name).item() for name in ("contrast", "correlation", "energy", "homogeneity")]
    gradients = np.hypot(*np.gradient(grey.astype(float)))[ink]
    shares = np.histogram(2 * gradients, np.arange(257))[0] / ink.sum()
    soft, hard = shares[1:41], shares[80:121]
    return np.array([np.angle(hues / hues.mean()).std(), *haralick, soft.mean(), soft.std(), hard.max()])


def ha_features(crop: Image) -> Floats:
    grey = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    _, descriptors = cv2.ORB.create(50).detectAndCompute(grey, None)
    bits = np.zeros(256) if descriptors is None else np.unpackbits(np.asarray(descriptors, np.uint8), 1).mean(0)
    return np.concatenate([hog(grey, 9, (32, 32), (1, 1)), np.bincount(grey.ravel(), minlength=256), bits])


def _trained(features: Callable[[Image], Floats], model: Any, images: list[Image], copies: list[bool]) -> _Judge:
    model.fit([features(image) for image in images], copies)

    def judge(page: LabelledPage) -> list[str]:
        said = model.predict([features(page.image[label["box"].window]) for label in page.stamps])
        return ["copy" if is_copy else "ink" for is_copy in said]

    return judge


def _product(page: LabelledPage) -> list[str]:
    stamps = stages.verify_stamps(page.image, tuple(Stamp(label["box"]) for label in page.stamps))
    return [stamp.authenticity for stamp in stamps]


def _outcomes(judge: _Judge, page: LabelledPage) -> Iterator[tuple[str, bool]]:
    for label, verdict in zip(page.stamps, judge(page), strict=True):
        truth, other = ("copy", "ink") if label.get("copy") else ("ink", "copy")
        if not (label.get("sticker") or label.get("difficult")):
            yield f"{truth} called {other}", verdict == other
            if page.dpi >= _SHARP_DPI:
                yield f"sharp {truth} called {truth}", verdict == truth


@click.command()
@click.argument("training", type=click.Path(exists=True, path_type=Path))
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--specimens", "count", default=2000)
def main(training: Path, folders: tuple[Path, ...], count: int) -> None:
    """TRAINING and FOLDERS hold labelled pages. Every method is given the labelled boxes."""
    cv2.setNumThreads(1)
    chance.seed("training papers")
    source = Specimens(SIDE, training)
    specimens = [source.any() for _ in range(count)]
    lesson = [each.image for each in specimens], [each.stamp_printed for each in specimens]
    judges = {
        "Micenková's": _trained(micenkova_features, make_pipeline(StandardScaler(), SVC(C=10)), *lesson),
        "Ha's": _trained(ha_features, RandomForestClassifier(random_state=0), *lesson),
        "stampwise": _product,
    }
    pages = [page for folder in folders for page in labelled_pages(folder) if page.stamps]
    columns = {
        "ink called copy": "Real ink called a copy",
        "sharp ink called ink": f"Real ink at {_SHARP_DPI} dpi or more called ink",
        "copy called ink": "Reprints called ink",
        "sharp copy called copy": f"Reprints at {_SHARP_DPI} dpi caught",
    }
    rows = []
    for name, judge in judges.items():
        counts = Counter(outcome for page in pages for outcome in _outcomes(judge, page))
        rows.append([name, *(share(counts[key, True], counts[key, True] + counts[key, False]) for key in columns)])
    click.echo(table(["Method", *columns.values()], rows))


if __name__ == "__main__":
    main()

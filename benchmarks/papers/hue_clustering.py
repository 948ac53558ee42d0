"""Micenková, van Beusekom and Shafait, "Stamp Verification for Automated Document Authentication": the detector.

Coloured pixels are clustered by hue, XY-cut parts each cluster into candidates, and an SVM tells stamps from print.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import NuSVC

from stampwise.geometry import Box, Image
from training.labelled import Label, LabelledPage

Array: TypeAlias = NDArray[Any]

# The paper leaves these open. They were chosen by cross-validation on training pages.
LEAST_CHROMA = 10
LEAST_DARKNESS = 20
HUE_SMOOTHING = 5  # degrees
LEAST_COVER = 0.25  # of a square millimetre; less is a speck or a colour fringe of black text
GAP_MM = 7
FEATURE_PIXELS_PER_MM = 4

PAGE_MM = 297
NUS = (0.08, 0.1, 0.12, 0.2, 0.3)  # the paper's range, and beyond it since our pages are coarser


class Segment(NamedTuple):
    """Pixels of one colour that lie together."""

    xs: Array
    ys: Array
    hues: Array

    @property
    def box(self) -> Box:
        return Box(int(self.xs.min()), int(self.ys.min()), int(self.xs.max()) + 1, int(self.ys.max()) + 1)

    def part(self, chosen: Array) -> "Segment":
        return Segment(*(values[chosen] for values in self))


def pixels_per_mm(image: Image) -> float:
    return int(max(image.shape)) / PAGE_MM


def colour_clusters(image: Image) -> list[Segment]:
    """The chromatic pixels, by k-means on the histogram of their angles in the CbCr plane, with one mean a peak."""
    luma, red, blue = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    # Not in the paper, whose scans were sharper: JPEG bleeds an ink's colour onto the blank paper around it.
    ys, xs = np.nonzero(luma < np.median(luma[::8, ::8]) - LEAST_DARKNESS)
    chromatic = np.hypot(blue[ys, xs] - 128.0, red[ys, xs] - 128.0) > LEAST_CHROMA
    ys, xs = ys[chromatic], xs[chromatic]
    if not len(xs):
        return []
    hues = np.degrees(np.arctan2(blue[ys, xs] - 128.0, red[ys, xs] - 128.0)).astype(int) % 360
    histogram, angles = np.bincount(hues, minlength=360), np.radians(np.arange(360))
    smooth = np.exp((np.cos(angles[:, None] - angles) - 1) / math.radians(HUE_SMOOTHING) ** 2) @ histogram
    peaks = (smooth > np.roll(smooth, 1)) & (smooth >= np.roll(smooth, -1))
    circle = np.c_[np.cos(angles), np.sin(angles)]
    clusters = KMeans(int(peaks.sum()), init=circle[peaks]).fit_predict(circle, sample_weight=histogram)[hues]
    return [Segment(xs, ys, hues).part(clusters == cluster) for cluster in np.unique(clusters)]


def without_specks(segment: Segment, mm: float) -> Segment:
    side = round(mm)
    columns, rows = segment.xs // side, segment.ys // side
    cells = rows * (columns.max() + 1) + columns
    return segment.part(np.bincount(cells)[cells] >= LEAST_COVER * side**2)


def xy_cut(segment: Segment, gap: float) -> Iterator[Segment]:
    for places in (segment.ys, segment.xs):
        filled = np.flatnonzero(np.bincount(places))
        cuts = filled[1:][np.diff(filled) > gap]
        if len(cuts):
            strips = np.searchsorted(cuts, places, side="right")
            for strip in range(len(cuts) + 1):
                yield from xy_cut(segment.part(strips == strip), gap)
            return
    if len(segment.xs):
        yield segment


def could_be_stamp(segment: Segment, mm: float) -> bool:
    """Loose limits on size, shape and density, which remove only extremes."""
    box = segment.box
    short, long = sorted((box.width / mm, box.height / mm))
    return short > 3 and 10 < long < 130 and long < 15 * short and 0.02 < len(segment.xs) / box.area < 0.95


def candidates(image: Image) -> list[Segment]:
    mm = pixels_per_mm(image)
    parts = (part for cluster in colour_clusters(image) for part in xy_cut(without_specks(cluster, mm), GAP_MM * mm))
    return [part for part in parts if could_be_stamp(part, mm)]


def rotation(ink: Array) -> float:
    """How far from level the text lines run: the angle at which the projection is sharpest."""
    ys, xs = np.nonzero(ink)

    def sharpness(angle: float) -> float:
        rows = ys * math.cos(angle) - xs * math.sin(angle)
        return float(np.square(np.bincount((rows - rows.min() + 0.5).astype(int))).sum())

    sharpest = max(map(math.radians, range(-90, 90, 2)), key=sharpness)
    return abs(sharpest)


def uniformity(grey: Array, smooth: Array) -> list[float]:
    """Haralick's contrast, correlation, energy and homogeneity, of ink pixels against their smoothed values."""
    squares = (grey - smooth) ** 2
    correlation = np.cov(grey, smooth)[0, 1] / (grey.std() * smooth.std() + 1e-6)
    shares = np.unique(grey * 256 + smooth, return_counts=True)[1] / len(grey)
    return [squares.mean(), correlation, np.square(shares).sum(), (1 / (1 + squares)).mean()]


def edge_sharpness(grey: Array, ink: Array) -> list[float]:
    prewitt = np.array([[-1, 0, 1]] * 3) / 3
    gradient = np.hypot(*(cv2.filter2D(grey, cv2.CV_32F, kernel) for kernel in (prewitt, prewitt.T)))[ink]
    shares = np.bincount(gradient.astype(int), minlength=256)[np.r_[1:41, 80:121]] / len(gradient)
    return [shares.mean(), shares.std(), shares.max()]


def edge_roughness(grey: Array, smooth: Array) -> list[float]:
    binary, smooth_binary = (
        cv2.threshold(layer, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1] for layer in (grey, smooth)
    )
    edges = binary > cv2.erode(binary, np.ones((3, 3), np.uint8))
    if not edges.any():
        return [0] * 4
    distances: Array = cv2.distanceTransform(smooth_binary, cv2.DIST_L2, 3)[edges]
    return [distances.mean(), distances.std(), distances.max(), np.abs(distances - distances.mean()).mean()]


def features(image: Image, segment: Segment) -> list[float]:
    """The paper's thirteen, at one resolution so that one SVM serves every page."""
    box, zoom = segment.box, FEATURE_PIXELS_PER_MM / pixels_per_mm(image)
    grey = cv2.cvtColor(image[box.window], cv2.COLOR_RGB2GRAY)
    grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(grey, (0, 0), 1)
    ink: Array = np.zeros(grey.shape, bool)
    ink[(segment.ys - box.top) * len(ink) // box.height, (segment.xs - box.left) * ink.shape[1] // box.width] = True
    hues = np.exp(1j * np.radians(segment.hues))
    return [
        rotation(ink),
        np.angle(hues / hues.mean()).std(),
        *uniformity(grey[ink].astype(int), smooth[ink].astype(int)),
        *edge_sharpness(grey, ink),
        *edge_roughness(grey, smooth),
    ]


def is_stamp(box: Box, labels: list[Label]) -> bool:
    return any(label["box"].shared_area(box) > 0.6 * box.area for label in labels)


def train(pages: Iterable[LabelledPage]) -> GridSearchCV:
    samples = [
        (features(page.image, segment), is_stamp(segment.box, page.stamps), number)
        for number, page in enumerate(pages)
        for segment in candidates(page.image)
    ]
    rows, answers, page_numbers = map(np.array, zip(*samples, strict=True))
    svm = make_pipeline(StandardScaler(), NuSVC(gamma="auto"))
    return GridSearchCV(svm, {"nusvc__nu": NUS}, cv=GroupKFold()).fit(rows, answers, groups=page_numbers)


def merged(segments: list[Segment]) -> list[Segment]:
    """Join the colours of one stamp."""
    for one, other in combinations(segments, 2):
        if one.box.shared_area(other.box):
            rest = [segment for segment in segments if segment is not one and segment is not other]
            return merged([*rest, Segment(*map(np.concatenate, zip(one, other, strict=True)))])
    return segments


def detect(svm: GridSearchCV, image: Image) -> list[Segment]:
    segments = candidates(image)
    verdicts = svm.predict([features(image, segment) for segment in segments]) if segments else []
    return merged([segment for segment, verdict in zip(segments, verdicts, strict=True) if verdict])

"""Modular PCA, the face recogniser of the paper on Iranian passports.

Each face is cut into four quarters. One set of eigenvectors is learnt from all quarters of the enrolled faces, and two
faces are as far apart as the mean absolute difference of their quarters' weights.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from sklearn.decomposition import PCA

from stampwise.geometry import Image
from stampwise.networks.runtime import Floats

# The paper gives neither figure.
SIDE = 64
EIGENVECTORS = 20


def distances(enrolled: Sequence[Image], probes: Sequence[Image]) -> Floats:
    """From each probe, by row, to each enrolled face."""
    pca = PCA(EIGENVECTORS, svd_solver="full").fit(_quarters(enrolled))
    known, seen = (pca.transform(_quarters(faces)).reshape(len(faces), -1) for faces in (enrolled, probes))
    return np.asarray(np.abs(seen[:, None] - known).mean(axis=2))


def _quarters(faces: Sequence[Image]) -> Floats:
    greys = (
        cv2.resize(cv2.cvtColor(face, cv2.COLOR_RGB2GRAY), (SIDE, SIDE), interpolation=cv2.INTER_AREA) for face in faces
    )
    # The paper does not level the greys, without which print and scan alone would defeat it.
    levelled = np.array([cv2.equalizeHist(grey) for grey in greys], np.float32)
    half = SIDE // 2
    return levelled.reshape(-1, 2, half, 2, half).swapaxes(2, 3).reshape(-1, half * half)

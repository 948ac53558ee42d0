"""From a portrait, any way up, to the vector by which it is compared."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ..crops import cut
from ..geometry import Box, Frame, Image
from ..networks.runtime import Floats, open_session
from .embedders import DETECTOR, ModelError, ModelFolder

Vector = NDArray[np.float32]

_VIEW = 160
_MARGIN = 1.3
_EYE_SPANS_IN_VIEW = 4.5
_LEAST_GUESS, _LEAST_SCORE = 0.3, 0.7
_LEAST_EYE_SPAN = 18
"""In pixels of the scan. On a passport that is about 60 dpi."""


class _Face(NamedTuple):
    score: float
    landmarks: Floats
    """On the page."""

    @property
    def eye_line(self) -> tuple[float, float]:
        return tuple(self.landmarks[1] - self.landmarks[0])


class FaceReader:
    """Raises ModelError if the models do not load, or do not take what their description says."""

    def __init__(self, folder: ModelFolder) -> None:
        self.embedder = embedder = folder.embedder
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # OpenCV 5 warns of its own defaults
        try:
            self._detector = cv2.FaceDetectorYN.create(
                str(Path(folder.path, DETECTOR)), "", (_VIEW, _VIEW), _LEAST_GUESS
            )
            self._session = open_session(Path(folder.path, embedder.file))
            self._embed(np.zeros((embedder.size, embedder.size, 3), np.uint8))
        except Exception as error:  # onnxruntime's errors have no base of their own
            raise ModelError(f"The face models in {folder.path} do not run: {' '.join(str(error).split())}") from None

    def template(self, image: Image, portrait: Box) -> Vector | None:
        """None unless the box holds a face that is clear and large enough."""
        aligned = self.aligned(image, portrait)
        return None if aligned is None else self._embed(aligned)

    def aligned(self, image: Image, portrait: Box) -> Image | None:
        """The face as the embedder takes it."""
        side = _MARGIN * max(portrait.width, portrait.height)
        turns = (Frame(*portrait.centre, side, side, quarter * math.pi / 2) for quarter in range(4))
        guesses = filter(None, (self._detect(image, frame) for frame in turns))
        # The detector also answers to a face on its side or its head. A second look, level, shows which was right.
        faces = filter(None, (self._detect(image, _level_view(guess)) for guess in guesses))
        face = max(faces, key=lambda face: face.score, default=None)
        if face is None or face.score < _LEAST_SCORE or math.hypot(*face.eye_line) < _LEAST_EYE_SPAN:
            return None
        return cut(image, self._fitted_frame(face.landmarks), (self.embedder.size,) * 2)

    def _detect(self, image: Image, frame: Frame) -> _Face | None:
        """The largest face in the frame."""
        _, found = self._detector.detect(cv2.cvtColor(cut(image, frame, (_VIEW, _VIEW)), cv2.COLOR_RGB2BGR))
        if found is None:
            return None
        row = max(found, key=lambda row: row[2] * row[3] * row[14])
        return _Face(float(row[14]), frame.points(row[4:14].reshape(5, 2) / _VIEW - 0.5))

    def _fitted_frame(self, landmarks: Floats) -> Frame:
        """The square in which the landmarks lie closest to their places. As complex numbers, one factor turns it."""
        size = self.embedder.size
        places, seen = (np.array(self.embedder.landmarks) - size / 2) @ (1, 1j), landmarks @ (1, 1j)
        (factor, centre), *_ = np.linalg.lstsq(np.column_stack([places, np.ones(5)]), seen)
        return Frame(centre.real, centre.imag, abs(factor) * size, abs(factor) * size, float(np.angle(factor)))

    def _embed(self, face: Image) -> Vector:
        """With its mirror image, which evens out a turn of the head and light from one side."""
        vector = (self._vector(face) + self._vector(face[:, ::-1])) / 2
        return np.asarray(vector / (np.linalg.norm(vector) or 1) if self.embedder.unit_length else vector, np.float32)

    def _vector(self, face: Image) -> Vector:
        embedder = self.embedder
        planes = face.transpose(2, 0, 1)[:: -1 if embedder.channels == "bgr" else 1].astype(np.float32)
        values = (planes[None] - embedder.mean) * embedder.scale
        return np.ravel(self._session.run(None, {self._session.get_inputs()[0].name: values})[0])


def _level_view(face: _Face) -> Frame:
    across, down = face.eye_line
    side = max(_EYE_SPANS_IN_VIEW * math.hypot(across, down), 1)
    x, y = face.landmarks.mean(axis=0)
    return Frame(x, y, side, side, math.atan2(down, across))

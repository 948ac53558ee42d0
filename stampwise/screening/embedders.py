"""A folder of face models, and what its description says about them."""

import hashlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

DESCRIPTION = "embedder.json"
DETECTOR = "face_detection_yunet_2023mar.onnx"

Point = tuple[float, float]
Positive = Annotated[float, Meta(gt=0)]


class ModelError(Exception):
    """The face models cannot be had or used. The message says why."""


class Embedder(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An ONNX network that turns one aligned face, as 1 by 3 by `size` by `size` values, into a vector."""

    file: str
    size: Annotated[int, Meta(ge=16, le=1024)]
    landmarks: tuple[Point, Point, Point, Point, Point]
    """Where the eyes, the tip of the nose and the corners of the mouth belong, each pair from left to right."""
    threshold: Positive
    """The Euclidean distance within which about one pair of strangers in a thousand lies."""
    tightening: Positive | None = None
    """How much less makes that ten times rarer."""
    differs: Positive | None = None
    """The distance beyond which one person's portraits hardly ever lie."""
    unit_length: bool = False
    """Its vectors are compared by direction alone."""
    channels: Literal["rgb", "bgr"] = "rgb"
    mean: float = 0
    scale: float = 1
    """It takes `(value - mean) * scale` for values from 0 to 255."""

    def match_distance(self, gallery_size: int) -> float:
        """Within which about one portrait in a thousand finds a stranger anywhere in the gallery."""
        tenfolds = math.ceil(math.log10(max(gallery_size, 2)))
        return self.threshold - tenfolds * (self.tightening or 0.09 * self.threshold)

    @property
    def differing_distance(self) -> float:
        return self.differs or 1.25 * self.threshold


# The size, the landmarks and the input are those of OpenCV's FaceRecognizerSF, and the threshold is its sample's.
SFACE = Embedder(
    file="face_recognition_sface_2021dec.onnx",
    size=112,
    landmarks=((38.2946, 51.6963), (73.5318, 51.5014), (56.0252, 71.7366), (41.5493, 92.3655), (70.7299, 92.2041)),
    threshold=1.128,
    tightening=0.06,
    differs=1.3,
    unit_length=True,
)
_REPOSITORIES = {DETECTOR: "opencv/face_detection_yunet", SFACE.file: "opencv/face_recognition_sface"}


@dataclass(frozen=True)
class ModelFolder:
    path: str
    embedder: Embedder
    version: str
    """Changes with anything that changes a vector or a verdict."""


def describe(folder: Path) -> ModelFolder:
    """Without a description, the folder is to hold SFace. Raises ModelError."""
    description = folder / DESCRIPTION
    try:
        embedder = msgspec.json.decode(description.read_bytes(), type=Embedder) if description.exists() else SFACE
        digest = hashlib.sha256(msgspec.json.encode(embedder))
        for name in (DETECTOR, embedder.file):
            digest.update((folder / name).read_bytes())
    except msgspec.DecodeError as error:
        raise ModelError(f"{description} is not as expected: {error}.") from None
    except OSError as error:
        needs = f"The folder needs {DETECTOR}, and {SFACE.file} or another embedder with its {DESCRIPTION}."
        raise ModelError(f"Cannot read {error.filename}: {error.strerror}. {needs}") from None
    return ModelFolder(str(folder.absolute()), embedder, digest.hexdigest()[:12])


def fetch_default(folder: Path) -> Path:
    """Download OpenCV's YuNet and SFace from the Hugging Face hub, unless they are there. Raises ModelError."""
    from huggingface_hub import hf_hub_download

    for name, repository in _REPOSITORIES.items():
        if not (folder / name).exists():
            try:
                hf_hub_download(repository, name, local_dir=folder)
            except Exception as error:  # the client's errors and its HTTP library's have no common base
                raise ModelError(
                    f"Cannot download {name} from {repository} on the Hugging Face hub ({type(error).__name__}). "
                    f"Fetch it elsewhere, and put it in {folder}."
                ) from None
    return folder

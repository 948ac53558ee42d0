"""Runs the ONNX files beside this one, on one thread: more pages at once scale better than more threads."""

import hashlib
import importlib.metadata
import math
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ..geometry import Image

Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.intp]
Network: TypeAlias = Literal[
    "page", "stamp", "date", "word", "ring", "ink", "texture", "lattice", "glyph", "general", "lines"
]

_FOLDER = Path(__file__).parent
_BORROWED = {"general": "rapidocr/models/PP-OCRv6_rec_small.onnx", "lines": "rapidocr/models/PP-OCRv6_det_small.onnx"}
COPY_WEIGHTS = _FOLDER / "copy.json"


def _path(network: Network) -> Path:
    """Two networks come inside RapidOCR's wheel, whose own code is slow to import and not needed."""
    if network in _BORROWED:
        return Path(str(importlib.metadata.distribution("rapidocr").locate_file(_BORROWED[network])))
    return _FOLDER / f"{network}.onnx"


@cache
def _session(network: Network) -> Any:
    return open_session(_path(network))


def broken_networks() -> list[str]:
    """Those whose files are missing, or do not load."""
    broken = []
    for network in get_args(Network):
        try:
            open_session(_path(network))
        except Exception:  # onnxruntime's errors share no base class
            broken.append(network)
    return broken


def open_session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; without it, onnxruntime reports to its maker
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of page
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def run(network: Network, images: Sequence[Image | Floats]) -> list[Floats]:
    """A network's outputs for images of one size, colour or grey."""
    pixels = np.stack([np.atleast_3d(image) for image in images]).transpose(0, 3, 1, 2)
    session = _session(network)
    return list(session.run(None, {session.get_inputs()[0].name: np.ascontiguousarray(pixels, np.float32)}))


@cache
def general_characters() -> list[str]:
    return list(_session("general").get_modelmeta().custom_metadata_map["character"].splitlines())


@cache
def versions() -> dict[str, str]:
    """The start of each model file's SHA-256."""
    own = {path.stem: hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in sorted(_FOLDER.glob("*.onnx"))}
    return own | {"general": importlib.metadata.version("rapidocr")}


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def heading(code: Floats) -> float:
    """The angle that a network means. The doubled angle gives a sure axis; the plain one, which way along it."""
    cos, sin, double_cos, double_sin = code
    axis = math.atan2(double_sin, double_cos) / 2
    return axis if cos * math.cos(axis) + sin * math.sin(axis) >= 0 else axis + math.pi

"""Data pages of any holder and any face in a scripted archive, and face models small enough to build here.

The detector finds one upright face in the middle of whatever it sees. The embedder's vector is the face's mean colour,
so two portraits are as far apart as their colours.
"""

import io
import json

import archive
import msgspec
import numpy as np
import onnx
import PIL.Image
from onnx import TensorProto, helper, numpy_helper

from stampwise.geometry import Box
from stampwise.readings import Layout, Portrait
from stampwise.screening.embedders import DESCRIPTION, DETECTOR
from stampwise.store import readings
from stampwise.store.assessment import assess_due_cases
from stampwise.store.enrolment import Enroller
from stampwise.store.tables import Stage
from stampwise.store.watchlists import sweep_watchlists

LANDMARKS = [(11, 13), (21, 13), (16, 18), (12, 23), (20, 23)]
RED, GREEN, BLUE = (200, 40, 40), (40, 200, 40), (40, 40, 200)


def photo(colour, mark=0):
    image = PIL.Image.new("RGB", (240, 200), colour)
    image.putpixel((0, 0), (mark, 0, 0))
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


class Holders(archive.Archive):
    def __init__(self, store, root, monkeypatch):
        super().__init__(store, root)
        self._zones, self._enroller = {}, Enroller()
        monkeypatch.setattr(archive, "reading_of", self._reading_of)

    def add(self, zone, face=RED, *, read=True):
        """A case of one data page."""
        label = f"page {len(self._zones)}"
        self._zones[label] = zone
        self.send(self._write(self.root / label / "scan.png", photo(face, len(self._zones)), [label]))
        if read:
            self.read()

    def settle(self):
        super().settle()
        while sweep_watchlists(self.store) | self._enroller.step(self.store) | assess_due_cases(self.store):
            pass

    def codes(self):
        return [sorted(archive.codes(case)) for case in self.cases()]

    def _reading_of(self, label, stage):
        values = {
            Stage.PREPROCESS: readings.size_to_json(240, 200),
            Stage.SEGMENT: Layout(portrait=Portrait(Box(70, 40, 170, 160))),
            Stage.READ_MRZ: readings.zones_to_json([self._zones[label]]),
        }
        return msgspec.to_builtins(values.get(stage, ()))


def write_models(folder, **description):
    folder.mkdir(parents=True, exist_ok=True)
    nodes, outputs = [helper.make_node("ReduceMean", ["input"], ["mean"])], []
    constants = [numpy_helper.from_array(np.zeros((1, 1, 1), np.float32), "zero")]
    constants.append(numpy_helper.from_array(np.ones(3, np.int64), "shape"))
    nodes += [
        helper.make_node("Reshape", ["mean", "shape"], ["one"]),
        helper.make_node("Mul", ["one", "zero"], ["nil"]),
    ]
    middle = {"cls": [1], "obj": [1], "bbox": [0, 0, 2, 2], "kps": (np.array(LANDMARKS) - 16).ravel() / 2.25}
    for name, values in middle.items():
        for stride in (8, 16, 32):
            anchors = np.zeros((1, (160 // stride) ** 2, len(values)), np.float32)
            if stride == 8:
                anchors[0, 10 * 20 + 10] = values
            constants.append(numpy_helper.from_array(anchors, f"fixed_{name}_{stride}"))
            nodes.append(helper.make_node("Add", ["nil", f"fixed_{name}_{stride}"], [f"{name}_{stride}"]))
            outputs.append((f"{name}_{stride}", anchors.shape))
    _save(folder / DETECTOR, 160, nodes, outputs, constants)
    _save(folder / "colour.onnx", 32, [helper.make_node("GlobalAveragePool", ["input"], ["v"])], [("v", (1, 3, 1, 1))])
    embedder = {"file": "colour.onnx", "size": 32, "landmarks": LANDMARKS, "threshold": 30, "tightening": 5}
    (folder / DESCRIPTION).write_text(json.dumps(embedder | description))
    return folder


def _save(path, side, nodes, outputs, constants=()):
    inputs = [helper.make_tensor_value_info("input", TensorProto.FLOAT, (1, 3, side, side))]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in outputs]
    graph = helper.make_graph(nodes, path.stem, inputs, outputs, constants)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), path)

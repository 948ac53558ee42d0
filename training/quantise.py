"""Turns a network's convolutions into 8-bit ones, which take a third less time and a quarter of the room."""

from collections.abc import Iterable
from pathlib import Path

import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quant_pre_process, quantize_static

from .synth.chance import Array


class _Examples(CalibrationDataReader):
    def __init__(self, batches: Iterable[Array]) -> None:
        self._feeds = ({"pixels": pixels} for pixels in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def quantise(path: Path, batches: Iterable[Array]) -> None:
    """In place. `batches` show the range of each layer's values."""
    quant_pre_process(path, path, skip_symbolic_shape=True)
    graph = onnx.load(path).graph
    outputs = {output.name for output in graph.output}
    # The outputs span too wide a range for a byte, and the standardising before the first layer is no convolution.
    layers = graph.node[next(index for index, node in enumerate(graph.node) if node.op_type == "Conv") :]
    inner = [node.name for node in layers if not outputs & set(node.output)]
    quantize_static(
        path,
        path,
        _Examples(batches),
        nodes_to_quantize=inner,
        per_channel=True,
        reduce_range=True,  # with all eight bits, sums overflow on processors without VNNI
        activation_type=QuantType.QUInt8,
        weight_type=QuantType.QInt8,
        extra_options={"CalibMovingAverage": True},
    )

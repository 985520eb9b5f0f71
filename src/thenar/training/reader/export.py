"""From the trained reader to the file that ONNX Runtime runs, and back."""

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn

from thenar.extraction.ridges.network import FORMAT, INPUT, OUTPUTS, STRIDE
from thenar.extraction.ridges.view import CHANNELS
from thenar.training.exporting import export
from thenar.training.reader.model import CONFIDENCE, FLOW, SKIN, RidgeReader


class Answers(nn.Module):
    """The reader, with chances in place of logits."""

    def __init__(self, reader: RidgeReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, view: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        pattern, maps = self.reader(view)
        return pattern, torch.cat([maps[:, FLOW], maps[:, SKIN].sigmoid(), maps[:, CONFIDENCE].sigmoid()], 1)


def to_onnx(reader: RidgeReader) -> bytes:
    sides = {2: STRIDE * torch.export.Dim("rows"), 3: STRIDE * torch.export.Dim("columns")}
    blank = torch.zeros(1, CHANNELS, 4 * STRIDE, 6 * STRIDE)
    model = export(
        Answers(reader).eval(), blank, FORMAT, input_names=[INPUT], output_names=OUTPUTS, dynamic_shapes=[sides]
    )
    _store_as_halves(model.graph)
    return model.SerializeToString()


def from_onnx(content: bytes) -> RidgeReader:
    """The exporter renames some kernels, so each is found by the bias beside it."""
    graph = onnx.load_from_string(content).graph
    stored = {values.name.removesuffix(".half"): numpy_helper.to_array(values) for values in graph.initializer}
    state = {}
    for _, kernels, bias in (node.input for node in graph.node if node.op_type == "Conv"):
        layer = bias.removeprefix("reader.").removesuffix(".bias")
        weights = stored[kernels].transpose(0, 2, 3, 1) if kernels in stored else stored[f"reader.{layer}.weight"]
        state[f"{layer}.weight"] = torch.tensor(weights).flatten(1)
        state[f"{layer}.bias"] = torch.tensor(stored[bias])
    reader = RidgeReader()
    reader.load_state_dict(state)
    return reader


def _store_as_halves(graph: onnx.GraphProto) -> None:
    """Halves the file. ONNX Runtime widens the weights again as it loads them."""
    for weights in graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name = weights.name
            halves = numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half")
            weights.CopyFrom(halves)
            graph.node.insert(0, onnx.helper.make_node("Cast", [halves.name], [name], to=onnx.TensorProto.FLOAT))

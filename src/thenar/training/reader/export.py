"""From the trained reader to the file that ONNX Runtime runs."""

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


def _store_as_halves(graph: onnx.GraphProto) -> None:
    """Halves the file. ONNX Runtime widens the weights again as it loads them."""
    for weights in graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name = weights.name
            halves = numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half")
            weights.CopyFrom(halves)
            graph.node.insert(0, onnx.helper.make_node("Cast", [halves.name], [name], to=onnx.TensorProto.FLOAT))

"""From a PyTorch network to an ONNX model that is fit to share."""

import logging
import warnings
from typing import Any

import onnx
import torch

OPSET = 18


def export(network: torch.nn.Module, example: torch.Tensor, file_format: str, **options: Any) -> onnx.ModelProto:
    """The options are those of `torch.onnx.export`."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*LeafSpec", FutureWarning)  # PyTorch's exporter warns of its own code
        model = torch.onnx.export(network, (example,), opset_version=OPSET, verbose=False, **options).model_proto
    graph = model.graph
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]  # the exporter notes the path of every source file
    model.metadata_props.add(key="format", value=file_format)
    return model

"""The one place that loads ONNX Runtime. It loads only when a network is opened."""

import os
from typing import TYPE_CHECKING

from thenar.base.errors import UnreadableError, is_out_of_memory

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


def refuse_telemetry() -> None:
    """Once imported, ONNX Runtime saves a device id and reports to Microsoft, unless this was set beforehand."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def open_network(content: bytes, format_name: str, remedy: str) -> "InferenceSession":
    """A session for a saved network whose metadata names this format. `remedy` says how to replace a damaged one."""
    refuse_telemetry()
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that imported it first, and for Windows' event tracing
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # callers work on many prints at once, and a pool would not survive fork
    try:
        session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        if is_out_of_memory(error):
            raise
        raise UnreadableError(f"the network is damaged; {remedy}") from None
    if session.get_modelmeta().custom_metadata_map.get("format") != format_name:
        raise UnreadableError(f"the network is not of format {format_name}; use the release that trained it")
    return session

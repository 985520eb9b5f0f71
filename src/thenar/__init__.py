"""Palmprint matching."""

import lazy_loader as _lazy_loader

from thenar.base.networks import refuse_telemetry as _refuse_telemetry

_refuse_telemetry()  # now, since the program or PyTorch may import ONNX Runtime before Thenar needs it

# The public names are those of __init__.pyi. Each loads when it is first used, so that a command starts quickly.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)

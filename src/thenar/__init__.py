"""Palmprint matching."""

from thenar._core import VERSION as __version__
from thenar.base.errors import (
    BusyError,
    DamagedStoreError,
    DamageWarning,
    LimitError,
    NoRidgesError,
    OutOfMemoryError,
    ResolutionError,
    ThenarError,
    UnreadableError,
)
from thenar.base.linking import get_include, get_library_dir
from thenar.base.networks import refuse_telemetry as _refuse_telemetry
from thenar.extraction.inputs import extract, extract_all, register
from thenar.formats.exporting import export
from thenar.gallery.gallery import Candidate, Gallery
from thenar.matching.comparison import Comparison, compare, score_matrix
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.pose import Pose
from thenar.model.template import Template
from thenar.operations.stages import Stages, stages

_refuse_telemetry()  # now, since the program or PyTorch may import ONNX Runtime before Thenar needs it

__all__ = [
    "BusyError",
    "Calibration",
    "Candidate",
    "Comparison",
    "DamageWarning",
    "DamagedStoreError",
    "Gallery",
    "LimitError",
    "NoRidgesError",
    "OutOfMemoryError",
    "Parameters",
    "Pose",
    "ResolutionError",
    "Stages",
    "Template",
    "ThenarError",
    "UnreadableError",
    "__version__",
    "compare",
    "export",
    "extract",
    "extract_all",
    "get_include",
    "get_library_dir",
    "register",
    "score_matrix",
    "stages",
]

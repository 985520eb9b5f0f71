"""Palmprint matching."""

from thenar._core import VERSION as __version__
from thenar.calibration import Calibration
from thenar.errors import NoRidgesError, ResolutionError, ThenarError
from thenar.exporting import export
from thenar.gallery import Candidate, Gallery
from thenar.inputs import extract, extract_all, register
from thenar.linking import get_include, get_library_dir
from thenar.matching import Comparison, compare, score_matrix
from thenar.networks import refuse_telemetry as _refuse_telemetry
from thenar.parameters import Parameters
from thenar.pose import Pose
from thenar.template import Template

_refuse_telemetry()  # now, since the program or PyTorch may import ONNX Runtime before Thenar needs it

__all__ = [
    "Calibration",
    "Candidate",
    "Comparison",
    "Gallery",
    "NoRidgesError",
    "Parameters",
    "Pose",
    "ResolutionError",
    "Template",
    "ThenarError",
    "__version__",
    "compare",
    "export",
    "extract",
    "extract_all",
    "get_include",
    "get_library_dir",
    "register",
    "score_matrix",
]

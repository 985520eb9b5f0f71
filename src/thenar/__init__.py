"""Palmprint matching."""

from thenar._core import VERSION as __version__
from thenar.calibration import Calibration
from thenar.errors import NoRidgesError, ResolutionError, ThenarError
from thenar.inputs import extract, register
from thenar.matching import Comparison, compare, score_matrix
from thenar.parameters import Parameters
from thenar.pose import Pose
from thenar.template import Template

__all__ = [
    "Calibration",
    "Comparison",
    "NoRidgesError",
    "Parameters",
    "Pose",
    "ResolutionError",
    "Template",
    "ThenarError",
    "__version__",
    "compare",
    "extract",
    "register",
    "score_matrix",
]

"""Palmprint matching."""

from typing import TYPE_CHECKING

from thenar.base.errors import (
    BusyError,
    DamagedStoreError,
    DamageWarning,
    ErasureWarning,
    LimitError,
    NoRidgesError,
    NotFoundError,
    OutdatedWarning,
    OutOfMemoryError,
    ResolutionError,
    ThenarError,
    UnreadableError,
)
from thenar.base.lazy import loader as _loader
from thenar.base.networks import refuse_telemetry as _refuse_telemetry

if TYPE_CHECKING:
    from thenar._core import VERSION as __version__
    from thenar.base.linking import get_include, get_library_dir
    from thenar.extraction.inputs import extract, extract_all, list_prints, register
    from thenar.formats.exporting import export
    from thenar.gallery.candidates import Candidate
    from thenar.gallery.gallery import Gallery
    from thenar.matching.comparison import Comparison, compare, score_matrix
    from thenar.model.calibration import Calibration
    from thenar.model.parameters import Parameters
    from thenar.model.pose import Pose
    from thenar.model.template import Template
    from thenar.operations.stages import Stages, stages
else:
    __getattr__ = _loader(
        __name__,
        {
            "__version__": "_core:VERSION",
            **dict.fromkeys(["get_include", "get_library_dir"], "base.linking"),
            **dict.fromkeys(["extract", "extract_all", "list_prints", "register"], "extraction.inputs"),
            "export": "formats.exporting",
            "Candidate": "gallery.candidates",
            "Gallery": "gallery.gallery",
            **dict.fromkeys(["Comparison", "compare", "score_matrix"], "matching.comparison"),
            "Calibration": "model.calibration",
            "Parameters": "model.parameters",
            "Pose": "model.pose",
            "Template": "model.template",
            **dict.fromkeys(["Stages", "stages"], "operations.stages"),
        },
    )

_refuse_telemetry()  # now, since the program or PyTorch may import ONNX Runtime before Thenar needs it

__all__ = [
    "BusyError",
    "Calibration",
    "Candidate",
    "Comparison",
    "DamageWarning",
    "DamagedStoreError",
    "ErasureWarning",
    "Gallery",
    "LimitError",
    "NoRidgesError",
    "NotFoundError",
    "OutOfMemoryError",
    "OutdatedWarning",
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
    "list_prints",
    "register",
    "score_matrix",
    "stages",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

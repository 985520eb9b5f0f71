"""What the matcher found in each of many pairs, for fitting."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from thenar import _core
from thenar.base.parallel import threads
from thenar.matching.comparison import core_matcher
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.template import Template

CASES = ("prints", "fingers", "piece", "mark")  # in the core's order, as are the context's terms
CONTEXT_SIZE = 23
UNCHECKED = -1000


@dataclass(frozen=True)
class Measures:
    """One value, or one row, for each pair."""

    score: np.ndarray
    statistic: np.ndarray  # of the minutiae
    case: np.ndarray  # an index into CASES
    ridge_statistic: np.ndarray  # of minutiae and ridges together, or UNCHECKED
    checkable: np.ndarray  # whether the ridges would be checked, were the minutiae in doubt
    context: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence["Measures"]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, chosen: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.score)


def measure_pairs(
    prints: Sequence[Template],
    pairs: np.ndarray,
    parameters: Parameters,
    calibration: Calibration | None = None,
    workers: int = -1,
) -> Measures:
    """`pairs` holds indices into `prints`."""
    rows = core_matcher(parameters, calibration).measure([print_.core for print_ in prints], pairs, threads(workers))
    ridged = np.array([print_.waves is not None for print_ in prints])
    sizes = np.array([len(print_) for print_ in prints])
    checkable = ridged[pairs].all(1) & (sizes[pairs].min(1) <= parameters.ridges_up_to)
    return Measures(
        score=rows["score"],
        statistic=rows["statistic"],
        case=rows["kind"].astype(int),
        ridge_statistic=rows["ridge_statistic"],
        checkable=checkable,
        context=rows["context"],
    )


def measure_unscored(
    prints: Sequence[Template], pairs: np.ndarray, parameters: Parameters, workers: int = -1
) -> Measures:
    return measure_pairs(prints, pairs, _unscored(parameters), _every_table(), workers)


def unscored_matcher(parameters: Parameters) -> _core.Matcher:
    return core_matcher(_unscored(parameters), _every_table())


def _unscored(parameters: Parameters) -> Parameters:
    """With the ridges always checked and no further tries, since scores decide those and are not known yet."""
    checked_below = 1e6 if parameters.ridges_below else 0
    return parameters.replace(ridges_from=0, survey_ridges_from=0, ridges_below=checked_below, retry_below=0)


@functools.cache
def _every_table() -> Calibration:
    """The matcher runs only the stages that its calibration has a table for."""
    knots = [f"knot {level} {level} {'0 ' * (CONTEXT_SIZE - 1)}" for level in (0, 10)]
    tables = [line for case in CASES for stage in ("minutiae", "ridges") for line in (f"table {case} {stage}", *knots)]
    return Calibration("\n".join(["thenar-calibration 3", *tables, "end"]))

"""The scores of a verification, however its pairs were chosen."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

WORST = 3  # how many pairs of each kind a report shows

Shown = tuple[Path, Path]


@dataclass(frozen=True)
class Trials:
    genuine: np.ndarray  # FAILED where an input failed
    owners: np.ndarray  # a number for each genuine pair's identity
    impostor: np.ndarray  # a failed input rejects nobody, so its pairs are not here
    same_side: np.ndarray  # the impostors of left against left and right against right
    lowest_genuine: list[Shown]
    highest_impostors: list[Shown]


def lowest(values: np.ndarray) -> np.ndarray:
    """The places of the few that a report shows, lowest first."""
    few = np.argpartition(values, WORST)[:WORST] if len(values) > WORST else np.arange(len(values))
    return few[np.argsort(values[few], kind="stable")]

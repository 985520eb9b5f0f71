"""What does each stage of a comparison make of these two prints?"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.recfunctions import drop_fields

from thenar.base.files import PathLike
from thenar.matching.comparison import Comparison, compare, core_matcher
from thenar.matching.stages import comparison_tables
from thenar.model.calibration import Calibration
from thenar.model.parameters import DEFAULTS, Parameters
from thenar.model.template import Template
from thenar.pictures.comparison_stages import plot_comparison_stages
from thenar.pictures.figures import Picture


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonStages:
    """A table with named columns for each stage, which is empty if that did not run. A notebook shows their picture.

    The columns `a` and `b` are indices of minutiae in the first print and the second, and evidence is in nats.
    """

    shortlist: np.ndarray  # the pairs whose cylinders are most alike
    relaxed: np.ndarray  # those of them that agree best with the rest
    proposals: np.ndarray  # the pairs that vote on where one print lies, mostly by their learned codes
    placings: np.ndarray  # each way in which it may lie; the `chosen` one gave the score
    placed: np.ndarray  # the pairs of each placing
    tiles: np.ndarray  # what the ridges say in each square of 32 px, for each placing that was checked
    pairs: np.ndarray  # those behind the score
    comparison: Comparison

    def picture(self) -> Picture:
        """It shows in a notebook, and has `save`."""
        return Picture(plot_comparison_stages(vars(self), self.comparison))

    def save(self, path: PathLike) -> None:
        """Save the picture, as .png, .jpg, .svg or .pdf."""
        self.picture().save(path)

    def _repr_png_(self) -> bytes:
        return self.picture()._repr_png_()

    def __repr__(self) -> str:
        return f"<ComparisonStages: {len(self.placings)} placings, score {self.comparison.score:.1f}>"


def comparison_stages(
    a: Template, b: Template, *, parameters: Parameters | None = None, calibration: Calibration | None = None
) -> ComparisonStages:
    """Compare two templates, and keep what each stage made.

    Examples
    --------
    >>> a = thenar.Template.load("left-1.thenar")
    >>> b = thenar.Template.load("left-2.thenar")
    >>> made = thenar.comparison_stages(a, b)
    >>> len(made.pairs) == len(made.comparison.pairs)
    True
    >>> made.save("comparison.png")
    """
    comparison = compare(a, b, parameters=parameters, calibration=calibration)
    tables = comparison_tables(core_matcher(parameters or DEFAULTS, calibration), a, b)
    del tables["gate"]
    tables["tiles"] = drop_fields(tables["tiles"], "inputs", usemask=False)
    return ComparisonStages(**tables, comparison=comparison)

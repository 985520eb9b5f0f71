"""Comparing templates, by way of the core."""

import functools
from collections.abc import Iterable
from typing import Literal

import numpy as np

from thenar import _core
from thenar.base.errors import ThenarError
from thenar.base.parallel import threads
from thenar.matching.decisions import REVIEW, TOO_LITTLE, TOO_POOR, Decision, check_threshold, decide, is_poor
from thenar.matching.placement import Placement
from thenar.model.calibration import Calibration
from thenar.model.parameters import DEFAULTS, MATCHING, Parameters
from thenar.model.positions import posed_position, positions_differ
from thenar.model.template import Template

THRESHOLD = _core.DEFAULT_THRESHOLD
Gate = Literal["open", "rotation", "full"]
GATES: tuple[Gate, ...] = ("open", "rotation", "full")


class Comparison:
    """The outcome of `compare`. It is true when the prints match."""

    __slots__ = ("_matcher", "_raw", "templates", "threshold")

    def __init__(
        self, raw: _core.Comparison, threshold: float, matcher: _core.Matcher, a: Template, b: Template
    ) -> None:
        self._raw, self.threshold, self._matcher, self.templates = raw, threshold, matcher, (a, b)

    @property
    def score(self) -> float:
        """-10 log10 of the chance that a different palm scores as high."""
        return self._raw.score

    @property
    def match(self) -> bool:
        return self._raw.score >= self.threshold

    @property
    def decision(self) -> Decision:
        """It is "match" at the threshold, and "review" from 30. Below that "no match" or "inconclusive"."""
        doubtful = not self.skipped and (any(map(is_poor, self.templates)) or not self.sufficient)
        return decide(self.score, self.threshold, REVIEW, doubtful)

    @property
    def similarity(self) -> float:
        """The raw value of the paper's equations."""
        return self._raw.similarity

    @property
    def scale(self) -> float:
        """How many times larger the second print was taken to be: 1, unless a try at another scale gave the score."""
        return self._raw.scale

    @property
    def mirrored(self) -> bool:
        """Whether a mark fitted best as its mirror image."""
        return bool(self._raw.mirrored)

    @property
    def ridges_checked(self) -> bool:
        """Whether the score weighs the ridges too. They are checked only where they could change the decision."""
        return bool(self._raw.ridges_checked)

    @property
    def points(self) -> np.ndarray:
        """Shaped (n, 4): for each pair, x and y in the first source's own pixels, and then in the second's."""
        a, b = self.templates
        first, second = self.pairs.T
        return np.hstack([a.source_minutiae[first, :2], b.source_minutiae[second, :2]])

    @property
    def placement(self) -> Placement | None:
        """Where the first print lies on the second. None where no minutiae paired."""
        a, b = self.templates
        paired = self.pairs[:, 1]
        return Placement.of(self._raw.matrix(a.core, b.core), b, paired) if len(paired) else None

    @property
    def pairs(self) -> np.ndarray:
        """Shaped (n, 2): indices of corresponding minutiae in the first and the second template."""
        return self._raw.pairs()

    @property
    def gate(self) -> Gate:
        return GATES[self._raw.gate]

    @property
    def skipped(self) -> bool:
        """Whether the palms are of opposite hands, and so were not compared."""
        return bool(self._raw.skipped)

    @property
    def positions(self) -> tuple[int, int]:
        """Each print's ANSI/NIST-ITL code, made more exact by a palm's pose. They never bear on the score."""
        a, b = self.templates
        return posed_position(a.position, a.pose), posed_position(b.position, b.pose)

    @property
    def positions_differ(self) -> bool:
        """Whether the positions name different skin. If the prints match, one of them is labelled wrongly."""
        return positions_differ(*self.positions)

    @property
    def sufficient(self) -> bool:
        """False when a print has too little detail to reach the threshold with any mate."""
        a, b = self.templates
        return self.match or self._matcher.sufficient(a.core, b.core, self.threshold)

    @property
    def calibrated(self) -> bool:
        """False when the calibration was not fitted for these parameters, extractors or marks: the score only ranks."""
        return all(self._matcher.calibrated_for(template.core) for template in self.templates)

    @property
    def verdict(self) -> str:
        """The outcome in words."""
        decision = self.decision
        if decision == "inconclusive":
            return TOO_POOR if self.sufficient else TOO_LITTLE
        return "no match: opposite hands" if self.skipped and decision == "no match" else decision

    def __bool__(self) -> bool:
        return self.match

    def __repr__(self) -> str:
        return f"<Comparison: score {self.score:.1f}, {self.verdict}>"


def compare(
    a: Template,
    b: Template,
    *,
    threshold: float = THRESHOLD,
    parameters: Parameters | None = None,
    calibration: Calibration | None = None,
    workers: int = 1,
) -> Comparison:
    """Compare two templates. Their order does not change the score.

    Parameters
    ----------
    threshold
        The least score that matches. 60 stands for one false match in a million.
    workers
        Threads that a large comparison may split over; -1 is one a core.

    Returns
    -------
    Comparison
        The score and the decision. It is true if the prints match.

    Examples
    --------
    >>> a = thenar.Template.load("left-1.thenar")
    >>> b = thenar.Template.load("left-2.thenar")
    >>> result = thenar.compare(a, b)
    >>> result.match, result.gate
    (True, 'full')
    """
    check_threshold(threshold)
    matcher = core_matcher(parameters or DEFAULTS, calibration)
    return Comparison(matcher.compare(core_of(a), core_of(b), threads(workers)), threshold, matcher, a, b)


def score_matrix(
    probes: Iterable[Template],
    references: Iterable[Template],
    *,
    parameters: Parameters | None = None,
    calibration: Calibration | None = None,
    workers: int = -1,
) -> np.ndarray:
    """The score of every probe (rows) against every reference (columns), as float32.

    Parameters
    ----------
    workers
        Threads to use; -1 is one a core.

    Examples
    --------
    >>> a = thenar.Template.load("left-1.thenar")
    >>> b = thenar.Template.load("left-2.thenar")
    >>> scores = thenar.score_matrix([a], [a, b])
    >>> scores.shape
    (1, 2)
    >>> float(scores[0, 1]) == thenar.compare(a, b).score
    True
    """
    matcher = core_matcher(parameters or DEFAULTS, calibration)
    return matcher.score_matrix(list(map(core_of, probes)), list(map(core_of, references)), threads(workers))


@functools.lru_cache(maxsize=16)
def core_matcher(parameters: Parameters = DEFAULTS, calibration: Calibration | None = None) -> _core.Matcher:
    return _core.Matcher(
        parameters.select(MATCHING), calibration.text if calibration else None, parameters.extraction_changes()
    )


def core_of(template: Template) -> _core.Template:
    if not isinstance(template, Template):
        raise ThenarError(f"expected a Template, not a {type(template).__name__}; make one with thenar.extract")
    return template.core

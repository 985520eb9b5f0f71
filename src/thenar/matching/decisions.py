"""From a score to one of the four decisions."""

import math
from typing import Literal, get_args

from thenar import _core
from thenar.base.errors import ThenarError
from thenar.base.messages import setting
from thenar.model.template import Template

Decision = Literal["no match", "inconclusive", "review", "match"]
DECISIONS: tuple[Decision, ...] = get_args(Decision)  # in the core's order
LEADS: tuple[Decision, ...] = ("match", "review")  # the decisions that an examiner should look at
REVIEW = _core.REVIEW_THRESHOLD

TOO_LITTLE = "inconclusive: too little detail ever to reach the threshold"
TOO_POOR = "inconclusive: a print is too poor to rule a match out"
NOTHING_SEARCHED = "inconclusive: nothing was searched, as there is no print or none passes the filter"


def check_threshold(threshold: float | None) -> None:
    """Every stranger scores 0 or more, and no mate scores infinity."""
    if threshold is not None and not 0 < threshold < math.inf:
        raise ThenarError(setting("threshold") + f" is {threshold}; give a score above 0, such as 70")


def verification_threshold(prints: int) -> float:
    """Each of a person's prints is a chance for a stranger."""
    return _core.DEFAULT_THRESHOLD + 10 * math.log10(prints)


def decide(score: float, threshold: float, review: float, doubtful: bool) -> Decision:
    """`doubtful` is whether a mate could well have scored as low."""
    return DECISIONS[_core.decide(score, threshold, review, doubtful)]


def is_poor(template: Template) -> bool:
    return template.verdict == "recapture"

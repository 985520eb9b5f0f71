"""From a score to one of the four decisions."""

import math
from typing import Literal

from thenar import _core
from thenar.base.errors import ThenarError
from thenar.base.messages import setting
from thenar.model.template import Template

Decision = Literal["match", "review", "no match", "inconclusive"]
REVIEW = 30.0  # a stranger gets there in one comparison in 1,000
ONE_IN_TEN = 10  # as a score
CALIBRATION_MARGIN = 5  # as in the threshold of a search

TOO_LITTLE = "inconclusive: too little detail ever to reach the threshold"
TOO_POOR = "inconclusive: a print is too poor to rule a match out"
NOTHING_SEARCHED = "inconclusive: nothing was searched, as there is no print or none passes the filter"


def check_threshold(threshold: float | None) -> None:
    """Every stranger scores 0 or more, and no mate scores infinity."""
    if threshold is not None and not 0 < threshold < math.inf:
        raise ThenarError(setting("threshold") + f" is {threshold}; give a score above 0, such as 70")


def decide(score: float, threshold: float, review: float, doubtful: bool) -> Decision:
    """`doubtful` is whether a mate could well have scored as low."""
    if score >= threshold:
        return "match"
    if score >= review:
        return "review"
    return "inconclusive" if doubtful else "no match"


def search_review(prints: int) -> float:
    """The least score that is worth an examiner's time: a stranger reaches it in under one search in ten."""
    least = ONE_IN_TEN + CALIBRATION_MARGIN + 10 * math.log10(max(prints, 1))
    return min(max(least, REVIEW), _core.search_threshold(prints))


def is_poor(template: Template) -> bool:
    return template.verdict == "recapture"

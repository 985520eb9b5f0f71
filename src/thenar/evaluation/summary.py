"""The figures of an evaluation."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from thenar._core import VERSION
from thenar.base.errors import ThenarError
from thenar.base.printable import counted
from thenar.evaluation import rates
from thenar.evaluation.cache import Extracted
from thenar.evaluation.scoring import Scorer, Scores
from thenar.evaluation.trials import Trials
from thenar.matching.comparison import core_matcher


def summarise_folder(scores: Scores, trials: Trials, scorer: Scorer, threshold: float) -> dict[str, Any]:
    ranks, probes = scores.ranks()
    return {
        **summarise_trials(trials, scores.extracted, scorer, threshold, scores.seconds),
        "rank1": float((ranks == 1).mean()),
        "rank1_interval": rates.share_interval(ranks == 1, probes),
        "identities": int(scores.owners.max() + 1),
    }


def summarise_trials(
    trials: Trials, extracted: Sequence[Extracted], scorer: Scorer, threshold: float, seconds: float
) -> dict[str, Any]:
    genuine, impostor, same_side = trials.genuine, trials.impostor, trials.same_side
    if not len(impostor):
        failures = [result.error for result in extracted if result.error]
        raise ThenarError(
            f"{counted(len(failures), 'input')} failed, which leaves no strangers to compare; the first: " + failures[0]
        )
    comparisons = len(impostor) + int((genuine != rates.FAILED).sum())
    return {
        **rates.summarise(genuine, trials.owners, impostor),
        "same_side": rates.summarise(genuine, trials.owners, same_side) if len(same_side) else None,
        "threshold": threshold,
        "false_matches": int((impostor >= threshold).sum()),
        "false_non_matches": int((genuine < max(threshold, 0)).sum()),
        **describe_run(extracted, scorer, seconds / comparisons),
    }


def describe_run(extracted: Sequence[Extracted], scorer: Scorer, seconds_per_match: float) -> dict[str, Any]:
    """What every evaluation says of its inputs and its matcher."""
    failures = [result.error for result in extracted if result.error]
    templates = [result.template for result in extracted if result.template]
    poses = [template.pose for template in templates]
    seconds = [result.seconds for result in extracted if result.seconds is not None]
    matcher = core_matcher(scorer.parameters, scorer.calibration)
    return {
        "prints": len(extracted),
        "failed": len(failures),
        "failures": failures,
        "registration_failures": sum(not pose or pose.trust != "full" for pose in poses),
        "extracted": len(seconds),
        "seconds_per_extraction": float(np.mean(seconds)) if seconds else None,
        "seconds_per_match": seconds_per_match,
        "parameters": repr(scorer.parameters),
        "calibrated": all(matcher.calibrated_for(template.core) for template in templates),
        "version": VERSION,
    }


def percent(rate: float | None, interval: list[float] | None = None) -> str:
    if rate is None:
        return "too few pairs"
    return f"{rate:.2%}" + (f" (95%: {interval[0]:.2%} to {interval[1]:.2%})" if interval else "")

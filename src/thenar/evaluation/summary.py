"""The figures of an evaluation, as values and as text."""

from pathlib import Path
from typing import Any

import numpy as np

from thenar._core import VERSION
from thenar.base.errors import ThenarError, naming
from thenar.base.files import write_private
from thenar.base.printable import counted
from thenar.evaluation import rates
from thenar.evaluation.scoring import Scores
from thenar.matching.comparison import core_matcher


def summarise(scores: Scores, threshold: float) -> dict[str, Any]:
    genuine, impostor = scores.matrix[scores.genuine], scores.matrix[scores.impostor]
    failures = [result.error for result in scores.extracted if result.error]
    if not len(impostor):
        raise ThenarError(
            f"{counted(len(failures), 'input')} failed, which leaves no strangers to compare; the first: {failures[0]}"
        )
    owners = scores.owners[np.nonzero(scores.genuine)[0]]
    same_side = scores.matrix[scores.same_side]
    ranks, probes = scores.ranks()
    templates = [result.template for result in scores.extracted if result.template]
    poses = [template.pose for template in templates]
    matcher = core_matcher(scores.parameters, scores.calibration)
    seconds = [result.seconds for result in scores.extracted if result.seconds is not None]
    return {
        **rates.summarise(genuine, owners, impostor),
        "same_side": rates.summarise(genuine, owners, same_side) if len(same_side) else None,
        "rank1": float((ranks == 1).mean()),
        "rank1_interval": rates.share_interval(ranks == 1, probes),
        "threshold": threshold,
        "false_matches": int((impostor >= threshold).sum()),
        "false_non_matches": int((genuine < max(threshold, 0)).sum()),
        "prints": len(scores.samples),
        "identities": int(scores.owners.max() + 1),
        "failed": len(failures),
        "failures": failures,
        "registration_failures": sum(not pose or pose.trust != "full" for pose in poses),
        "extracted": len(seconds),
        "seconds_per_extraction": float(np.mean(seconds)) if seconds else None,
        "seconds_per_match": scores.seconds / (len(poses) * (len(poses) - 1) / 2),
        "parameters": repr(scores.parameters),
        "calibrated": all(matcher.calibrated_for(template.core) for template in templates),
        "version": VERSION,
    }


def percent(rate: float | None, interval: list[float] | None = None) -> str:
    if rate is None:
        return "too few pairs"
    return f"{rate:.2%}" + (f" (95%: {interval[0]:.2%} to {interval[1]:.2%})" if interval else "")


def table(summary: dict[str, Any]) -> list[tuple[str, str]]:
    s = summary
    extraction = (
        f"{s['seconds_per_extraction']:.3f} s each, {counted(s['extracted'], 'print')}"
        if s["extracted"]
        else "none needed"
    )
    return [
        ("Prints", f"{s['prints']} of {s['identities']} identities; {s['failed']} failed to extract"),
        *_rate_rows(s, ""),
        *(_rate_rows(s["same_side"], "Same side: ") if s["same_side"] else []),
        ("Rank-1", percent(s["rank1"], s["rank1_interval"])),
        (
            f"At threshold {s['threshold']:g}",
            f"{counted(s['false_matches'], 'false match', 'false matches')}, "
            f"{counted(s['false_non_matches'], 'false non-match', 'false non-matches')}",
        ),
        ("Not fully registered", counted(s["registration_failures"], "print")),
        ("Extraction", extraction),
        ("Matching", f"{s['seconds_per_match'] * 1e6:.0f} µs a pair, elapsed"),
        ("Parameters", s["parameters"] + ("" if s["calibrated"] else "; scores are uncalibrated")),
    ]


def _rate_rows(s: dict[str, Any], prefix: str) -> list[tuple[str, str]]:
    rows = [
        ("Pairs", f"{s['genuine']:,} genuine, {s['impostor']:,} impostor"),
        ("EER", percent(s["eer"], s["eer_interval"])),
        *(
            (f"FNMR at FMR {fmr}", percent(rate, s["fnmr_at_fmr_intervals"].get(fmr)))
            for fmr, rate in s["fnmr_at_fmr"].items()
        ),
        ("FNMR at FMR 0", percent(s["fnmr_at_zero_fmr"], s["fnmr_at_zero_fmr_interval"])),
    ]
    return [(prefix + name, value) for name, value in rows]


def export_scores(scores: Scores, folder: Path) -> None:
    """genuine.txt and impostor.txt, one score to a line, as pyeer reads them."""
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for name, pairs in (("genuine", scores.genuine), ("impostor", scores.impostor)):
        write_private(folder / f"{name}.txt", "".join(f"{score:.9g}\n" for score in scores.matrix[pairs]).encode())

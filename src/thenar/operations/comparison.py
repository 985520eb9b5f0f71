"""Are these two prints of the same skin?"""

import operator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from thenar.base.files import refuse_overwrite, write_private
from thenar.base.parallel import in_parallel
from thenar.extraction.inputs import ReadOptions, with_image
from thenar.extraction.prints import Print
from thenar.matching import comparison as matching
from thenar.matching.decisions import check_threshold
from thenar.model.calibration import Calibration
from thenar.operations.inputs import Input, digest_of, notes_on, paths_of
from thenar.operations.results import Result
from thenar.pictures.figures import save
from thenar.pictures.prints import plot_comparison


@dataclass(frozen=True)
class Compared(Result):
    a: Print
    b: Print
    comparison: matching.Comparison

    @property
    def unmatched(self) -> bool:
        return not self.comparison.match

    def to_json(self) -> dict[str, Any]:
        comparison = self.comparison
        return {
            "score": comparison.score,
            "threshold": comparison.threshold,
            "match": comparison.match,
            "decision": comparison.decision,
            "similarity": comparison.similarity,
            "pairs": len(comparison.pairs),
            "gate": comparison.gate,
            "skipped": comparison.skipped,
            "sufficient": comparison.sufficient,
            **fit_json(comparison),
            "ppi_a": self.a.template.ppi,
            "ppi_source_a": self.a.template.ppi_source,
            "ppi_b": self.b.template.ppi,
            "ppi_source_b": self.b.template.ppi_source,
        }


def fit_json(comparison: matching.Comparison | None) -> dict[str, Any]:
    """How one print was laid on the other."""
    placement = None if comparison is None else comparison.placement
    return {
        "scale": None if comparison is None else comparison.scale,
        "mirrored": None if comparison is None else comparison.mirrored,
        "ridges_checked": None if comparison is None else comparison.ridges_checked,
        "calibrated": None if comparison is None else comparison.calibrated,
        "positions_differ": None if comparison is None else comparison.positions_differ,
        "rotation": placement and round(placement.rotation, 1),
        "centre": placement and [round(value, 1) for value in placement.centre],
        "box": placement and [round(value, 1) for value in placement.box],
        "regions": list(placement.regions) if placement else [],
        "points": [] if comparison is None else comparison.points.round(2).tolist(),
    }


def compare(
    a: Input,
    b: Input,
    options: ReadOptions,
    *,
    threshold: float = matching.THRESHOLD,
    calibration: Calibration | None = None,
    plot: Path | None = None,
    report: Path | None = None,
    workers: int = -1,
) -> Compared:
    """The options `mark`, `region`, `orientation` and `position` describe `a`."""
    check_threshold(threshold)
    refuse_overwrite(plot, paths_of(a, b))
    refuse_overwrite(report, paths_of(a, b))
    entries = a.choose(options), b.choose(options.for_references())
    jobs = partial(a.decode, options, entries[0]), partial(b.decode, options.for_references(), entries[1])
    first, second = in_parallel(operator.call, jobs, workers)
    comparison = matching.compare(
        first.template,
        second.template,
        threshold=threshold,
        parameters=options.parameters,
        calibration=calibration,
        workers=workers,
    )
    if plot:
        save(plot_comparison(with_image(first), with_image(second), comparison), plot)
    if report:
        from thenar.operations.reports import comparison_page, exhibit_of

        shown = exhibit_of(first, digest_of(entries[0])), exhibit_of(second, digest_of(entries[1]))
        write_private(report, comparison_page(*shown, comparison, options, calibration).encode())
    return Compared(first, second, comparison, notes=notes_on(first, second))

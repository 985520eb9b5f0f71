"""What goes on an evaluation's HTML page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from thenar.base.files import write_private
from thenar.evaluation.rates import LEAST_ERRORS, det_curve
from thenar.evaluation.samples import options_for, positioned
from thenar.evaluation.scoring import Scorer
from thenar.evaluation.searching import Searched
from thenar.evaluation.trials import Shown, Trials
from thenar.evaluation.wording import identification_rows, verification_rows
from thenar.extraction.inputs import ReadOptions, with_image
from thenar.extraction.prints import Print
from thenar.formats.owners import Sample
from thenar.matching.comparison import compare
from thenar.pictures import pages
from thenar.pictures.curves import PAIRS, SEARCHES, Cmc, Det, plot_curves
from thenar.pictures.prints import plot_comparison


def det_of(label: str, genuine: np.ndarray, impostor: np.ndarray) -> Det:
    fmr, fnmr = det_curve(genuine, impostor)
    # From the lowest impostor's score up: below it, the curve would find the mates that failed.
    start = np.count_nonzero(fmr == 1) - 1
    return Det(label, fmr[start:], fnmr[start:], len(genuine), len(impostor), LEAST_ERRORS / len(impostor))


@dataclass(frozen=True)
class Report:
    path: Path
    title: str
    summary: dict[str, Any]
    options: tuple[ReadOptions, ReadOptions]  # for the first and the second print of a pair
    scorer: Scorer
    samples: Mapping[Path, Sample]

    def write_verification(
        self, trials: Trials, cmc: Cmc | None = None, published: Sequence[Sequence[str]] = ()
    ) -> None:
        kinds = {"all impostors": trials.impostor, "same side": trials.same_side}
        dets = [det_of(label, trials.genuine, some) for label, some in kinds.items() if len(some)]
        curves = plot_curves(trials.genuine, trials.impostor, dets, cmc, self.summary["threshold"], PAIRS)
        self._write(
            pages.table(verification_rows(self.summary)),
            *([pages.heading("Beside the paper"), pages.table(published)] if published else []),
            pages.heading("Curves"),
            pages.picture(curves, f"DET{', CMC' if cmc else ''} and score histograms"),
            *self._pictures("Lowest genuine pairs", trials.lowest_genuine),
            *self._pictures("Highest impostor pairs", trials.highest_impostors),
        )

    def write_identification(self, searched: Searched) -> None:
        searches = searched.searches
        mates, strangers = searches.mate_scores, searches.stranger_scores
        dets = [det_of(self.summary["nonmated_from"], mates, strangers)]
        cmc = Cmc(searches.ranks[searches.mated], searches.identities, f"CMC, {searches.identities:,} identities")
        curves = plot_curves(searches.mates[searches.mated], strangers, dets, cmc, self.summary["threshold"], SEARCHES)
        self._write(
            pages.table(identification_rows(self.summary)),
            pages.heading("Curves"),
            pages.picture(curves, "FNIR against FPIR, CMC and score histograms"),
            *self._pictures("Lowest mates", searched.lowest_mates),
            *self._pictures("Highest strangers", searched.highest_strangers),
        )

    def _write(self, *parts: str) -> None:
        failures = self.summary["failures"]
        failed = [pages.heading("Failed inputs"), *map(pages.paragraph, failures)] if failures else []
        subtitle = f"{self.title}, with Thenar {self.summary['version']}"
        write_private(self.path, pages.page("Thenar evaluation", subtitle, [*parts, *failed]).encode())

    def _read(self, options: ReadOptions, path: Path) -> Print:
        sample = self.samples[path]
        print_ = with_image(options_for(sample, options).read(path, name=f"{path.parent.name}/{path.name}"))
        return replace(print_, template=positioned(sample, print_.template))

    def _pictures(self, heading: str, pairs: list[Shown]) -> Iterator[str]:
        yield pages.heading(heading)
        for paths in pairs:
            a, b = map(self._read, self.options, paths)
            result = compare(
                a.template,
                b.template,
                threshold=self.summary["threshold"],
                parameters=self.scorer.parameters,
                calibration=self.scorer.calibration,
            )
            yield pages.picture(plot_comparison(a, b, result, width=11), f"{a.name} and {b.name}", "jpeg", 110)

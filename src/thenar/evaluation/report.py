"""What goes on an evaluation's HTML page."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from thenar.base.files import write_private
from thenar.evaluation.rates import FAILED, det_curve
from thenar.evaluation.scoring import Scores
from thenar.evaluation.summary import table
from thenar.extraction.inputs import Reader, with_image
from thenar.matching.comparison import compare
from thenar.pictures import pages
from thenar.pictures.curves import Det, plot_curves
from thenar.pictures.prints import plot_comparison

WORST = 3


def write_report(
    path: Path,
    title: str,
    scores: Scores,
    summary: dict[str, Any],
    reader: Reader,
    published: Sequence[Sequence[str]] = (),
) -> None:
    threshold = summary["threshold"]
    parts = [pages.table(table(summary))]
    if published:
        parts += [pages.heading("Beside the paper"), pages.table(published)]
    parts += [pages.heading("Curves"), _curves(scores, summary["identities"], threshold)]
    parts += [pages.heading("Lowest genuine pairs"), *_worst(scores, scores.genuine, 1, reader, threshold)]
    parts += [pages.heading("Highest impostor pairs"), *_worst(scores, scores.impostor, -1, reader, threshold)]
    if summary["failures"]:
        parts += [pages.heading("Failed inputs"), *map(pages.paragraph, summary["failures"])]
    page = pages.page("Thenar evaluation", f"{title}, with Thenar {summary['version']}", parts)
    write_private(path, page.encode())


def _curves(scores: Scores, identities: int, threshold: float) -> str:
    genuine = scores.matrix[scores.genuine]
    impostor = scores.matrix[scores.impostor]
    kinds = {"all impostors": impostor, "same side": scores.matrix[scores.same_side]}
    dets = [Det(label, *det_curve(genuine, some)) for label, some in kinds.items() if len(some)]
    ranks, _ = scores.ranks()
    figure = plot_curves(genuine, impostor, dets, ranks, identities, threshold)
    return pages.picture(figure, "DET, CMC and score histograms")


def _worst(scores: Scores, pairs: np.ndarray, sign: int, reader: Reader, threshold: float) -> Iterator[str]:
    flat = np.flatnonzero(pairs & (scores.matrix != FAILED))
    for index in flat[np.argsort(sign * scores.matrix.flat[flat], kind="stable")[:WORST]]:
        paths = (scores.samples[i].path for i in divmod(index, len(pairs)))
        a, b = (with_image(reader.read(path, name=f"{path.parent.name}/{path.name}")) for path in paths)
        result = compare(
            a.template,
            b.template,
            threshold=threshold,
            parameters=scores.parameters,
            calibration=scores.calibration,
        )
        yield pages.picture(plot_comparison(a, b, result, width=11), f"{a.name} and {b.name}", "jpeg", 110)

"""How often is Thenar wrong on these prints?"""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import ThenarError, require
from thenar.base.files import refuse_overwrite
from thenar.evaluation import thupalmlab
from thenar.evaluation.report import write_report
from thenar.evaluation.samples import extract_samples
from thenar.evaluation.scoring import score_pairs
from thenar.evaluation.summary import export_scores, summarise
from thenar.extraction.inputs import Reader
from thenar.formats.labels import label_files
from thenar.matching.comparison import THRESHOLD
from thenar.model.calibration import Calibration
from thenar.model.parameters import PRESETS, Parameters
from thenar.operations.results import Result
from thenar.operations.workforce import LOCAL, Workforce


@dataclass(frozen=True)
class Evaluated(Result):
    """An input that fails is counted in the summary. Only an output that cannot be written is a failure."""

    summary: dict[str, Any]
    published: list[tuple[str, ...]]  # under the paper's protocol, its table with our rows added

    def to_json(self) -> dict[str, Any]:
        return self.summary | ({"error": self.failures[0].to_json()} if self.failures else {})


def evaluate(
    folder: Path,
    reader: Reader,
    *,
    labels: str = "prefix",
    protocol: str | None = None,
    threshold: float = THRESHOLD,
    calibration: Calibration | None = None,
    cache: Path | None = None,
    page: Path | None = None,
    score_folder: Path | None = None,
    workforce: Workforce = LOCAL,
) -> Evaluated:
    samples = label_files([folder], labels)
    refuse_overwrite(page, [Path(labels), *(sample.path for sample in samples)])
    if page:  # better to learn this before the run than after
        require("matplotlib", "plot")
        if not page.parent.is_dir():
            raise ThenarError(f"{page}: its folder does not exist; create it first")
    if protocol:
        samples = thupalmlab.select(samples, thupalmlab.TEST)

    extracted = extract_samples(samples, workforce.assign(reader), cache, workforce.slots, workforce.progress)
    score = functools.partial(
        score_pairs, samples, extracted, workers=workforce.workers, progress=workforce.progress, client=workforce.client
    )
    scores = score(reader.parameters, calibration)
    summary = summarise(scores, threshold)
    published = []
    if protocol:
        preset = min(PRESETS, key=lambda name: len(reader.parameters.changes(name)))
        other = "default" if preset == "paper" else "paper"
        summary["presets"] = {preset: dict(summary), other: summarise(score(Parameters(other)), threshold)}
        published = thupalmlab.beside_the_paper(summary["presets"])

    failures = []
    try:
        if score_folder:
            export_scores(scores, score_folder)
        if page:
            write_report(page, folder.resolve().name, scores, summary, reader, published)
    except ThenarError as error:  # the figures of a long run are still given
        failures.append(error)
    notes = [f"failed: {failure}" for failure in summary["failures"]]
    return Evaluated(summary, published, notes=notes, failures=failures)

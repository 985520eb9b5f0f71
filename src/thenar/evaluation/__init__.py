"""Error rates of Thenar on a labelled folder."""

from collections.abc import Sequence
from pathlib import Path

from thenar.evaluation.cache import Extracted, TemplateCache
from thenar.evaluation.scoring import Scores, check_pairs, score_pairs
from thenar.evaluation.summary import summarise
from thenar.inputs import Reader
from thenar.labels import Sample, label_files
from thenar.parallel import Progress, in_parallel, silent

__all__ = ["Sample", "Scores", "extract_samples", "label_files", "score_pairs", "summarise"]


def extract_samples(
    samples: Sequence[Sample],
    reader: Reader,
    cache: Path | None = None,
    workers: int = -1,
    progress: Progress = silent,
) -> list[Extracted]:
    check_pairs(samples)
    results = in_parallel(TemplateCache(cache, reader).extract, [sample.path for sample in samples], workers)
    return list(progress(results, "Extracting", len(samples)))

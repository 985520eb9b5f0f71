"""The templates of a labelled folder."""

from collections.abc import Sequence
from pathlib import Path

from thenar.base.parallel import Progress, in_parallel, silent
from thenar.evaluation.cache import Extracted, TemplateCache
from thenar.extraction.inputs import Reader
from thenar.formats.labels import Sample


def extract_samples(
    samples: Sequence[Sample],
    reader: Reader,
    cache: Path | None = None,
    workers: int = -1,
    progress: Progress = silent,
) -> list[Extracted]:
    results = in_parallel(TemplateCache(cache, reader).extract, [sample.path for sample in samples], workers)
    return list(progress(results, "Extracting", len(samples)))

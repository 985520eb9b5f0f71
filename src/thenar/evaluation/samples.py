"""The templates of a labelled folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from thenar.base.parallel import Progress, in_parallel, silent
from thenar.evaluation.cache import Extracted, TemplateCache
from thenar.extraction.inputs import ReadOptions
from thenar.formats.owners import Sample
from thenar.model.template import Template


def options_for(sample: Sample, options: ReadOptions) -> ReadOptions:
    return options if sample.ppi is None else replace(options, ppi=sample.ppi)


def positioned(sample: Sample, template: Template) -> Template:
    return template if sample.position is None else template.with_position(sample.position)


def extract_samples(
    samples: Sequence[Sample],
    options: ReadOptions,
    cache: Path | None = None,
    workers: int = -1,
    progress: Progress = silent,
) -> list[Extracted]:
    """Each at the resolution and with the position that its label gives."""
    by_ppi = {sample.ppi: sample for sample in samples}
    caches = {ppi: TemplateCache(cache, options_for(sample, options)) for ppi, sample in by_ppi.items()}

    def extract(sample: Sample) -> Extracted:
        result = caches[sample.ppi].extract(sample.path)
        return replace(result, template=positioned(sample, result.template)) if result.template else result

    return list(progress(in_parallel(extract, samples, workers), "Extracting", len(samples)))

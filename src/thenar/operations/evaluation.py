"""How often is Thenar wrong on these prints?"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from thenar import _core
from thenar.base.errors import ThenarError, require
from thenar.base.files import Protected
from thenar.base.printable import counted
from thenar.evaluation import identification, thupalmlab
from thenar.evaluation.cache import Extracted
from thenar.evaluation.listed import score_listed
from thenar.evaluation.pair_list import read_pairs
from thenar.evaluation.report import Report
from thenar.evaluation.samples import extract_samples
from thenar.evaluation.score_files import PAIR_FILES, SEARCH_FILES, write_scores
from thenar.evaluation.scoring import Scorer, check_pairs, score_pairs
from thenar.evaluation.searching import Prints, label_both, search_all
from thenar.evaluation.summary import describe_run, summarise_folder, summarise_trials
from thenar.evaluation.wording import Rows
from thenar.extraction.inputs import ReadOptions
from thenar.formats.folders import passed_over
from thenar.formats.labels import label_files
from thenar.formats.owners import BY_NAME, Sample, label_people
from thenar.matching.comparison import THRESHOLD
from thenar.matching.decisions import check_threshold
from thenar.model.calibration import Calibration
from thenar.model.parameters import PRESETS, Parameters
from thenar.operations.executor import LOCAL, Executor
from thenar.operations.inputs import overruled
from thenar.operations.results import Result
from thenar.pictures.curves import Cmc


@dataclass(frozen=True)
class Evaluated(Result):
    """An input that fails is counted in the summary. Only an output that cannot be written is a failure."""

    summary: dict[str, Any]
    published: Rows  # under the paper's protocol, its table with our rows added

    def to_json(self) -> dict[str, Any]:
        error = {"error": self.failures[0].to_json()} if self.failures else {}
        return self.summary | {"passed_over": self.passed_over} | error


@dataclass(frozen=True)
class Evaluation:
    """What the three kinds of evaluation share."""

    options: ReadOptions
    labels: str = "prefix"
    threshold: float | None = None  # by default, that of `compare` or of `search`
    calibration: Calibration | None = None
    cache: Path | None = None
    page: Path | None = None
    score_folder: Path | None = None
    executor: Executor = LOCAL

    def __post_init__(self) -> None:
        check_threshold(self.threshold)

    def every_pair(self, folder: Path, protocol: str | None = None) -> Evaluated:
        samples = label_files([folder], self.labels)
        self._check_outputs([sample.path for sample in samples], PAIR_FILES)
        if protocol:
            samples = thupalmlab.select(samples, thupalmlab.TEST)
        check_pairs(samples)
        extracted = self._extract(samples, self.options)
        scores = score_pairs(samples, extracted, self._scorer)
        trials = scores.trials()
        summary = summarise_folder(scores, trials, self._scorer, self._threshold(THRESHOLD))
        published = self._add_presets(summary, samples, extracted) if protocol else []

        cmc = Cmc(scores.ranks()[0], summary["identities"], "CMC, first print enrolled")
        return self._finish(
            summary,
            [folder],
            samples,
            (PAIR_FILES, trials.genuine, trials.impostor),
            lambda report: report.write_verification(trials, cmc, published),
            references=self.options,
            published=published,
        )

    def listed_pairs(self, folder: Path, listing: Path) -> Evaluated:
        """Each pair's first print is its probe."""
        references = self.options.for_references()
        apart = references != self.options
        listed = read_pairs(listing, folder, self.labels, ordered=apart)
        # A file is read twice only if it is both a probe and a reference, and those are read differently.
        prints = [(path, apart and bool(column)) for pair in listed.pairs for column, path in enumerate(pair)]
        distinct = sorted(dict.fromkeys(prints), key=lambda one: one[1])
        paths = [path for path, _ in distinct]
        self._check_outputs([listing, *paths], PAIR_FILES)
        rows = [] if self.labels in BY_NAME else label_people([folder], self.labels)
        labelled = {row.path.resolve(): row for row in rows}
        samples = [replace(labelled[path], path=path) if path in labelled else Sample(path, "") for path in paths]
        roles = [role for _, role in distinct]
        extracted = []
        for is_reference, options in ((False, self.options), (True, references)):
            extracted += self._extract(
                [one for one, role in zip(samples, roles, strict=True) if role == is_reference], options
            )

        places = {one: place for place, one in enumerate(distinct)}
        pairs = np.array([places[one] for one in prints]).reshape(-1, 2)
        start = time.perf_counter()
        trials = score_listed(samples, extracted, pairs, np.array(list(listed.pairs.values())), self._scorer)
        seconds = time.perf_counter() - start
        summary = summarise_trials(trials, extracted, self._scorer, self._threshold(THRESHOLD), seconds)
        summary["repeated_pairs"] = listed.repeats
        repeats = f"{counted(listed.repeats, 'row')} of {listing} repeated a pair, which counts once"
        return self._finish(
            summary,
            [listing, folder],
            samples,
            (PAIR_FILES, trials.genuine, trials.impostor),
            lambda report: report.write_verification(trials),
            references=references,
            notes=[repeats] if listed.repeats else [],
        )

    def searches(self, probe_folder: Path, gallery_folder: Path) -> Evaluated:
        sought, held = label_both(probe_folder, gallery_folder, self.labels)
        self._check_outputs([sample.path for sample in (*sought, *held)], SEARCH_FILES)
        references = self.options.for_references()
        probes = Prints(sought, self._extract(sought, self.options))
        same = sought == held and references == self.options
        gallery = probes if same else Prints(held, self._extract(held, references))
        searched = search_all(probes, gallery, self._scorer)

        searches, enrolled = searched.searches, len(gallery.templates())
        extracted = probes.extracted if same else [*probes.extracted, *gallery.extracted]
        summary = {
            **identification.summarise(searches, self._threshold(_core.search_threshold(enrolled))),
            "gallery_prints": enrolled,
            "failed_probes": len(sought) - len(probes.templates()),
            "failed_gallery_prints": len(held) - enrolled,
            "own_files": searched.own_files,
            **describe_run(extracted, self._scorer, searched.seconds / searched.comparisons),
        }
        return self._finish(
            summary,
            [probe_folder, gallery_folder],
            [*sought, *held],
            (SEARCH_FILES, searches.mate_scores, searches.stranger_scores),
            lambda report: report.write_identification(searched),
            references=references,
        )

    @property
    def _scorer(self) -> Scorer:
        return Scorer(
            self.options.parameters,
            self.calibration,
            self.executor.workers,
            self.executor.progress,
            self.executor.client,
        )

    def _threshold(self, default: float) -> float:
        return default if self.threshold is None else self.threshold

    def _extract(self, samples: Sequence[Sample], options: ReadOptions) -> list[Extracted]:
        return extract_samples(
            samples, self.executor.assign(options), self.cache, self.executor.slots, self.executor.progress
        )

    def _add_presets(self, summary: dict[str, Any], samples: list[Sample], extracted: list[Extracted]) -> Rows:
        """Scores the other preset too, and gives the paper's table with both."""
        preset = min(PRESETS, key=lambda name: len(self.options.parameters.changes(name)))
        other = "default" if preset == "paper" else "paper"
        scorer = replace(self._scorer, parameters=Parameters(other), calibration=None)
        scores = score_pairs(samples, extracted, scorer)
        others = summarise_folder(scores, scores.trials(), scorer, summary["threshold"])
        summary["presets"] = {preset: dict(summary), other: others}
        return thupalmlab.beside_the_paper(summary["presets"])

    def _check_outputs(self, inputs: Iterable[Path], score_files: tuple[str, str]) -> None:
        """Raises now for whatever would fail only after the long run."""
        protected = Protected([Path(self.labels), *inputs])
        if self.score_folder:
            for name in score_files:
                protected.check(self.score_folder / name)
        if self.page:
            protected.check(self.page)
            require("matplotlib", "plot")
            if not self.page.parent.is_dir():
                raise ThenarError(f"{self.page}: its folder does not exist; create it first")

    def _finish(
        self,
        summary: dict[str, Any],
        inputs: list[Path],
        samples: list[Sample],
        scores: tuple[tuple[str, str], np.ndarray, np.ndarray],
        write_report: Callable[[Report], None],
        references: ReadOptions,
        notes: Sequence[str] = (),
        published: Sequence[tuple[str, ...]] = (),
    ) -> Evaluated:
        by_path = {sample.path: sample for sample in samples}
        unused = passed_over(inputs, [Path(self.labels), *inputs, *by_path])
        failures = []
        try:
            if self.score_folder:
                write_scores(self.score_folder, *scores)
            if self.page:
                title = " in ".join(path.resolve().name for path in inputs)
                write_report(Report(self.page, title, summary, (self.options, references), self._scorer, by_path))
        except ThenarError as error:  # the figures of a long run are still given
            failures.append(error)
        failed = ["failed: " + failure for failure in summary["failures"]]
        notes = [*notes, *overruled(list(by_path.values()), self.options.ppi), *failed]
        return Evaluated(summary, list(published), notes=notes, failures=failures, passed_over=unused)

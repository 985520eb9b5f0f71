"""Whose is this print?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thenar.base.errors import LimitError, NotFoundError, ThenarError
from thenar.base.files import refuse_overwrite, write_private
from thenar.base.messages import setting
from thenar.base.parallel import attempt, in_parallel
from thenar.base.printable import counted
from thenar.extraction.entries import part_latents
from thenar.extraction.inputs import Entry, ReadOptions
from thenar.formats.folders import passed_over
from thenar.formats.images import check_sizes_together
from thenar.gallery.candidates import Candidate, Search
from thenar.gallery.facts import Filter
from thenar.gallery.gallery import Gallery
from thenar.gallery.people import MOST_PROBES
from thenar.gallery.refreshing import outdated_line
from thenar.matching.decisions import LEADS, NOTHING_SEARCHED, TOO_LITTLE, TOO_POOR, check_threshold
from thenar.model.template import Template
from thenar.operations import reports
from thenar.operations.comparison import fit_json
from thenar.operations.executor import LOCAL, Executor
from thenar.operations.inputs import Input, digest_of, notes_on, open_folders, paths_of
from thenar.operations.results import Result, damage_failures
from thenar.pictures import report

if TYPE_CHECKING:
    from thenar.pictures.exhibits import Exhibit

MOST_REPORTED = 200  # candidates on one page


@dataclass(frozen=True)
class Terms:
    """`Gallery.search` describes the fields."""

    top: int = 10
    threshold: float | None = None
    where: dict[str, list[str]] = field(default_factory=dict)
    unsolved: bool = False
    exhaustive: bool = False
    one_person: bool = False


USUAL = Terms()


@dataclass(frozen=True)
class Probe:
    name: str
    template: Template
    notes: list[str]
    exhibit: "Exhibit | None"  # only for a report, since a batch could not hold many images


@dataclass(frozen=True)
class Answer:
    """For one probe, or for those of one person."""

    probes: list[Probe]
    found: Search

    @property
    def name(self) -> str:
        return ", ".join(probe.name for probe in self.probes)

    @property
    def match(self) -> bool:
        return self.found.decision == "match"

    @property
    def verdict(self) -> str:
        found = self.found
        if found.decision in LEADS:
            return f"{found.decision}: {found.candidates[0].identity}"
        if not found.candidates:
            return "inconclusive: no sound print was found to compare" if found.prints else NOTHING_SEARCHED
        if found.decision == "inconclusive":
            return TOO_POOR if found.sufficient else TOO_LITTLE
        return "no match among the sound prints" if found.damage else "no match"

    def pairs(self) -> list[tuple[Probe, Candidate]]:
        """Each candidate, with the probe that fits it best."""
        best = self.found.probes or [0] * len(self.found.candidates)
        return [(self.probes[k], candidate) for k, candidate in zip(best, self.found.candidates, strict=True)]

    def to_json(self) -> dict[str, Any]:
        fused = bool(self.found.probes)
        return {
            "probe": self.name,
            "match": self.match,
            "decision": self.found.decision,
            "verdict": self.verdict,
            "sufficient": self.found.sufficient,
            "candidates": [
                candidate_json(one) | ({"probe": probe.name} if fused else {}) for probe, one in self.pairs()
            ],
        }


@dataclass(frozen=True)
class Searched(Result):
    answers: list[Answer]
    prints: int  # how many were searched
    threshold: float
    damage: list[str]  # a line for each damaged print
    unread: list[ThenarError]  # the probes that failed
    outdated: int  # templates in the gallery that are by an earlier extractor
    batch: bool  # false for one probe or one person, whose JSON is flat
    page: str = ""  # the report

    @property
    def unmatched(self) -> bool:
        return not any(answer.match for answer in self.answers)

    def to_json(self) -> dict[str, Any]:
        searches = [answer.to_json() for answer in self.answers]
        failures = {"failures": [error.message for error in self.unread]} if self.batch or self.unread else {}
        body = {"searches": searches} if self.batch else searches[0]
        counts = {"searched": self.prints, "outdated": self.outdated}
        missed = {"damage": self.damage, "passed_over": self.passed_over}
        return {"threshold": self.threshold, **counts, **body, **failures, **missed}


def candidate_json(candidate: Candidate) -> dict[str, Any]:
    return {one.name: getattr(candidate, one.name) for one in fields(candidate)} | fit_json(candidate.comparison)


def search(
    gallery: Gallery,
    probes: Sequence[Input],
    options: ReadOptions,
    terms: Terms = USUAL,
    *,
    report: Path | bool | None = None,
    executor: Executor = LOCAL,
) -> Searched:
    """A lone probe's failure is raised. Several probes, or a folder, carry on past one.

    `report` is where to save the page, or True only to have it in the result.
    """
    several = len(probes) != 1 or (isinstance(probes[0].source, Path) and probes[0].source.is_dir())
    wanted = Filter.of(terms.where, terms.unsolved)
    check_threshold(terms.threshold)
    if paths_of(*probes):
        gallery.require()  # a missing gallery is reported before any file is read
    inputs, unread = open_folders(probes)
    if isinstance(report, Path):
        refuse_overwrite(report, [gallery.path, *paths_of(*inputs)])
    if report and terms.top * (1 if terms.one_person else len(inputs)) > MOST_REPORTED:
        raise LimitError(
            f"a report shows at most {MOST_REPORTED} candidates; give fewer probes, or a lower " + setting("top")
        )
    if terms.one_person and len(inputs) > MOST_PROBES:
        raise LimitError(f"one person may have {MOST_PROBES} probes, and there are {len(inputs)}; give the best")
    if len(inputs) > 1 and (terms.one_person or not paths_of(*inputs)):  # files are a batch, but bytes one request
        check_sizes_together(size for one in inputs for size in executor.decode(one.image_sizes, options))
    read, notes = _read_probes(inputs, executor.assign(options), terms.one_person, bool(report), executor, unread)
    if unread and not read and (terms.one_person or not several):
        raise unread[0]

    searches = gallery.searches(
        [probe.template for probe in read],
        terms.top,
        terms.threshold,
        wanted,
        exhaustive=terms.exhaustive,
        one_person=terms.one_person,
        workers=executor.workers,
    )
    groups = [read] if terms.one_person else [[probe] for probe in read]
    answers = [Answer(*pair) for pair in zip(groups, searches, strict=True)]

    prints = answers[-1].found.prints if answers else 0
    damage = list(dict.fromkeys(line for answer in answers for line in answer.found.damage))
    page = executor.decode(_page, gallery, answers, options, terms, damage, inputs) if report and answers else ""
    if isinstance(report, Path) and page:
        write_private(report, page.encode())
    outdated = answers[-1].found.outdated if answers else 0
    if outdated:
        notes.append(f"{gallery.path}: " + outdated_line(outdated))
    if answers and terms.where and not prints:
        notes.append(f"{gallery.path}: no print passes the filter, so none was searched")
    return Searched(
        answers,
        prints,
        answers[-1].found.threshold if answers else terms.threshold or gallery.threshold,
        damage,
        unread,
        outdated,
        several and not terms.one_person,
        page,
        notes=notes,
        failures=[*unread, *damage_failures(gallery.path, damage)],
        passed_over=passed_over(paths_of(*probes), [gallery.path, *paths_of(*inputs)]),
    )


def _read_probes(
    inputs: list[Input], options: ReadOptions, every: bool, shown: bool, executor: Executor, failures: list[ThenarError]
) -> tuple[list[Probe], list[str]]:
    """With `every`, a file gives all its prints. Whatever cannot be read is added to `failures`."""

    def read(one: Input) -> tuple[list[Probe | ThenarError], list[str]]:
        return executor.decode(_probes_in, one, options, every, shown)

    results, notes = [], []
    for some, left_out in executor.progress(in_parallel(read, inputs, executor.slots), "Reading", len(inputs)):
        results += some
        notes += left_out
    failures += [result for result in results if isinstance(result, ThenarError)]
    probes = [result for result in results if isinstance(result, Probe)]
    return probes, [*(note for probe in probes for note in probe.notes), *sorted(notes)]


def _probes_in(
    one: Input, options: ReadOptions, every: bool, shown: bool
) -> tuple[list[Probe | ThenarError], list[str]]:
    """Also gives a note on each print that was left out."""

    def decode(entry: Entry) -> Probe:
        print_ = one.decode(options, entry)
        exhibit = reports.exhibit_of(print_, digest_of(entry)) if shown else None
        return Probe(entry.name if every else str(one), print_.template, notes_on(print_), exhibit)

    try:
        entries, latents = part_latents(one.entries(options) if every else [one.choose(options)], latents=False)
    except ThenarError as error:
        return [error.detached()], []
    notes = [f"{entry.name}: it is a latent, which may be another's, so it was left out" for entry in latents]
    cut_up = {entry.within for entry in entries}  # a slap would tie its fingers into one piece of evidence
    return [attempt(decode, entry) for entry in entries if (entry.number or 1) not in cut_up], notes


def _page(
    gallery: Gallery, answers: list[Answer], options: ReadOptions, terms: Terms, damage: list[str], inputs: list[Input]
) -> str:
    parts = []
    exhibits = []
    for answer in answers:
        found = answer.found
        exhibits += (own := [probe.exhibit for probe in answer.probes if probe.exhibit])
        leads = []
        for rank, (probe, candidate) in enumerate(answer.pairs(), 1):
            assert probe.exhibit
            with suppress(NotFoundError):  # it has been removed since
                leads.append(reports.lead_of(gallery, rank, probe.exhibit, candidate))
        searched = counted(found.prints, "unsolved mark" if terms.unsolved else "print")
        words = f"The result is “{answer.verdict}”."
        words += f" The search covered {searched}, and a match needed a score of {found.threshold:.0f}."
        if damage:
            words += f" It passed over {counted(len(damage), 'damaged print')}."
        if found.outdated:
            words += f" The gallery holds {counted(found.outdated, 'old template')}, by an earlier extractor."
        parts.append(report.ranking(f"Candidates for {', '.join(one.name for one in own)}", words, leads))
        parts += [report.lead_page(lead, found.prints) for lead in leads]
    chosen = "; ".join(f"{key}={' or '.join(values)}" for key, values in terms.where.items())
    ways = {"exhaustive": terms.exhaustive, "one person": terms.one_person}
    settings = [
        *reports.settings_of(options, gallery.calibration),
        ("Gallery", gallery.path.name),
        ("Filter", chosen or "none"),
        ("Search", ", ".join([f"top {terms.top}", *(way for way, asked in ways.items() if asked)])),
        *(("Minutiae edited", str(one.edits)) for one in inputs if one.edits),
        *((f"{exhibit.name}, SHA-256", exhibit.digest) for exhibit in exhibits),
    ]
    subject = exhibits[0].name if len(exhibits) == 1 else counted(len(exhibits), "probe")
    return reports.page("Search", subject, parts, settings)

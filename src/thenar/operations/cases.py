"""From a filed mark to a verified conclusion."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from thenar.base.errors import DamageWarning, NotFoundError, ThenarError
from thenar.base.files import refuse_overwrite, write_private
from thenar.base.messages import api, setting
from thenar.extraction.inputs import ReadOptions
from thenar.gallery.cases import Case
from thenar.gallery.gallery import Gallery
from thenar.gallery.hits import Hit
from thenar.gallery.records import Enrolment
from thenar.matching.comparison import Comparison, compare
from thenar.model.cases import CaseEntry, Conclusion, Markup
from thenar.operations import enrolment, reports
from thenar.operations.executor import LOCAL, Executor
from thenar.operations.inputs import Input
from thenar.operations.results import Page, Result, damage_failures, next_json
from thenar.operations.search import candidate_json
from thenar.pictures import case_report
from thenar.pictures.exhibits import is_among

SEEN_BLIND = ("mark", "print", "time", "by", "blind")  # of a hit or a conclusion


@dataclass(frozen=True)
class Shown(Result):
    case: Case
    blind: bool  # it gives no score, no conclusion and no candidate's name

    def to_json(self) -> dict[str, Any]:
        case = self.case
        marks = [
            {"mark": row.print, "name": row.name, "markup": list(map(_values_of, case.markups(row.print)))}
            for row in case.marks
        ]
        lists: dict[str, Sequence[CaseEntry]] = {
            "hits": case.hits,
            "conclusions": case.conclusions(),
            "to_verify": case.to_verify,
        }
        return {"case": case.name, "marks": marks} | {key: list(map(self.entry, held)) for key, held in lists.items()}

    def entry(self, entry: CaseEntry) -> dict[str, Any]:
        values = _values_of(entry)
        if self.blind:
            return {key: value for key, value in values.items() if key in SEEN_BLIND}
        row = None if entry.print is None else self.case.prints.get(entry.print)
        return values | {"identity": row and row.identity, "name": row and row.name}


@dataclass(frozen=True)
class Listed(Result):
    cases: list[Shown]
    next: str | None  # the name that the next page comes after

    def to_json(self) -> dict[str, Any]:
        return {"cases": [case.to_json() for case in self.cases]} | next_json(self.next)


@dataclass(frozen=True)
class Concluded(Result):
    case: Case  # as it then is
    conclusion: Conclusion

    @property
    def differing(self) -> list[Conclusion]:
        """The earlier conclusions on the same pair that say otherwise."""
        earlier = self.case.conclusions((self.conclusion.mark, self.conclusion.print))
        return [one for one in earlier if one.conclusion != self.conclusion.conclusion]

    def to_json(self) -> dict[str, Any]:
        entry = Shown(self.case, blind=False).entry
        return {"case": self.case.name, **entry(self.conclusion), "differing": list(map(entry, self.differing))}


@dataclass(frozen=True)
class Filed(Result):
    case: str
    mark: int
    hits: list[Hit]  # other unsolved marks

    def to_json(self) -> dict[str, Any]:
        return {"case": self.case, "mark": self.mark, "hits": list(map(candidate_json, self.hits))}


@dataclass(frozen=True)
class Reported(Result):
    case: str
    mark: int
    print: int | None
    page: str

    def to_json(self) -> dict[str, Any]:
        return {"case": self.case, "mark": self.mark, "print": self.print}


def list_cases(gallery: Gallery, *, blind: bool = False, page: Page | None = None) -> Listed:
    gallery, notices = gallery.collecting()
    if page:
        marks, next_ = gallery.page_of_prints(*page, unsolved=True)
        cases = [case for name in dict.fromkeys(mark.identity for mark in marks) for case in gallery.cases(name)]
    else:
        cases, next_ = gallery.cases(), None
    return Listed(
        [Shown(case, blind) for case in cases], next_, failures=damage_failures(gallery.path, notices[DamageWarning])
    )


def show(gallery: Gallery, name: str, *, blind: bool = False) -> Shown:
    gallery, notices = gallery.collecting()
    cases = gallery.cases(name)
    if not cases:
        raise NotFoundError(f"{gallery.path}: there is no case {name!r}; " + api("Gallery.cases") + " lists them")
    return Shown(cases[0], blind, failures=damage_failures(gallery.path, notices[DamageWarning]))


def file_mark(
    gallery: Gallery,
    name: str,
    mark: Input,
    options: ReadOptions,
    markup: Markup,
    *,
    executor: Executor = LOCAL,
) -> Filed:
    """With its image. Where `markup.mark` is not 0, this is a new template for that mark, whose image stays."""
    if markup.mark:
        _require_mark(gallery, show(gallery, name).case, markup.mark)
        template = executor.decode(mark.read_alone, options).template
        number = gallery.revise(markup.mark, template)
        hits = gallery.hits_of([Enrolment(name, template, facts=gallery.facts(number))], executor.workers)
    else:
        one = executor.decode(mark.chosen, options)
        filing = enrolment.Filing(keep_images=True, unsolved=True)
        done = enrolment.enroll(gallery, [(name, one)], options, filing=filing, executor=executor)
        if not done.numbers:
            raise done.failures[0]
        number, hits = done.numbers[0], done.hits
    gallery.record(replace(markup, mark=number, edits=str(mark.edits or "")))
    return Filed(show(gallery, name).case.name, number, hits)


def conclude(gallery: Gallery, name: str, conclusion: Conclusion) -> Concluded:
    """Adds it to the case, with the score and the templates' hashes. No earlier conclusion changes."""
    case = show(gallery, name).case
    _require_mark(gallery, case, conclusion.mark)
    if conclusion.print in (None, conclusion.mark):
        raise ThenarError("a conclusion is of a mark and another print; give that one's number")
    comparison = _compare(gallery, conclusion.mark, conclusion.print or 0)
    if not is_among(conclusion.rejected, comparison.points).all():
        raise ThenarError("a rejected pair is not one of the matcher's; compare the prints again")
    mark, print_ = (template.digest() for template in comparison.templates)
    whole = replace(conclusion, score=comparison.score, mark_template=mark, print_template=print_)

    def check(current: Case) -> None:
        if whole.blind and not current.can_verify((whole.mark, whole.print), whole.by):
            raise ThenarError("a blind verification is by a second examiner, of prints that another has concluded on")

    gallery.record(whole, check)
    return Concluded(show(gallery, name).case, whole)


def report(
    gallery: Gallery,
    name: str,
    *,
    mark: int | None = None,
    print_: int | None = None,
    blind: bool = False,
    output: Path | None = None,
) -> Reported:
    """Of the pair that was last concluded on, or else of the best hit, among those with the numbers that are given."""
    refuse_overwrite(output, [gallery.path])
    shown = show(gallery, name)
    case = shown.case
    mark, print_ = _chosen_pair(gallery, case, mark, print_, blind)
    examination = case_report.Examination(
        reports.stored_exhibit(gallery, mark),
        case.markups(mark),
        "" if print_ is None else gallery.stored(print_, with_image=False).identity,
        None if print_ is None else reports.stored_exhibit(gallery, print_),
        None if print_ is None else _compare(gallery, mark, print_),
        case.conclusions((mark, print_)),
    )
    parts = (case_report.blind_parts if blind else case_report.case_parts)(examination)
    settings = [
        *reports.settings_of(ReadOptions(parameters=gallery.parameters), gallery.calibration)[:-1],
        ("Gallery", f"{gallery.path.name}, with mark {mark} and print {print_ or '(erased)'}"),
    ]
    page = reports.page("Report", f"the case {case.name}", parts, settings, lead=False)
    if output:
        write_private(output, page.encode())
    return Reported(case.name, mark, print_, page, failures=shown.failures)


def _chosen_pair(
    gallery: Gallery, case: Case, mark: int | None, print_: int | None, blind: bool
) -> tuple[int, int | None]:
    if mark is None and len(case.marks) == 1:
        mark = case.marks[0].print
    if mark is not None:
        _require_mark(gallery, case, mark)
    if mark is not None and print_ is not None:
        return mark, print_
    for entry in [*reversed(case.conclusions()), *sorted(case.hits, key=lambda hit: -hit.score)]:
        if mark in (None, entry.mark) and print_ in (None, entry.print) and not (blind and entry.print is None):
            return entry.mark, entry.print
    raise NotFoundError(
        f"{gallery.path}: {case.name!r} has no such conclusion or hit; choose a pair with "
        + setting("mark")
        + " and "
        + setting("prints")
    )


def _require_mark(gallery: Gallery, case: Case, mark: int) -> None:
    numbers = [row.print for row in case.marks]
    if mark not in numbers:
        raise NotFoundError(f"{gallery.path}: {case.name!r} has no mark {mark}, but {', '.join(map(str, numbers))}")


def _compare(gallery: Gallery, mark: int, print_: int) -> Comparison:
    templates = gallery.template(mark), gallery.template(print_)
    return compare(*templates, parameters=gallery.parameters, calibration=gallery.calibration)


def _values_of(entry: CaseEntry) -> dict[str, Any]:
    return {key: value for key, value in dataclasses.asdict(entry).items() if key != "id"}

"""The routes. Each reads a form, and calls one operation on a thread of the queue."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from types import UnionType
from typing import Any, TypeVar

from pydantic import BaseModel
from starlette.responses import Response

from thenar.base.errors import NotFoundError
from thenar.gallery.candidates import Candidate
from thenar.gallery.gallery import Gallery
from thenar.gallery.users import Role
from thenar.matching.decisions import DECISIONS, LEADS, Decision
from thenar.model.cases import parse_pairs
from thenar.model.positions import NAMES
from thenar.operations import cases, comparison, enrolment, inspection, upkeep, verification, viewing, writing
from thenar.operations import search as searching
from thenar.operations.executor import Executor
from thenar.service import answers, forms
from thenar.service.access import Caller
from thenar.service.failures import Json, Wording

BYTES, HTML = "application/octet-stream", "text/html"

Job = TypeVar("Job", bound=Callable[..., Response])


@dataclass(frozen=True)
class Call:
    """What a route is given beside its form."""

    gallery: Gallery
    say: Wording
    executor: Executor
    caller: Caller
    path: dict[str, str]  # its parameters
    audited: dict[str, object]  # what the audit log will say of it
    sample: bytes

    @property
    def identity(self) -> str:
        return self.path["id"]

    @property
    def number(self) -> int:
        if not re.fullmatch("[0-9]{1,18}", self.path["number"]):
            raise NotFoundError('there is no such print; a candidate\'s number is its key "print"')
        number = self.audited["print"] = int(self.path["number"])
        return number

    def note(self, decision: Decision, prints: Iterable[int]) -> None:
        """Tells the audit log what came of a probe, and which prints it matched or may match."""
        self.audited.update(decision=decision, candidates=list(prints))


@dataclass(frozen=True)
class Route:
    job: Callable[[Any, Call], Response]
    method: str
    path: str
    form: type[forms.Form]
    gives: type[BaseModel] | UnionType | str  # the JSON, or another media type
    role: Role = "reader"
    searches: bool = False  # it must not wait behind other work
    only_decodes: bool = False  # so a worker does all of it
    decodes_kept_images: bool = False

    @property
    def changes(self) -> bool:
        return self.role != "reader"


ROUTES: list[Route] = []


def route(*facts: Any, **more: Any) -> Callable[[Job], Job]:
    def register(job: Job) -> Job:
        ROUTES.append(Route(job, *facts, **more))
        return job  # which a worker finds by its name

    return register


@route("POST", "/v1/extract", forms.OnePrint, BYTES, only_decodes=True)
def extract(form: forms.OnePrint, call: Call) -> Response:
    """Make a print's template, which any route takes in place of the image."""
    return Response(form.chosen(form.print).read(form.options()).template.to_bytes(), media_type=BYTES)


@route("POST", "/v1/inspect", forms.OnePrint, answers.Inspected, only_decodes=True)
def inspect(form: forms.OnePrint, call: Call) -> Response:
    """Name a file's format, list what it holds, and describe one print, as `thenar inspect` does."""
    return call.say.result(inspection.inspect(form.chosen(form.print), form.options()), answered=False)


@route("POST", "/v1/convert", forms.Converting, BYTES, only_decodes=True)
def convert(form: forms.Converting, call: Call) -> Response:
    """Write a print in a format that other software reads, as `thenar convert` does."""
    options = form.options()
    print_ = form.chosen(form.print).read(options)
    return Response(writing.converted(print_, form.to, options, form.image, form.best), media_type=BYTES)


@route("POST", "/v1/compare", forms.Comparing, answers.Compared, only_decodes=True)
def compare(form: forms.Comparing, call: Call) -> Response:
    """Say whether two prints are of the same skin, as `thenar compare` does."""
    compared = comparison.compare(
        replace(form.a, number=form.print_a, ppi=form.ppi_a),
        replace(form.b, number=form.print_b, ppi=form.ppi_b),
        form.options(),
        threshold=form.threshold,
        calibration=call.gallery.calibration,
        workers=call.executor.workers,
    )
    return call.say.result(compared)


@route("POST", "/v1/search", forms.Searching, answers.Searched, searches=True)
def search(form: forms.Searching, call: Call) -> Response:
    """Say whose a print is, as `thenar search` does."""
    return call.say.result(_search(form, call, report=False))


@route("POST", "/v1/report", forms.Searching, HTML, decodes_kept_images=True)
def report(form: forms.Searching, call: Call) -> Response:
    """Search, and give the page for an examiner that `thenar search --report` saves."""
    searched = _search(form, call, report=True)
    if searched.unread:
        raise searched.unread[0]
    return _download(searched.page)


def _download(page: str) -> Response:
    return Response(page, media_type=HTML, headers={"Content-Disposition": 'attachment; filename="report.html"'})


def _search(form: forms.Searching, call: Call, report: bool) -> searching.Searched:
    probes = list(map(form.chosen, form.probe))
    done = searching.search(call.gallery, probes, form.options(), form.terms(), report=report, executor=call.executor)
    found = [answer.found for answer in done.answers]
    best: Decision = max((one.decision for one in found), key=DECISIONS.index, default="inconclusive")
    call.note(best, _leads(candidate for one in found for candidate in one.candidates))
    return done


def _leads(candidates: Iterable[Candidate]) -> list[int]:
    return [one.print for one in candidates if one.decision in LEADS]


@route("POST", "/v1/identities/{id:path}/prints", forms.Enrolling, answers.Enrolled, role="registrar")
def enroll(form: forms.Enrolling, call: Call) -> Response:
    """Add a file's prints to an identity, for good once this answers, as `thenar enroll` does."""
    inputs = [(call.identity, form.chosen(form.print))]
    done = enrolment.enroll(call.gallery, inputs, form.options(), filing=form.filing(), executor=call.executor)
    return call.say.result(done, answered=bool(done.numbers or done.conflicts))


@route("POST", "/v1/identities/{id:path}/verify", forms.Verifying, answers.Verified, searches=True)
def verify(form: forms.Verifying, call: Call) -> Response:
    """Say whether a print is that of one enrolled person, as `thenar verify` does."""
    probe = form.chosen(form.probe)
    done = verification.verify(call.gallery, call.identity, probe, form.options(), form.threshold, call.executor)
    call.note(done.comparison.decision, [done.print] if done.comparison.decision in LEADS else [])
    return call.say.result(done)


@route("POST", "/v1/identities/{id:path}/candidates", forms.OneProbe, answers.OwnPrints, searches=True)
def rank_prints(form: forms.OneProbe, call: Call) -> Response:
    """Compare a probe with each print of one person, and list them best first."""
    done = verification.rank_prints(call.gallery, call.identity, form.chosen(form.probe), form.options(), call.executor)
    call.note(done.candidates[0].decision, _leads(done.candidates))
    return call.say.result(done)


@route("GET", "/v1/identities", forms.ListingPeople, answers.Identities)
def list_identities(form: forms.ListingPeople, call: Call) -> Response:
    """List the identities, as `thenar gallery list` does."""
    return call.say.result(upkeep.list_identities(call.gallery, unsolved=form.unsolved, page=form.page()))


@route("GET", "/v1/identities/{id:path}", forms.Listing, answers.Identities)
def list_prints(form: forms.Listing, call: Call) -> Response:
    """List one identity's prints, as `thenar gallery list` does."""
    return call.say.result(upkeep.list_identities(call.gallery, call.identity, unsolved=form.unsolved))


@route("DELETE", "/v1/identities/{id:path}", forms.Removing, answers.Removed, role="registrar")
def remove(form: forms.Removing, call: Call) -> Response:
    """Erase an identity or an unsolved mark, as `thenar gallery remove` does."""
    prints = form.prints or None  # a query has no way to give an empty list
    return call.say.result(upkeep.remove(call.gallery, call.identity, prints=prints, look_alikes=form.look_alikes))


@route("GET", "/v1/cases", forms.ListingCases, answers.Cases)
def list_cases(form: forms.ListingCases, call: Call) -> Response:
    """List the cases, as `thenar case list` does."""
    return call.say.result(cases.list_cases(call.gallery, blind=form.blind, page=form.page()))


@route("POST", "/v1/cases/{id:path}/marks", forms.FilingMark, answers.Filed, role="examiner")
def file_mark(form: forms.FilingMark, call: Call) -> Response:
    """File a mark under a case, with its image and how it was looked at."""
    mark = form.chosen(form.print)
    filed = cases.file_mark(call.gallery, call.identity, mark, form.options(), form.markup(), executor=call.executor)
    return call.say.result(filed)


@route("POST", "/v1/cases/{id:path}/conclusions", forms.Concluding, answers.Concluded, role="examiner")
def conclude(form: forms.Concluding, call: Call) -> Response:
    """Add a conclusion, as `thenar case conclude` does."""
    return call.say.result(cases.conclude(call.gallery, call.identity, form.entry(call.caller.user)))


@route("POST", "/v1/cases/{id:path}/report", forms.Reporting, HTML, only_decodes=True, decodes_kept_images=True)
def report_case(form: forms.Reporting, call: Call) -> Response:
    """Give the page that `thenar case report` saves."""
    return _download(
        cases.report(call.gallery, call.identity, mark=form.mark, print_=form.print, blind=form.blind).page
    )


@route("GET", "/v1/cases/{id:path}", forms.Blind, answers.Case)
def show_case(form: forms.Blind, call: Call) -> Response:
    """Give a case's marks, hits and conclusions, as `thenar case show` does."""
    return call.say.result(cases.show(call.gallery, call.identity, blind=form.blind))


@route("POST", "/v1/view", forms.OnePrint, answers.Viewed, only_decodes=True)
def view(form: forms.OnePrint, call: Call) -> Response:
    """Give a print's template, skin and minutiae, for drawing. One that cannot be read gives the reason."""
    return call.say.result(viewing.view(form.chosen(form.print), form.options()))


@route("POST", "/v1/pixels", forms.OnePrint, BYTES, only_decodes=True)
def pixels(form: forms.OnePrint, call: Call) -> Response:
    """Give a print's image at its own resolution, depth and colour, or else its ridges, for drawing."""
    return Response(viewing.pixels(form.chosen(form.print), form.options()), media_type=BYTES)


@route("GET", "/v1/prints/{number}", forms.Form, answers.Stored, searches=True)
def stored(form: forms.Form, call: Call) -> Response:
    """Give an enrolled print or a filed mark, for drawing."""
    return call.say.result(viewing.stored(call.gallery, call.number))


@route("GET", "/v1/prints/{number}/pixels", forms.Form, BYTES, decodes_kept_images=True)
def stored_pixels(form: forms.Form, call: Call) -> Response:
    """Give its kept image, or else its ridges, for drawing."""
    return Response(call.executor.decode(viewing.stored_pixels, call.gallery, call.number), media_type=BYTES)


@route("POST", "/v1/prints/{number}/fit", forms.Fitting, answers.Fitted | answers.Laid, searches=True)
def fit(form: forms.Fitting, call: Call) -> Response:
    """Give an enrolled print for drawing, and how the probe lies on it."""
    probe = call.executor.decode(form.chosen(form.probe).read_alone, form.options()).template
    fitted = viewing.fit(call.gallery, call.number, probe, blind=form.blind, added=parse_pairs(form.pairs))
    return call.say.result(fitted)


@route("GET", "/v1/sample", forms.Form, BYTES)
def sample(form: forms.Form, call: Call) -> Response:
    """Give the synthetic mark of `thenar demo --serve`."""
    if not call.sample:
        raise NotFoundError("only `thenar demo --serve` has a sample")
    return Response(call.sample, media_type=BYTES)


@route("GET", "/v1/status", forms.Form, answers.Status, searches=True)
def status(form: forms.Form, call: Call) -> Response:
    """Say how many prints and unsolved marks there are, and what this token may do."""
    counts = {"prints": call.gallery.count(), "unsolved": call.gallery.count(unsolved=True)}
    return Json(
        {
            "gallery": call.gallery.path.name,
            **counts,
            **call.caller._asdict(),
            "sample": bool(call.sample),
            "positions": NAMES,
        }
    )

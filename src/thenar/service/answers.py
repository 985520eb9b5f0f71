"""The JSON that the routes give, for OpenAPI. Each operation makes its own, and the tests hold that to these."""

from typing import Literal

from pydantic import BaseModel, Field

from thenar.gallery.users import Role
from thenar.matching.comparison import Gate
from thenar.matching.decisions import Decision
from thenar.model.cases import Finding
from thenar.model.pose import Hand, Trust
from thenar.model.template import PpiSource
from thenar.model.verdicts import Verdict
from thenar.model.views import Ruler, View
from thenar.operations.enrolment import Recapture

Rows = list[list[float]]


class Error(BaseModel):
    kind: str
    message: str


class Failure(BaseModel):
    error: Error


class Fit(BaseModel):
    """How the first print lies on the second. It is empty for a candidate that is neither a match nor for review."""

    scale: float | None
    mirrored: bool | None
    ridges_checked: bool | None
    calibrated: bool | None
    positions_differ: bool | None
    rotation: float | None = Field(description="Degrees counter-clockwise.")
    centre: list[float] | None
    box: list[float] | None
    regions: list[str]
    points: Rows = Field(
        description="For each pair, x and y in the first print's own pixels, and then in the second's."
    )


class Compared(Fit):
    score: float
    threshold: float
    match: bool
    decision: Decision
    similarity: float
    pairs: int
    gate: Gate
    skipped: bool
    sufficient: bool
    ppi_a: float
    ppi_source_a: PpiSource
    ppi_b: float
    ppi_source_b: PpiSource


class Verified(Compared):
    identity: str
    print: int


class Candidate(Fit):
    identity: str
    score: float
    match: bool
    decision: Decision
    print: int
    name: str
    position: int
    meta: dict[str, str]
    probe: str | None = Field(None, description="The name of the one that fits best, where there are several.")


class Ranking(BaseModel):
    probe: str
    match: bool
    decision: Decision
    verdict: str
    sufficient: bool
    candidates: list[Candidate]


class Searched(BaseModel):
    """One probe or one person has its ranking at the top. Several probes have theirs under `searches`."""

    threshold: float
    searched: int
    outdated: int
    damage: list[str]
    passed_over: list[str]
    probe: str | None = None
    match: bool | None = None
    decision: Decision | None = None
    verdict: str | None = None
    sufficient: bool | None = None
    candidates: list[Candidate] | None = None
    searches: list[Ranking] | None = None
    failures: list[str] | None = None


class OwnPrints(BaseModel):
    threshold: float
    decision: Decision
    candidates: list[Candidate]


class Hit(Candidate):
    enrolled_as: str


class Conflict(Hit):
    reason: Literal["another identity", "own print"]


class Enrolled(BaseModel):
    enrolled: int
    replaced: int
    present: int
    recapture: list[Recapture]
    hits: list[Hit]
    conflicts: list[Conflict]
    failed: int
    failures: list[str]
    left_out: list[str]
    passed_over: list[str]


class Removed(BaseModel):
    removed: int
    still_shown: list[str] | None = None


class Page(BaseModel):
    next: str | None = Field(None, description="Give it as `after` for the next page. The last page has none.")


class EnrolledPrint(BaseModel):
    print: int
    name: str
    meta: dict[str, str]
    image: bool


class Identity(BaseModel):
    identity: str
    prints: int
    details: list[EnrolledPrint] | None = None


class Identities(Page):
    identities: list[Identity]
    outdated: int | None = None


class ListedPrint(BaseModel):
    number: int
    position: int
    label: str
    size: list[int] | None
    ppi: float | None
    minutiae: bool
    mark: bool
    missing: str | None
    within: int | None
    box: list[int] | None


class Inspected(BaseModel):
    """A file of several prints is only listed, until one is chosen."""

    format: str
    prints: list[ListedPrint]
    minutiae: int | None = None
    ppi: float | None = None
    ppi_source: PpiSource | None = None
    quality: int | None = None
    verdict: Verdict | None = None
    reasons: list[str] | None = None
    hand: Hand | None = None
    rotation: float | None = None
    shift: list[float] | None = None
    trust: Trust | None = None
    size: list[int] | None = None
    position: int | None = None
    extracted: bool | None = None
    examiner: bool | None = None
    mark: bool | None = None
    ridges: bool | None = None


class CaseEntry(BaseModel):
    mark: int
    print: int | None
    time: str


class Markup(CaseEntry):
    view: View
    ruler: Ruler | None
    edits: str


class WaitingHit(CaseEntry):
    """With `blind`, it has none of its optional keys."""

    identity: str | None = None
    name: str | None = None
    score: float | None = None
    decision: Decision | None = None


class Conclusion(CaseEntry):
    """With `blind`, it has none of its optional keys."""

    by: str
    blind: bool
    conclusion: Finding | None = None
    note: str | None = None
    identity: str | None = None
    name: str | None = None
    score: float | None = None
    mark_template: str | None = None
    print_template: str | None = None
    rejected: Rows | None = None
    added: Rows | None = None
    view: View | None = None


class Concluded(Conclusion):
    case: str
    differing: list[Conclusion]


class FiledMark(BaseModel):
    mark: int
    name: str
    markup: list[Markup]


class Case(BaseModel):
    case: str
    marks: list[FiledMark]
    hits: list[WaitingHit]
    conclusions: list[Conclusion]
    to_verify: list[Conclusion]


class Cases(Page):
    cases: list[Case]


class Filed(BaseModel):
    case: str
    mark: int
    hits: list[Hit]


class Status(BaseModel):
    gallery: str
    prints: int
    unsolved: int
    token: Literal["full", "read-only", "personal"]
    role: Role
    user: str | None
    sample: bool
    positions: dict[str, str]


class Health(BaseModel):
    status: Literal["ok"]


class Skin(BaseModel):
    left: int
    top: int
    cell: int
    image: str


class Layers(BaseModel):
    """What the page draws of a print, in pixels at 500 ppi."""

    template: str = Field(description="In base64.")
    ppi: float
    has_ridges: bool
    skin: Skin | None
    bounds: Rows
    minutiae: Rows
    placed: list[int]
    outline: Rows
    orientation: list[float] | None
    position: int


class Viewed(Inspected):
    number: int
    zoom: list[float]
    has_image: bool
    flipped_width: int
    layers: Layers | None
    imported: bool
    error: Error | None = None


class Stored(BaseModel):
    has_image: bool
    layers: Layers


class Laid(Stored):
    """All that a blind verification is told."""

    matrix: Rows
    probe_minutiae: Rows


class Fitted(Laid, Fit):
    score: float
    pairs: list[list[int]]
    numbered: list[int]

"""What is recorded of an unsolved mark. An entry names a print only by its number, so it holds no person's name."""

import datetime
import re
import secrets
from dataclasses import asdict, dataclass, field, replace
from typing import Any, ClassVar, Literal, Self, get_args

from thenar.base.errors import LimitError, ThenarError
from thenar.model.identities import check_new_identity
from thenar.model.views import Ruler, View

Finding = Literal["identification", "exclusion", "inconclusive"]
PairPoints = tuple[float, float, float, float]  # x and y in the mark's own pixels, and then in the print's

LONGEST_NOTE = 10_000  # characters
MOST_PAIRS = 1000  # that an examiner adds, or rejects
FARTHEST = 40_000  # px; beyond any image
ERASED = "[erased]"


def _now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")


@dataclass(frozen=True, kw_only=True)
class CaseEntry:
    kind: ClassVar[str]

    mark: int  # its number as a print
    print: int | None = None  # what it was compared with; None where that is erased
    id: str = field(default_factory=lambda: secrets.token_hex(16))  # the same in every copy of the gallery
    time: str = field(default_factory=_now)

    def __post_init__(self) -> None:
        datetime.datetime.fromisoformat(self.time)
        bytes.fromhex(self.id)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **asdict(self)}

    def without_print(self) -> Self | None:
        """What stays of it once the print is erased."""
        return None

    def without_name(self, name: str) -> Self:
        return self


@dataclass(frozen=True, kw_only=True)
class QueuedHit(CaseEntry):
    """A later enrolment that fits the mark."""

    kind = "hit"

    score: float
    decision: str


@dataclass(frozen=True, kw_only=True)
class Markup(CaseEntry):
    """What was done to a mark that its template does not show."""

    kind = "markup"

    view: View = field(default_factory=View)
    ruler: Ruler | None = None
    edits: str = ""  # to its minutiae, in words


@dataclass(frozen=True, kw_only=True)
class Conclusion(CaseEntry):
    kind = "conclusion"

    conclusion: Finding
    by: str
    note: str = ""
    blind: bool = False  # it verifies another's, which was hidden, as was the score
    score: float | None = None  # the matcher's at the time
    mark_template: str = ""  # the SHA-256 of each, as it then was
    print_template: str = ""
    rejected: tuple[PairPoints, ...] = ()  # of the matcher's pairs
    added: tuple[PairPoints, ...] = ()
    view: View = field(default_factory=View)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.conclusion not in get_args(Finding):
            raise ThenarError(f"a conclusion is one of {', '.join(get_args(Finding))}")
        try:
            check_new_identity(self.by)
        except ThenarError:
            raise ThenarError("say who concludes, by a name that can be printed") from None
        if len(self.note) > LONGEST_NOTE:
            raise LimitError(f"a note has at most {LONGEST_NOTE:,} characters; add a further conclusion for the rest")
        _check_pairs(self.added)
        _check_pairs(self.rejected)

    def without_print(self) -> Self:
        """The note goes too, since it is about that person."""
        return replace(self, print=None, note=self.note and ERASED, print_template="", rejected=(), added=())

    def without_name(self, name: str) -> Self:
        """Case counts in a name of one word, so that erasing Mark spares every mark."""
        words = list(map(re.escape, name.split()))
        pattern = re.compile(r"(?<!\w)" + r"\s+".join(words) + r"(?!\w)", re.IGNORECASE if len(words) > 1 else 0)
        return replace(self, note=pattern.sub(ERASED, self.note)[:LONGEST_NOTE])


KINDS = {kind.kind: kind for kind in (QueuedHit, Markup, Conclusion)}


def entry_from_json(values: dict[str, Any]) -> CaseEntry:
    """Raises TypeError, ValueError or LookupError for what `to_json` did not give."""
    readers: dict[str, Any] = {
        "view": lambda view: View(**view),
        "ruler": lambda ruler: Ruler(**ruler),
        "score": float,
        "blind": bool,
        "mark": int,
        "print": int,
    } | dict.fromkeys(("rejected", "added"), lambda pairs: tuple(tuple(map(float, pair)) for pair in pairs))
    fields: dict[str, Any] = {
        name: value if value is None else readers.get(name, str)(value) for name, value in values.items()
    }
    return KINDS[fields.pop("kind")](**fields)


def parse_pairs(text: str) -> tuple[PairPoints, ...]:
    try:
        rows = [tuple(map(float, pair.split(","))) for pair in text.split()]
        pairs = tuple((x, y, other_x, other_y) for x, y, other_x, other_y in rows)
    except ValueError:
        raise ThenarError('give pairs as "X,Y,X,Y ...", each in the mark and then in the print') from None
    _check_pairs(pairs)
    return pairs


def _check_pairs(pairs: tuple[PairPoints, ...]) -> None:
    if len(pairs) > MOST_PAIRS:
        raise LimitError(f"an examiner may add {MOST_PAIRS:,} pairs, and reject as many")
    if not all(len(pair) == 4 and all(abs(px) <= FARTHEST for px in pair) for pair in pairs):
        raise ThenarError("a pair is four numbers: x and y in the mark's pixels, and then in the print's")

"""The cases of a gallery: unsolved marks under one name, with what is recorded of them."""

from dataclasses import dataclass, field

from thenar.gallery.records import Row
from thenar.gallery.transaction import Transaction
from thenar.model.cases import CaseEntry, Conclusion, Markup, QueuedHit
from thenar.model.identities import plain

Pair = tuple[int, int | None]  # the numbers of a mark and of a print


@dataclass(frozen=True)
class Case:
    name: str
    marks: list[Row] = field(default_factory=list)
    entries: list[CaseEntry] = field(default_factory=list)  # oldest first
    prints: dict[int, Row] = field(default_factory=dict)  # that the entries name, by number

    def conclusions(self, pair: Pair | None = None) -> list[Conclusion]:
        return [one for one in self.entries if isinstance(one, Conclusion) and pair in (None, (one.mark, one.print))]

    def markups(self, mark: int) -> list[Markup]:
        return [one for one in self.entries if isinstance(one, Markup) and one.mark == mark]

    @property
    def hits(self) -> list[QueuedHit]:
        """Those that nobody has concluded on."""
        concluded = {(one.mark, one.print) for one in self.conclusions()}
        return [one for one in self.entries if isinstance(one, QueuedHit) and (one.mark, one.print) not in concluded]

    @property
    def to_verify(self) -> list[Conclusion]:
        """The latest conclusion on each pair, unless that is a verification."""
        latest = {(one.mark, one.print): one for one in self.conclusions() if one.print is not None}
        return [one for one in latest.values() if not one.blind]

    def can_verify(self, pair: Pair, examiner: str) -> bool:
        """Somebody else must have concluded on it, and the examiner must not have."""
        earlier = {plain(one.by).casefold() for one in self.conclusions(pair)}
        return bool(earlier) and plain(examiner).casefold() not in earlier


def read_cases(db: Transaction, name: str | None) -> list[Case]:
    """All of them in the order of their names, or the one, or none."""
    cases: dict[str, Case] = {}
    for mark in db.rows(name, unsolved=True):
        case = cases.setdefault(mark.identity, Case(mark.identity))
        case.marks.append(mark)
        case.entries.extend(db.case_log.entries(mark.print))
    for case in cases.values():
        case.entries.sort(key=lambda entry: entry.time)
        numbers = {entry.print for entry in case.entries if entry.print is not None}
        case.prints.update({number: row for number in numbers if (row := db.row_of(number))})
    return [cases[name] for name in sorted(cases)]

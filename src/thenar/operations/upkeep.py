"""Listing, checking, pruning and moving a gallery."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import DamageWarning, ErasureWarning, NotFoundError
from thenar.base.messages import api
from thenar.gallery.database import Numbers
from thenar.gallery.duplicates import Duplicate, thresholds
from thenar.gallery.gallery import Gallery
from thenar.gallery.hits import Hit
from thenar.gallery.records import Row
from thenar.gallery.refreshing import outdated_line
from thenar.operations.results import Page, Result, damage_failures, next_json
from thenar.operations.search import candidate_json


@dataclass(frozen=True)
class Listed(Result):
    prints: dict[str, list[Row]]  # by identity, in order
    details: list[dict[str, Any]] | None  # of each print, where one identity was asked for
    outdated: int  # templates in the gallery that are by an earlier extractor
    next: str | None = None  # the name that the next page comes after

    def to_json(self) -> dict[str, Any]:
        details = {} if self.details is None else {"details": self.details}
        identities = [{"identity": identity, "prints": len(rows), **details} for identity, rows in self.prints.items()]
        return {"identities": identities} | _outdated_json(self.outdated) | next_json(self.next)


@dataclass(frozen=True)
class Owned(Result):
    row: Row

    def to_json(self) -> dict[str, Any]:
        return asdict(self.row)


@dataclass(frozen=True)
class Counted(Result):
    """For an operation that has only numbers to tell."""

    counts: dict[str, int]

    def to_json(self) -> dict[str, Any]:
        return self.counts | ({"failures": [failure.message for failure in self.failures]} if self.failures else {})


@dataclass(frozen=True)
class Removed(Counted):
    def to_json(self) -> dict[str, Any]:
        return super().to_json() | ({"still_shown": self.notes} if self.notes else {})


@dataclass(frozen=True)
class Merged(Counted):
    hits: list[Hit]

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"hits": list(map(candidate_json, self.hits))}


@dataclass(frozen=True)
class Swept(Result):
    duplicates: list[Duplicate]
    prints: int
    threshold: float
    review_threshold: float
    damage: list[str]

    def to_json(self) -> dict[str, Any]:
        return {
            "duplicates": list(map(asdict, self.duplicates)),
            "prints": self.prints,
            "threshold": self.threshold,
            "review_threshold": self.review_threshold,
            "damage": self.damage,
        }


@dataclass(frozen=True)
class Checked(Result):
    prints: int
    problems: list[str]
    outdated: int

    @property
    def failed(self) -> bool:
        return bool(self.problems)

    def to_json(self) -> dict[str, Any]:
        return {"prints": self.prints, "problems": self.problems} | _outdated_json(self.outdated)


def list_identities(
    gallery: Gallery, identity: str | None = None, *, unsolved: bool = False, page: Page | None = None
) -> Listed:
    """Of one identity, it also lists the prints."""
    gallery, notices = gallery.collecting()
    if page:
        rows, next_ = gallery.page_of_prints(*page, unsolved=unsolved)
    else:
        rows, next_ = gallery.prints(identity, unsolved=unsolved), None
    if identity is not None and not rows and not notices:
        what = "no unsolved mark is filed" if unsolved else "nobody is enrolled"
        raise NotFoundError(f"{gallery.path}: {what} as {identity!r}; " + api("Gallery.prints") + " shows the names")
    prints: dict[str, list[Row]] = {}
    for row in rows:
        prints.setdefault(row.identity, []).append(row)
    outdated = gallery.outdated()
    return Listed(
        dict(sorted(prints.items())),
        None if identity is None else [_details(gallery, row) for row in rows],
        outdated,
        next_,
        notes=_outdated_notes(gallery, outdated),
        failures=damage_failures(gallery.path, notices[DamageWarning]),
    )


def _details(gallery: Gallery, row: Row) -> dict[str, Any]:
    facts = gallery.facts(row.print)
    return {"print": row.print, "name": row.name, "meta": facts.meta, "image": bool(facts.image)}


def check(gallery: Gallery, *, workers: int = -1) -> Checked:
    problems = gallery.check(workers=workers)
    outdated = 0 if problems else gallery.outdated(workers=workers)
    return Checked(_all_prints(gallery), problems, outdated, notes=_outdated_notes(gallery, outdated))


def remove(gallery: Gallery, identity: str | None, *, prints: Numbers = None, look_alikes: bool = False) -> Removed:
    gallery, notices = gallery.collecting()
    removed = gallery.remove(identity, prints=prints, look_alikes=look_alikes)
    return Removed({"removed": removed}, notes=[f"{gallery.path}: " + line for line in notices[ErasureWarning]])


def rename(gallery: Gallery, identity: str, new: str, *, prints: Numbers = None, join: bool = False) -> Counted:
    return Counted({"renamed": gallery.rename(identity, new, prints=prints, join=join)})


def compact(gallery: Gallery, *, workers: int = -1) -> Counted:
    gallery.compact(workers=workers)
    return Counted({"prints": _all_prints(gallery), "bytes": gallery.path.stat().st_size})


def backup(gallery: Gallery, copy: Path) -> Counted:
    gallery, notices = gallery.collecting()
    gallery.backup(copy)
    counts = {"prints": _all_prints(Gallery(copy)), "bytes": copy.stat().st_size}
    return Counted(counts, failures=damage_failures(gallery.path, notices[DamageWarning]))


def duplicates(gallery: Gallery, *, threshold: float | None = None, workers: int = -1) -> Swept:
    gallery, notices = gallery.collecting()
    found = gallery.duplicates(threshold=threshold, workers=workers)
    prints = len(gallery)
    damage = notices[DamageWarning]
    return Swept(found, prints, *thresholds(prints, threshold), damage, failures=damage_failures(gallery.path, damage))


def refresh(gallery: Gallery, *, workers: int = -1) -> Counted:
    done = gallery.refresh(workers=workers)
    counts = {"refreshed": done.refreshed, "current": done.current, "without_image": done.without_image}
    return Counted(counts, failures=done.failures)


def export(gallery: Gallery, folder: Path) -> Counted:
    done = gallery.export(folder)
    return Counted({"exported": done.prints}, failures=damage_failures(gallery.path, done.damage))


def merge(gallery: Gallery, source: Path, *, prefix: str = "", join: bool = False, workers: int = -1) -> Merged:
    gallery, notices = gallery.collecting()
    added = gallery.merge(source, prefix=prefix, join=join, workers=workers)
    return Merged({"merged": int(added)}, added.hits, failures=damage_failures(gallery.path, notices[DamageWarning]))


def _outdated_json(outdated: int) -> dict[str, Any]:
    return {"outdated": outdated} if outdated else {}


def _outdated_notes(gallery: Gallery, outdated: int) -> list[str]:
    return [f"{gallery.path}: " + outdated_line(outdated)] if outdated else []


def _all_prints(gallery: Gallery) -> int:
    return gallery.count() + gallery.count(unsolved=True)

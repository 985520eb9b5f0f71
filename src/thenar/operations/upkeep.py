"""Listing, checking, pruning and moving a gallery."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import NotFoundError
from thenar.base.messages import api
from thenar.gallery.doubles import Sweep
from thenar.gallery.gallery import Gallery
from thenar.gallery.hits import Hit
from thenar.gallery.refreshing import outdated_line
from thenar.gallery.register import Numbers
from thenar.gallery.transaction import Finding
from thenar.operations.results import Result, damage_failures
from thenar.operations.search import candidate_json


@dataclass(frozen=True)
class Listed(Result):
    prints: dict[str, list[Finding]]  # by identity, in order
    detailed: bool
    outdated: int  # templates in the gallery that are by an earlier extractor

    def to_json(self) -> dict[str, Any]:
        identities = [
            {"identity": identity, "prints": len(prints), **({"details": details(prints)} if self.detailed else {})}
            for identity, prints in self.prints.items()
        ]
        return {"identities": identities} | _outdated_json(self.outdated)


def details(prints: list[Finding]) -> list[dict[str, Any]]:
    return [
        {
            "print": found.row.print,
            "name": found.row.name,
            "meta": found.facts.meta if found.facts else {},
            "image": bool(found.facts and found.facts.image),
        }
        for found in prints
        if found.row
    ]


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
    sweep: Sweep

    def to_json(self) -> dict[str, Any]:
        return asdict(self.sweep)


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


def list_identities(gallery: Gallery, identity: str | None = None, *, unsolved: bool = False) -> Listed:
    """Of one identity, it also lists the prints."""
    findings = gallery.listing(identity, unsolved=unsolved)
    if identity is not None and not findings:
        what = "no unsolved mark is filed" if unsolved else "nobody is enrolled"
        raise NotFoundError(f"{gallery.path}: {what} as {identity!r}; " + api("Gallery.prints") + " shows the names")
    prints: dict[str, list[Finding]] = {}
    for found in findings:
        if found.row:
            prints.setdefault(found.row.identity, []).append(found)
    damage = [found.damage for found in findings if found.damage]
    outdated = gallery.outdated()
    return Listed(
        dict(sorted(prints.items())),
        identity is not None,
        outdated,
        notes=_outdated_notes(gallery, outdated),
        failures=damage_failures(gallery.path, damage),
    )


def check(gallery: Gallery, *, workers: int = -1) -> Checked:
    problems = gallery.check(workers=workers)
    outdated = 0 if problems else gallery.outdated(workers=workers)
    return Checked(_all_prints(gallery), problems, outdated, notes=_outdated_notes(gallery, outdated))


def remove(gallery: Gallery, identity: str | None, *, prints: Numbers = None, look_alikes: bool = False) -> Removed:
    erasure = gallery.erasure(identity, prints, look_alikes)
    return Removed({"removed": erasure.prints}, notes=[f"{gallery.path}: " + line for line in erasure.still_shown])


def rename(gallery: Gallery, identity: str, new: str, *, prints: Numbers = None, join: bool = False) -> Counted:
    return Counted({"renamed": gallery.rename(identity, new, prints=prints, join=join)})


def compact(gallery: Gallery, *, workers: int = -1) -> Counted:
    gallery.compact(workers=workers)
    return Counted({"prints": _all_prints(gallery), "bytes": gallery.path.stat().st_size})


def backup(gallery: Gallery, copy: Path) -> Counted:
    damage = gallery.backed_up(copy)
    counts = {"prints": _all_prints(Gallery(copy)), "bytes": copy.stat().st_size}
    return Counted(counts, failures=damage_failures(gallery.path, damage))


def duplicates(gallery: Gallery, *, threshold: float | None = None, workers: int = -1) -> Swept:
    sweep = gallery.sweep(threshold, workers)
    return Swept(sweep, failures=damage_failures(gallery.path, sweep.damage))


def refresh(gallery: Gallery, *, workers: int = -1) -> Counted:
    done = gallery.refresh(workers=workers)
    counts = {"refreshed": done.refreshed, "current": done.current, "without_image": done.without_image}
    return Counted(counts, failures=done.failures)


def export(gallery: Gallery, folder: Path) -> Counted:
    done = gallery.export(folder)
    return Counted({"exported": done.prints}, failures=damage_failures(gallery.path, done.damage))


def merge(gallery: Gallery, source: Path, *, prefix: str = "", join: bool = False, workers: int = -1) -> Merged:
    merger = gallery.merger(source, prefix, join, workers)
    failures = damage_failures(gallery.path, merger.damage)
    return Merged({"merged": int(merger.added)}, merger.added.hits, failures=failures)


def _outdated_json(outdated: int) -> dict[str, Any]:
    return {"outdated": outdated} if outdated else {}


def _outdated_notes(gallery: Gallery, outdated: int) -> list[str]:
    return [f"{gallery.path}: " + outdated_line(outdated)] if outdated else []


def _all_prints(gallery: Gallery) -> int:
    return gallery.count() + gallery.count(unsolved=True)

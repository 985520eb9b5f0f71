"""Listing, checking, pruning and moving a gallery."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import NotFoundError
from thenar.gallery.doubles import Sweep
from thenar.gallery.gallery import Gallery
from thenar.gallery.transaction import Finding
from thenar.operations.hits import Hit, find_hits
from thenar.operations.results import Result, damage_failures


@dataclass(frozen=True)
class Listed(Result):
    prints: dict[str, list[Finding]]  # by identity, in order
    detailed: bool

    def to_json(self) -> dict[str, Any]:
        identities = [
            {"identity": identity, "prints": len(prints), **({"details": details(prints)} if self.detailed else {})}
            for identity, prints in self.prints.items()
        ]
        return {"identities": identities}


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
        return self.counts | ({"failures": list(map(str, self.failures))} if self.failures else {})


@dataclass(frozen=True)
class Merged(Counted):
    hits: list[Hit]

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"hits": [hit.to_json() for hit in self.hits]}


@dataclass(frozen=True)
class Swept(Result):
    sweep: Sweep

    def to_json(self) -> dict[str, Any]:
        return asdict(self.sweep)


@dataclass(frozen=True)
class Checked(Result):
    prints: int
    problems: list[str]

    @property
    def failed(self) -> bool:
        return bool(self.problems)

    def to_json(self) -> dict[str, Any]:
        return {"prints": self.prints, "problems": self.problems}


def list_identities(gallery: Gallery, identity: str | None = None, *, unsolved: bool = False) -> Listed:
    """Of one identity, it also lists the prints."""
    findings = gallery.listing(identity, unsolved=unsolved)
    if identity is not None and not findings:
        what = "no unsolved mark is filed" if unsolved else "nobody is enrolled"
        raise NotFoundError(f"{gallery.path}: {what} as {identity!r}; `Gallery.prints` shows the names")
    prints: dict[str, list[Finding]] = {}
    for found in findings:
        if found.row:
            prints.setdefault(found.row.identity, []).append(found)
    damage = [found.damage for found in findings if found.damage]
    return Listed(dict(sorted(prints.items())), identity is not None, failures=damage_failures(gallery.path, damage))


def check(gallery: Gallery, *, workers: int = -1) -> Checked:
    problems = gallery.check(workers=workers)
    return Checked(_all_prints(gallery), problems)


def remove(gallery: Gallery, identity: str | None, *, prints: Iterable[int] = (), look_alikes: bool = False) -> Counted:
    return Counted({"removed": gallery.remove(identity, prints=prints, look_alikes=look_alikes)})


def rename(gallery: Gallery, identity: str, new: str, *, prints: Iterable[int] = (), join: bool = False) -> Counted:
    return Counted({"renamed": gallery.rename(identity, new, prints=prints, join=join)})


def compact(gallery: Gallery, *, workers: int = -1) -> Counted:
    gallery.compact(workers=workers)
    return Counted({"prints": _all_prints(gallery), "bytes": gallery.path.stat().st_size})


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
    hits = find_hits(gallery, gallery.merged(merger), workers, failures)
    return Merged({"merged": len(merger.keys)}, hits, failures=failures)


def _all_prints(gallery: Gallery) -> int:
    return gallery.count() + gallery.count(unsolved=True)

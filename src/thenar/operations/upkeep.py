"""Listing, checking and pruning a gallery."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from thenar.base.errors import DamagedStoreError
from thenar.gallery.gallery import Gallery
from thenar.operations.results import Result


@dataclass(frozen=True)
class Listed(Result):
    prints: dict[str, int]  # by identity, in order

    def to_json(self) -> dict[str, Any]:
        return {"identities": [{"identity": identity, "prints": count} for identity, count in self.prints.items()]}


@dataclass(frozen=True)
class Checked(Result):
    prints: int
    problems: list[str]

    @property
    def failed(self) -> bool:
        return bool(self.problems)

    def to_json(self) -> dict[str, Any]:
        return {"prints": self.prints, "problems": self.problems}


@dataclass(frozen=True)
class Removed(Result):
    count: int

    def to_json(self) -> dict[str, Any]:
        return {"removed": self.count}


@dataclass(frozen=True)
class Compacted(Result):
    prints: int
    size: int  # bytes

    def to_json(self) -> dict[str, Any]:
        return {"prints": self.prints, "bytes": self.size}


def list_identities(gallery: Gallery, identity: str | None = None) -> Listed:
    rows, damage = gallery.listing(identity)
    counts = dict(sorted(Counter(row.identity for row in rows).items()))
    return Listed(counts, failures=[DamagedStoreError(f"{gallery.path}: {line}") for line in damage])


def check(gallery: Gallery, *, workers: int = -1) -> Checked:
    problems = gallery.check(workers=workers)
    return Checked(len(gallery), problems)


def remove(gallery: Gallery, identity: str | None, *, prints: Iterable[int] = (), look_alikes: bool = False) -> Removed:
    return Removed(gallery.remove(identity, prints=prints, look_alikes=look_alikes))


def compact(gallery: Gallery, *, workers: int = -1) -> Compacted:
    gallery.compact(workers=workers)
    return Compacted(len(gallery), gallery.path.stat().st_size)

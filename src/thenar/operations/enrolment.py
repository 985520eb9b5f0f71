"""Adding prints to a gallery."""

import hashlib
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePath
from typing import Any

from thenar import _core
from thenar.base.errors import NoRidgesError, ThenarError, naming
from thenar.base.parallel import in_parallel
from thenar.extraction.inputs import Reader
from thenar.gallery.gallery import Gallery
from thenar.gallery.transaction import Enrolment
from thenar.model.identities import check_new_identity
from thenar.operations.inputs import Input, identify_files, notes_on
from thenar.operations.results import Result
from thenar.operations.workforce import LOCAL, Workforce

BATCH = 2048  # prints
COMMIT_INTERVAL = 1.0  # seconds; what an interruption can cost


@dataclass(frozen=True)
class Recapture:
    """A print that is in the gallery, but is so poor that a search may well miss it."""

    name: str
    identity: str
    quality: int
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Enrolled(Result):
    enrolled: int
    replaced: int  # took the place of an earlier reading of their file, or of a damaged copy
    present: int  # were enrolled already
    recapture: list[Recapture]

    def to_json(self) -> dict[str, Any]:
        return {
            "enrolled": self.enrolled,
            "replaced": self.replaced,
            "present": self.present,
            "recapture": [asdict(poor) | {"reasons": list(poor.reasons)} for poor in self.recapture],
            "failed": len(self.failures),
            "failures": list(map(str, self.failures)),
        }


@dataclass
class _Prepared:
    """What became of one input's prints."""

    enrolments: list[Enrolment] = field(default_factory=list)
    present: int = 0
    recapture: list[Recapture] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[ThenarError] = field(default_factory=list)


def enroll_files(
    gallery: Gallery,
    paths: list[Path],
    reader: Reader,
    *,
    identity: str | None = None,
    labels: str = "stem",
    workforce: Workforce = LOCAL,
) -> Enrolled:
    """`enroll` for files and folders, all under `identity` or else each under its label."""
    samples = identify_files(paths, identity, labels)
    inputs = [(sample.identity, Input(sample.path)) for sample in samples if sample.path.resolve() != gallery.path]
    return enroll(gallery, inputs, reader, workforce=workforce)


def enroll(
    gallery: Gallery, inputs: Sequence[tuple[str, Input]], reader: Reader, *, workforce: Workforce = LOCAL
) -> Enrolled:
    """Every print in an input goes under the identity that it is paired with.

    One that is there already is extracted again only by other settings or another release, and then replaces the old.
    """
    reader = workforce.assign(reader)
    readers = {one.ppi: one.adapt(reader) for _, one in inputs}
    recipes = {ppi: adapted.fingerprint() + _core.VERSION.encode() for ppi, adapted in readers.items()}
    gallery.upgrade()
    counts = Counter[str]()
    notes: list[str] = []
    failures: list[ThenarError] = []
    recapture: list[Recapture] = []
    waiting: list[Enrolment] = []

    def prepare(labelled: tuple[str, Input]) -> _Prepared:
        identity, one = labelled
        return _prepare(gallery, identity, one, readers[one.ppi], recipes[one.ppi])

    def commit() -> None:
        insertions = gallery.insert(waiting) if waiting else []
        for enrolment, insertion in zip(waiting, insertions, strict=True):
            if insertion.replaced:
                counts["replaced"] += 1
                notes.append(f"{enrolment.name}: replaced the template that {enrolment.identity} had from it")
            else:
                counts["present" if insertion.key is None else "enrolled"] += 1
        waiting.clear()

    committed = time.monotonic()
    with closing(in_parallel(prepare, inputs, workforce.slots)) as batch:  # Ctrl-C in a commit must stop the jobs too
        for prepared in workforce.progress(batch, "Enrolling", len(inputs)):
            counts["present"] += prepared.present
            notes += prepared.notes
            failures += prepared.failures
            recapture += prepared.recapture
            waiting += prepared.enrolments
            if len(waiting) >= BATCH or time.monotonic() > committed + COMMIT_INTERVAL:
                commit()
                committed = time.monotonic()
    commit()
    return Enrolled(
        counts["enrolled"], counts["replaced"], counts["present"], recapture, notes=notes, failures=failures
    )


def _prepare(gallery: Gallery, identity: str, one: Input, reader: Reader, recipe: bytes) -> _Prepared:
    name = str(one)
    try:
        with naming(name):
            check_new_identity(identity)
        entries = [reader.choose(one.source, one.number, name)] if one.number else reader.entries(one.source, name)
    except ThenarError as error:
        return _Prepared(failures=[error.detached()])

    assert isinstance(entries[0].source, bytes)
    digest = hashlib.sha256(entries[0].source).digest()
    prepared = _Prepared()
    for entry in entries:
        source = digest + str(entry.number).encode()
        if gallery.has_source(identity, source, recipe):
            prepared.present += 1
            continue
        try:
            print_ = reader.decode(entry)
            if not len(print_.template):
                raise NoRidgesError(f"{entry.name}: it has no minutiae, so it could never be found; scan it again")
        except ThenarError as error:
            prepared.failures.append(error.detached())
            continue
        prepared.notes += notes_on(print_)
        if print_.template.verdict == "recapture":
            prepared.recapture.append(Recapture(entry.name, identity, print_.template.quality, print_.reasons))
        stored_name = PurePath(name).name + entry.name.removeprefix(name)
        prepared.enrolments.append(Enrolment(identity, print_.template, stored_name, source, recipe))
    return prepared

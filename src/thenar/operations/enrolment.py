"""Adding prints to a gallery."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from thenar import _core
from thenar.base.errors import NoRidgesError, ThenarError, naming
from thenar.base.parallel import in_parallel
from thenar.extraction.inputs import Entry, Reader
from thenar.gallery.facts import Facts
from thenar.gallery.gallery import Gallery
from thenar.gallery.kept import keep_record
from thenar.gallery.records import Enrolment
from thenar.model.identities import check_new_identity
from thenar.operations.hits import Hit, find_hits
from thenar.operations.inputs import Input, digest_of, identify_files, notes_on
from thenar.operations.results import Result
from thenar.operations.workforce import LOCAL, Workforce

BATCH = 2048  # prints
COMMIT_INTERVAL = 1.0  # seconds; what an interruption can cost


@dataclass(frozen=True)
class Filing:
    """What is stored with each print."""

    meta: dict[str, str] = field(default_factory=dict)
    keep_images: bool = False
    unsolved: bool = False
    position: int | None = None  # in place of the file's


PLAIN = Filing()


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
    hits: list[Hit]

    def to_json(self) -> dict[str, Any]:
        return {
            "enrolled": self.enrolled,
            "replaced": self.replaced,
            "present": self.present,
            "recapture": [asdict(poor) | {"reasons": list(poor.reasons)} for poor in self.recapture],
            "hits": [hit.to_json() for hit in self.hits],
            "failed": len(self.failures),
            "failures": list(map(str, self.failures)),
        }


@dataclass
class _Prepared:
    """What became of one input's prints."""

    enrolments: list[Enrolment] = field(default_factory=list)
    present: list[Enrolment] = field(default_factory=list)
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
    number: int | None = None,
    filing: Filing = PLAIN,
    workforce: Workforce = LOCAL,
) -> Enrolled:
    """`enroll` for files and folders, all under `identity` or else each under its label."""
    samples = identify_files(paths, identity, labels)
    inputs = [(one.identity, Input(one.path, number=number)) for one in samples if one.path.resolve() != gallery.path]
    return enroll(gallery, inputs, reader, filing=filing, workforce=workforce)


def enroll(
    gallery: Gallery,
    inputs: Sequence[tuple[str, Input]],
    reader: Reader,
    *,
    filing: Filing = PLAIN,
    workforce: Workforce = LOCAL,
) -> Enrolled:
    """Every print in an input goes under the identity that it is paired with.

    One that is there already is extracted again only by other settings or another release, and then replaces the old.
    """
    if filing.unsolved and reader.mark is None:
        reader = replace(reader, mark=True)
    reader = workforce.assign(reader)
    readers = {one.ppi: one.adapt(reader) for _, one in inputs}
    recipes = {ppi: adapted.fingerprint() + _core.VERSION.encode() for ppi, adapted in readers.items()}
    gallery.upgrade()
    counts = Counter[str]()
    notes: list[str] = []
    failures: list[ThenarError] = []
    recapture: list[Recapture] = []
    hits: list[Hit] = []
    waiting: list[Enrolment] = []
    present: list[Enrolment] = []

    def prepare(labelled: tuple[str, Input]) -> _Prepared:
        identity, one = labelled
        return _prepare(gallery, identity, one, readers[one.ppi], recipes[one.ppi], filing)

    def commit() -> None:
        insertions = gallery.insert(waiting) if waiting else []
        for enrolment, insertion in zip(waiting, insertions, strict=True):
            if insertion.new and insertion.replaced:
                counts["replaced"] += 1
                notes.append(f"{enrolment.name}: replaced the template that {enrolment.identity} had from it")
            else:
                counts["enrolled" if insertion.new else "present"] += 1
        # Those that were there already count too, so that running it again gives the hits of an interrupted run.
        hits.extend(find_hits(gallery, [*present, *waiting], workforce.workers, failures))
        counts["present"] += len(present)
        present.clear()
        waiting.clear()

    committed = time.monotonic()
    with closing(in_parallel(prepare, inputs, workforce.slots)) as batch:  # Ctrl-C in a commit must stop the jobs too
        for prepared in workforce.progress(batch, "Enrolling", len(inputs)):
            present += prepared.present
            notes += prepared.notes
            failures += prepared.failures
            recapture += prepared.recapture
            waiting += prepared.enrolments
            if len(waiting) + len(present) >= BATCH or time.monotonic() > committed + COMMIT_INTERVAL:
                commit()
                committed = time.monotonic()
    commit()
    return Enrolled(
        counts["enrolled"], counts["replaced"], counts["present"], recapture, hits, notes=notes, failures=failures
    )


def _prepare(gallery: Gallery, identity: str, one: Input, reader: Reader, recipe: bytes, filing: Filing) -> _Prepared:
    name = str(one)
    try:
        with naming(name):
            check_new_identity(identity)
        entries = one.entries(reader)
        if filing.position is not None and len(entries) > 1:
            raise ThenarError(f"{name}: it holds {len(entries)} prints, and `position=` is for one; leave that out")
    except ThenarError as error:
        return _Prepared(failures=[error.detached()])

    recipe += repr((filing.position, one.edits)).encode() * (filing.position is not None or bool(one.edits))
    digest = digest_of(entries[0])
    prepared = _Prepared()
    for entry in entries:
        whole = not reader.region and not entry.record.region
        source = digest + str(entry.number).encode().hex()
        facts = Facts(filing.meta, filing.unsolved, source, whole=whole, edited=bool(one.edits))
        stored_name = PurePath(name).name + entry.name.removeprefix(name)
        keeps = filing.keep_images and entry.record.pixels is not None
        try:
            with naming(entry.name):
                held = gallery.reading_of(identity, facts, recipe, with_image=keeps)
            if held:
                prepared.present.append(Enrolment(identity, held, stored_name, facts))
                continue
            print_ = one.decode(reader, entry)
            if not len(print_.template):
                raise NoRidgesError(f"{entry.name}: it has no minutiae, so it could never be found; scan it again")
            image = _kept_image(entry, print_.template.ppi) if keeps else b""
        except ThenarError as error:
            prepared.failures.append(error.detached())
            continue
        template = print_.template if filing.position is None else print_.template.with_position(filing.position)
        prepared.notes += notes_on(print_)
        if template.verdict == "recapture" and not filing.unsolved:
            prepared.recapture.append(Recapture(entry.name, identity, template.quality, print_.reasons))
        prepared.enrolments.append(Enrolment(identity, template, stored_name, facts, image, recipe))
    return prepared


def _kept_image(entry: Entry, ppi: float) -> bytes:
    with naming(entry.name):
        return keep_record(entry.record, entry.source if entry.number is None else None, ppi)

"""Adding prints to a gallery."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from thenar import _core
from thenar.base.errors import DamageWarning, NoRidgesError, ThenarError, naming
from thenar.base.messages import setting
from thenar.base.parallel import in_parallel
from thenar.base.printable import counted
from thenar.extraction.entries import part_latents
from thenar.extraction.inputs import Entry, ReadOptions
from thenar.formats.folders import passed_over
from thenar.formats.labels import hand_name
from thenar.formats.owners import Sample, label_people
from thenar.gallery.conflicts import Conflict, find_conflicts
from thenar.gallery.facts import Facts, checked_meta
from thenar.gallery.gallery import Gallery
from thenar.gallery.hits import Hit
from thenar.gallery.kept import keep_record
from thenar.gallery.records import Enrolment
from thenar.model.identities import check_new_identity
from thenar.model.positions import SLAPS
from thenar.model.template import Template
from thenar.operations.executor import LOCAL, Executor
from thenar.operations.inputs import Input, digest_of, identify_files, notes_on, overruled
from thenar.operations.results import Result, damage_failures
from thenar.operations.search import candidate_json

BATCH = 2048  # prints
COMMIT_INTERVAL = 1.0  # seconds; the most work that an interruption loses


@dataclass(frozen=True)
class Filing:
    """What is stored with each print."""

    meta: dict[str, str] = field(default_factory=dict)
    keep_images: bool = False
    unsolved: bool = False
    check: bool = False  # a print that conflicts with an enrolled one is not stored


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
    left_out: list[str]  # the reason for each print in a file that may be someone else's
    conflicts: list[Conflict]
    numbers: list[int]  # of the prints, whether they were new or not

    @property
    def failed(self) -> bool:
        return bool(self.failures or self.conflicts)

    def to_json(self) -> dict[str, Any]:
        return {
            "enrolled": self.enrolled,
            "replaced": self.replaced,
            "present": self.present,
            "recapture": [asdict(poor) | {"reasons": list(poor.reasons)} for poor in self.recapture],
            "hits": list(map(candidate_json, self.hits)),
            "conflicts": list(map(candidate_json, self.conflicts)),
            "failed": len(self.failures),
            "failures": [failure.message for failure in self.failures],
            "left_out": self.left_out,
            "passed_over": self.passed_over,
        }


@dataclass
class _Prepared:
    """What became of one input's prints."""

    enrolments: list[Enrolment] = field(default_factory=list)
    present: dict[int, Enrolment] = field(default_factory=dict)  # by number
    recapture: list[Recapture] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[ThenarError] = field(default_factory=list)


def enroll_files(
    gallery: Gallery,
    paths: list[Path],
    options: ReadOptions,
    *,
    identity: str | None = None,
    labels: str = "stem",
    number: int | None = None,
    filing: Filing = PLAIN,
    executor: Executor = LOCAL,
) -> Enrolled:
    """`enroll` for files and folders, all under `identity` or else each under its label."""
    samples = identify_files(paths, identity, labels, label_people)
    samples = [sample for sample in samples if sample.path.resolve() != gallery.path]
    _refuse_parted_people(gallery, samples)
    inputs = [
        (one.identity, Input(one.path, number=number, ppi=one.ppi, position=one.position, meta=one.facts))
        for one in samples
    ]
    used = [Path(labels), gallery.path, Path(f"{gallery.path}.cache"), *(sample.path for sample in samples)]
    unused = passed_over(paths, used)
    done = enroll(gallery, inputs, options, filing=filing, executor=executor)
    notes = overruled(samples, options.ppi, options.position, filing.meta)
    return replace(done, notes=notes + done.notes, passed_over=unused)


def _refuse_parted_people(gallery: Gallery, samples: list[Sample]) -> None:
    """Refuses to enrol ann beside ann_l or ann/palms: her prints would be stored twice, and outlast her erasure."""
    people = {name: one.identity for one in samples for name in (hand_name(one), "/".join([one.identity, *one.parts]))}
    whole = {sample.identity for sample in samples}
    parted = [name for name, unsolved in gallery.in_use(sorted(people.keys() - whole)).items() if not unsolved]
    if parted:
        example = f", such as {parted[0]!r} to {people[parted[0]]!r}"
        raise ThenarError(
            f"{gallery.path} has {counted(len(parted), 'identity', 'identities')} for only a hand or a subfolder of "
            "these people, so nothing was enrolled; first rename each to its person with "
            + setting("join", True)
            + example
        )


def enroll(
    gallery: Gallery,
    inputs: Sequence[tuple[str, Input]],
    options: ReadOptions,
    *,
    filing: Filing = PLAIN,
    executor: Executor = LOCAL,
) -> Enrolled:
    """An input's prints go under the identity that it is paired with.

    One that is there already is extracted again only by other settings or another release, and then replaces the old.
    """
    if filing.unsolved and filing.check:
        raise ThenarError(setting("check", True) + " is for people's prints; search with a mark to learn whose it is")
    if filing.unsolved and options.mark is None:
        options = replace(options, mark=True)
    position = options.position  # which an input's own overrules
    options = executor.assign(replace(options, position=None))
    options_by_ppi = {one.ppi: one.adapt(options) for _, one in inputs}
    recipes = {ppi: adapted.fingerprint() + _core.VERSION.encode() for ppi, adapted in options_by_ppi.items()}
    gallery.upgrade()
    gallery, notices = gallery.collecting()
    known = gallery.in_use(dict.fromkeys(identity for identity, _ in inputs))
    counts = Counter[str]()
    notes: list[str] = []
    left_out: list[str] = []
    failures: list[ThenarError] = []
    recapture: list[Recapture] = []
    hits: list[Hit] = []
    conflicts: list[Conflict] = []
    numbers: list[int] = []
    waiting: list[Enrolment] = []
    present: list[Enrolment] = []

    def prepare(labelled: tuple[str, Input]) -> _Prepared:
        identity, one = labelled
        one = replace(one, position=position) if one.position is None else one
        holder = gallery if identity in known else None
        return executor.decode(_prepare, holder, identity, one, options_by_ppi[one.ppi], recipes[one.ppi], filing)

    def conflicts_of(prepared: _Prepared) -> list[Conflict]:
        checked = [*prepared.enrolments, *prepared.present.values()] if filing.check else []
        return [conflict for one in checked for conflict in find_conflicts(gallery, one, executor.workers)]

    def commit() -> None:
        insertions = gallery.insert(waiting) if waiting else []
        for enrolment, insertion in zip(waiting, insertions, strict=True):
            numbers.append(insertion.number)
            if insertion.new and insertion.replaced:
                counts["replaced"] += 1
                notes.append(f"{enrolment.name}: replaced the template that {enrolment.identity} had from it")
            else:
                counts["enrolled" if insertion.new else "present"] += 1
        # Prints that were enrolled already are searched too, so that a rerun reports the hits of an interrupted run.
        hits.extend(gallery.hits_of([*present, *waiting], executor.workers))
        counts["present"] += len(present)
        present.clear()
        waiting.clear()

    committed = time.monotonic()
    with closing(in_parallel(prepare, inputs, executor.slots)) as batch:  # Ctrl-C in a commit must stop the jobs too
        for prepared in executor.progress(batch, "Enrolling", len(inputs)):
            present += prepared.present.values()
            numbers += prepared.present
            notes += prepared.notes + prepared.left_out
            left_out += prepared.left_out
            failures += prepared.failures
            found = conflicts_of(prepared)
            conflicts += found
            if not found:  # a file's prints are one person's, so one conflict puts them all in doubt
                recapture += prepared.recapture
                waiting += prepared.enrolments
            due = len(waiting) + len(present) >= BATCH or time.monotonic() > committed + COMMIT_INTERVAL
            if due or filing.check:  # the next file is checked against this one too
                commit()
                committed = time.monotonic()
    commit()
    return Enrolled(
        counts["enrolled"],
        counts["replaced"],
        counts["present"],
        recapture,
        hits,
        left_out,
        conflicts,
        numbers,
        notes=notes,
        failures=failures + damage_failures(gallery.path, notices[DamageWarning]),
    )


def _prepare(
    gallery: Gallery | None, identity: str, one: Input, options: ReadOptions, recipe: bytes, filing: Filing
) -> _Prepared:
    """With no gallery, the identity is new. Looking for each of its prints would slow a bulk enrolment by a quarter."""
    name = str(one)
    position = one.position
    try:
        with naming(name):
            check_new_identity(identity)
            filing = replace(filing, meta=checked_meta(filing.meta | one.meta))
        entries, left_out = _own_entries(one.entries(options), identity, filing.unsolved)
        own = [entry for entry in entries if not entry.within] if position in SLAPS else entries
        if position is not None and len(own) > 1:
            raise ThenarError(f"{name}: it holds {len(entries)} prints, and a position is for one; leave that out")
    except ThenarError as error:
        return _Prepared(failures=[error.detached()])

    recipe += repr((position, one.edits)).encode()
    digest = digest_of(entries[0])
    prepared = _Prepared(left_out=left_out)
    for entry in entries:
        whole = not options.region and not entry.record.region
        source = digest + str(entry.number).encode().hex()
        facts = Facts(filing.meta, filing.unsolved, source, whole=whole)
        stored_name = PurePath(name).name + entry.name.removeprefix(name)
        keeps = filing.keep_images and entry.record.pixels is not None
        try:
            with naming(entry.name):
                held = None if gallery is None else gallery.reading_of(identity, facts, recipe, with_image=keeps)
            if held:
                number, template = held
                prepared.present[number] = Enrolment(identity, template, stored_name, facts)
                continue
            print_ = one.decode(options, entry)
            if not len(print_.template):
                raise NoRidgesError(f"{entry.name}: it has no minutiae, so it could never be found; scan it again")
            image = _kept_image(entry, print_.template) if keeps else b""
        except ThenarError as error:
            prepared.failures.append(error.detached())
            continue
        template = entry.positioned(print_.template, position)
        prepared.notes += notes_on(print_)
        if entry.record.markup.latent and not filing.unsolved:
            prepared.notes.append(
                f"{entry.name}: this latent is now {identity}'s; if that is not proven, remove it, "
                "and file it as unsolved"
            )
        if template.verdict == "recapture" and not filing.unsolved:
            prepared.recapture.append(Recapture(entry.name, identity, template.quality, print_.reasons))
        facts = replace(facts, edited=print_.edited)
        prepared.enrolments.append(Enrolment(identity, template, stored_name, facts, image, recipe))
    return prepared


def _own_entries(entries: list[Entry], identity: str, unsolved: bool) -> tuple[list[Entry], list[str]]:
    """The entries that belong under the identity, and why each other does not."""
    kept, others = part_latents(entries, unsolved)
    if unsolved:
        why = f"it is a known print, so it was not filed under {identity}; enrol the file under its person too"
    else:
        why = f"it is a latent, so it did not become {identity}'s; enrol the file as unsolved too, under its case"
    return kept, [f"{entry.name}: {why}" for entry in others]


def _kept_image(entry: Entry, template: Template) -> bytes:
    with naming(entry.name):
        return keep_record(entry.in_colour or entry.record, entry.source if entry.number is None else None, template)

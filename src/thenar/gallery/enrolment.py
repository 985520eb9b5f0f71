"""Enrolling many files."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

from thenar import _core
from thenar.base.errors import ThenarError, naming
from thenar.base.parallel import Progress, in_parallel, silent
from thenar.extraction.inputs import Reader
from thenar.formats.labels import Sample
from thenar.gallery.cache import BATCH
from thenar.gallery.gallery import Gallery
from thenar.gallery.transaction import Enrolment
from thenar.model.identities import check_new_identity

COMMIT_INTERVAL = 1.0  # seconds; what an interruption can cost


@dataclass
class Tally:
    enrolled: int = 0
    replaced: int = 0  # took the place of an earlier reading of their file, or of a damaged copy
    present: int = 0  # were enrolled already
    failures: list[ThenarError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def enroll_files(
    gallery: Gallery, samples: Sequence[Sample], reader: Reader, workers: int, progress: Progress = silent
) -> Tally:
    """Every print in a file goes under that file's identity.

    One that is there already is extracted again only by other settings or another release, and then replaces the old.
    """
    recipe = reader.fingerprint() + _core.VERSION.encode()
    gallery.upgrade()
    tally, waiting, committed = Tally(), list[Enrolment](), time.monotonic()

    def prepare(sample: Sample) -> list[Enrolment | ThenarError | None]:
        try:
            with naming(sample.path):
                check_new_identity(sample.identity)
            entries = reader.entries(sample.path)
        except ThenarError as error:
            return [error.detached()]
        assert isinstance(entries[0].source, bytes)
        digest, results = hashlib.sha256(entries[0].source).digest(), list[Enrolment | ThenarError | None]()
        for entry in entries:
            source = digest + str(entry.number).encode()
            if gallery.has_source(sample.identity, source, recipe):
                results.append(None)
                continue
            try:
                print_ = reader.decode(entry)
                if not len(print_.template):
                    raise ThenarError(f"{entry.name}: it has no minutiae, so it could never be found; scan it again")
            except ThenarError as error:
                results.append(error.detached())
                continue
            tally.notes += filter(None, [print_.note])
            name = sample.path.name + entry.name.removeprefix(str(sample.path))
            results.append(Enrolment(sample.identity, print_.template, name, source, recipe))
        return results

    def commit() -> None:
        insertions = gallery.insert(waiting) if waiting else []
        for enrolment, insertion in zip(waiting, insertions, strict=True):
            if insertion.replaced:
                tally.replaced += 1
                tally.notes.append(f"{enrolment.name}: replaced the template that {enrolment.identity} had from it")
            elif insertion.key is None:
                tally.present += 1
            else:
                tally.enrolled += 1
        waiting.clear()

    with closing(in_parallel(prepare, samples, workers)) as prepared:  # Ctrl-C in a commit must stop the jobs too
        for results in progress(prepared, "Enrolling", len(samples)):
            tally.present += results.count(None)
            tally.failures += [result for result in results if isinstance(result, ThenarError)]
            waiting += [result for result in results if isinstance(result, Enrolment)]
            if len(waiting) >= BATCH or time.monotonic() > committed + COMMIT_INTERVAL:
                commit()
                committed = time.monotonic()
    commit()
    return tally

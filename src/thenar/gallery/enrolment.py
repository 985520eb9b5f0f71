"""Enrolling many files."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from thenar.errors import ThenarError, naming
from thenar.gallery import Enrolment, Gallery, check_identity
from thenar.gallery.cache import BATCH
from thenar.inputs import Reader
from thenar.labels import Sample
from thenar.parallel import Progress, in_parallel, silent

COMMIT_INTERVAL = 1.0  # seconds; what an interruption can cost


@dataclass
class Tally:
    enrolled: int = 0
    present: int = 0  # were enrolled already
    failures: list[ThenarError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def enroll_files(
    gallery: Gallery, samples: Sequence[Sample], reader: Reader, workers: int, progress: Progress = silent
) -> Tally:
    """Every print in a file goes under that file's identity. One that is there already is not extracted again."""
    tally, waiting, committed = Tally(), list[Enrolment](), time.monotonic()

    def prepare(sample: Sample) -> list[Enrolment | ThenarError | None]:
        try:
            with naming(sample.path):
                check_identity(sample.identity)
            entries = reader.entries(sample.path)
        except ThenarError as error:
            return [error.detached()]
        assert isinstance(entries[0].source, bytes)
        digest, results = hashlib.sha256(entries[0].source).digest(), list[Enrolment | ThenarError | None]()
        for entry in entries:
            source = digest + str(entry.number).encode()
            if gallery.has_source(sample.identity, source):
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
            results.append(Enrolment(sample.identity, print_.template, name, source))
        return results

    def commit() -> None:
        new = gallery.enroll_many(waiting) if waiting else 0
        tally.enrolled, tally.present = tally.enrolled + new, tally.present + len(waiting) - new
        waiting.clear()

    for results in progress(in_parallel(prepare, samples, workers), "Enrolling", len(samples)):
        tally.present += results.count(None)
        tally.failures += [result for result in results if isinstance(result, ThenarError)]
        waiting += [result for result in results if isinstance(result, Enrolment)]
        if len(waiting) >= BATCH or time.monotonic() > committed + COMMIT_INTERVAL:
            commit()
            committed = time.monotonic()
    commit()
    return tally

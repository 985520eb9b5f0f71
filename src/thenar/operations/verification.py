"""Is this print that of the person who claims it?"""

from dataclasses import dataclass
from typing import Any

from thenar.extraction.inputs import ReadOptions
from thenar.extraction.prints import Print
from thenar.gallery.candidates import Candidate
from thenar.gallery.gallery import Gallery
from thenar.matching.decisions import verification_threshold
from thenar.operations.comparison import Compared
from thenar.operations.executor import LOCAL, Executor
from thenar.operations.inputs import Input
from thenar.operations.results import Result
from thenar.operations.search import candidate_json


@dataclass(frozen=True)
class Verified(Compared):
    identity: str
    print: int  # the number of the one that fits best

    def to_json(self) -> dict[str, Any]:
        return {"identity": self.identity, "print": self.print, **super().to_json()}


@dataclass(frozen=True)
class OwnPrints(Result):
    """One person's prints as the candidates for a probe."""

    threshold: float
    candidates: list[Candidate]  # best first

    def to_json(self) -> dict[str, Any]:
        candidates = list(map(candidate_json, self.candidates))
        return {"threshold": self.threshold, "decision": self.candidates[0].decision, "candidates": candidates}


def rank_prints(
    gallery: Gallery, identity: str, probe: Input, options: ReadOptions, executor: Executor = LOCAL
) -> OwnPrints:
    """At the threshold of a verification."""
    gallery.require(identity)
    template = executor.decode(probe.read_alone, options).template
    numbers = gallery.numbers_of(identity)
    if not numbers:
        gallery.require(identity)  # they were erased while the probe was read
    threshold = verification_threshold(len(numbers))
    candidates = [gallery.candidate(number, template, threshold) for number in numbers]
    return OwnPrints(threshold, sorted(candidates, key=lambda one: -one.score))


def verify(
    gallery: Gallery,
    identity: str,
    probe: Input,
    options: ReadOptions,
    threshold: float | None = None,
    executor: Executor = LOCAL,
) -> Verified:
    gallery.require(identity)  # before any extraction
    template, notes = executor.decode(probe.read_alone, options)
    first = Print(str(probe), template)
    comparison = gallery.verify(identity, first.template, threshold=threshold)
    second = Print(f"print {comparison.print}", comparison.templates[1])
    return Verified(first, second, comparison, identity, comparison.print, notes=notes)

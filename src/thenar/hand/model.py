"""The enrolled hands."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from thenar.base.errors import LimitError, ThenarError
from thenar.base.files import PathLike
from thenar.base.messages import api, joined, setting
from thenar.hand import storage
from thenar.hand.description import CREASES, RIDGES, Description, Features, Scale, describe
from thenar.hand.elm import Elm
from thenar.hand.index import Index
from thenar.hand.region import Region
from thenar.model.identities import check_identity, check_new_identity, likeness, normalise, plain

MAX_PHOTOS = 50_000
THRESHOLD, THRESHOLD_GROWTH = 0.31, 0.015  # the second for each tenfold of photos

Outcome = Literal["enrolled", "replaced", "present"]


@dataclass(frozen=True)
class Candidate:
    identity: str
    score: float  # agreement of the creases or the ridges, from 0 to about 1
    match: bool


class Model:
    """It keeps each photo's descriptors and no photo, so people can be added and removed at any time."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self._hold([], [], {})

    @property
    def identities(self) -> list[str]:
        return sorted(self._rows)

    @property
    def threshold(self) -> float:
        """The least score that is a match. More photos give a stranger more chances."""
        return THRESHOLD + THRESHOLD_GROWTH * float(np.log10(max(len(self), 1)))

    @property
    def without_ridges(self) -> list[str]:
        """The identities that have no scan's ridges. A scan is compared with them by its creases, and often missed."""
        return sorted(self._rows.keys() - {self._owners[row] for row in self._scans()})

    def enroll(self, identity: str, regions: Iterable[Region | Description]) -> int:
        """Add photos of one hand, and return how many were new or replaced an earlier reading of themselves."""
        check_new_identity(identity)
        return sum(self.add(identity, region) != "present" for region in regions)

    def add(self, identity: str, region: Region | Description) -> Outcome:
        """Add one photo. If the hand has it already, the new reading takes the old one's place."""
        check_new_identity(identity)
        identity = self.spelling(identity)
        new = describe(region) if isinstance(region, Region) else region
        row = next((row for row in self._rows.get(identity, []) if _same_photo(self._descriptions[row], new)), None)
        if row is None:
            if len(self) == MAX_PHOTOS:
                raise LimitError(f"the model is at its limit of {MAX_PHOTOS} photos; start another")
            self._file_under(identity, len(self))
            self._owners.append(identity)
            self._descriptions.append(new)
        elif _adds_nothing(self._descriptions[row], new):
            return "present"
        else:
            self._descriptions[row] = new
        self._elms.clear()
        self._indexes.clear()
        return "enrolled" if row is None else "replaced"

    def spelling(self, identity: str) -> str:
        """As the model has the identity, however it is typed; or as it would store a new one."""
        if identity in self._rows:
            return identity
        same = [other for other in self._look_alikes.get(likeness(identity), []) if plain(other) == plain(identity)]
        return same[0] if len(same) == 1 else normalise(identity)

    def remove(self, identity: str, *, choice: int | None = None, look_alikes: bool = False) -> int:
        """Forget a hand, and return how many photos it had.

        If several identities look like this one, nothing is erased, and the error numbers them. Give one's number
        as `choice`, or erase them all with `look_alikes`.
        """
        spellings = self._to_remove(identity, choice, look_alikes)
        kept = [row for row, owner in enumerate(self._owners) if owner not in spellings]
        count = len(self) - len(kept)
        self._hold([self._owners[row] for row in kept], [self._descriptions[row] for row in kept], {})
        return count

    def sharing(self) -> list[list[str]]:
        """Each group of identities that have one photo in common, in the order of their enrolment."""
        holders = defaultdict(list)
        for owner, description in zip(self._owners, self._descriptions, strict=True):
            holders[description.creases.gist.tobytes()].append(owner)
        return list(map(list, dict.fromkeys(tuple(group) for group in holders.values() if len(group) > 1)))

    def classify(self, description: Description) -> np.ndarray:
        """The paper's plain method: the ELM's output for each of `identities`. It always favours somebody."""
        outputs = self._index(CREASES).classify(description.creases)
        if description.ridges and self._scans():
            outputs |= self._index(RIDGES).classify(description.ridges)
        return np.array([outputs[identity] for identity in self.identities])

    def identify(self, probe: Region | Description, top: int = 5) -> list[Candidate]:
        """The likeliest hands, best first. For a stranger, none has `match`."""
        scores = self._confirm(describe(probe) if isinstance(probe, Region) else probe)
        best: dict[str, float] = {}
        # A photo that was enrolled again under a corrected name ties with itself, and the later name comes first.
        for row in sorted(scores, key=lambda row: (scores[row], row), reverse=True):
            best.setdefault(self._owners[row], scores[row])
        return [Candidate(identity, score, score >= self.threshold) for identity, score in best.items()][:top]

    def save(self, path: PathLike) -> None:
        """Write the model whole or not at all, readable by its owner alone."""
        elms = {scale: self._index(scale).elm for scale in (CREASES, RIDGES) if self._features(scale)}
        storage.write(path, storage.Saved(self.seed, self._owners, self._descriptions, elms))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        saved = storage.read(path)
        model = cls(saved.seed)
        model._hold(saved.owners, saved.descriptions, saved.elms)
        return model

    def __len__(self) -> int:
        """How many photos there are."""
        return len(self._owners)

    def _hold(self, owners: list[str], descriptions: list[Description], elms: dict[Scale, Elm]) -> None:
        self._owners = owners
        self._descriptions = descriptions
        self._elms = elms
        self._indexes: dict[Scale, Index] = {}
        self._rows: dict[str, list[int]] = {}
        self._look_alikes: dict[str, list[str]] = {}  # by likeness
        for row, owner in enumerate(owners):
            self._file_under(owner, row)

    def _file_under(self, identity: str, row: int) -> None:
        if identity not in self._rows:
            self._look_alikes.setdefault(likeness(identity), []).append(identity)
        self._rows.setdefault(identity, []).append(row)

    def _to_remove(self, identity: str, choice: int | None, look_alikes: bool) -> list[str]:
        check_identity(identity)
        spellings = sorted(self._look_alikes.get(likeness(identity), []))
        if not spellings:
            raise ThenarError(f"nobody is enrolled as {identity!r}; check the spelling")
        if choice is None and (look_alikes or list(map(plain, spellings)) == [plain(identity)]):
            return spellings
        if choice is not None and 1 <= choice <= len(spellings):
            return [spellings[choice - 1]]
        choices = [f"{name!a} (" + setting("choice", number) + ")" for number, name in enumerate(spellings, 1)]
        refusal = f"nothing was erased, as these look like {identity!r}: " + joined("; ", choices)
        advice = "Choose with " + setting("choice") + ", or erase them all with " + setting("look_alikes", True)
        raise ThenarError(refusal + ". Which is meant? " + advice)

    def _confirm(self, probe: Description) -> dict[int, float]:
        """Scores by row. Two scans are compared by their ridges, and any other pair by its creases."""
        if not probe.ridges or not (scans := self._scans()):
            return self._index(CREASES).confirm(probe.creases)
        scores = {scans[place]: score for place, score in self._index(RIDGES).confirm(probe.ridges).items()}
        if len(scans) < len(self):
            scores |= self._index(CREASES).confirm(probe.creases, np.delete(np.arange(len(self)), scans))
        return scores

    def _scans(self) -> list[int]:
        return list(self._features(RIDGES))

    def _features(self, scale: Scale) -> dict[int, Features]:
        """By row, for the photos that are described at that scale."""
        features = (one.ridges if scale is RIDGES else one.creases for one in self._descriptions)
        return {row: one for row, one in enumerate(features) if one}

    def _index(self, scale: Scale) -> Index:
        if not len(self):
            raise ThenarError("nobody is enrolled; add a hand with " + api("Model.enroll"))
        if scale not in self._indexes:
            features = self._features(scale)
            owners = [self._owners[row] for row in features]
            self._indexes[scale] = Index(scale, owners, list(features.values()), self.seed, self._elms.get(scale))
        return self._indexes[scale]


def _same_photo(old: Description, new: Description) -> bool:
    return (bool(new.source) and old.source == new.source) or np.array_equal(old.creases.code, new.creases.code)


def _adds_nothing(old: Description, new: Description) -> bool:
    if not np.array_equal(old.creases.code, new.creases.code):
        return False
    return not new.ridges or (old.ridges is not None and np.array_equal(old.ridges.code, new.ridges.code))

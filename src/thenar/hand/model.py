"""The enrolled hands."""

import io
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from thenar.errors import ThenarError, naming
from thenar.files import PathLike, write_private
from thenar.gallery import check_identity
from thenar.hand import code
from thenar.hand.elm import HIDDEN, Elm
from thenar.hand.gist import gist
from thenar.hand.region import Region

FORMAT_VERSION, FIRST_RELEASE = 1, "0.1.0"
MAX_PHOTOS = 50_000
GIST_SIZE, CODE_SHAPE = 1024, (code.SIZE, code.SIZE, 4)
NOMINEES = 3  # people whom the ELM puts forward
SHORTLIST, FINALISTS = 16, 8  # photos that are tried at every warp, and then block by block
THRESHOLD, THRESHOLD_GROWTH = 0.31, 0.015  # the second for each tenfold of photos


@dataclass(frozen=True)
class Candidate:
    identity: str
    score: float  # agreement of the creases, from 0 to about 1
    match: bool


@dataclass(frozen=True)
class Description:
    gist: np.ndarray
    code: np.ndarray


def describe(region: Region) -> Description:
    return Description(gist(region.pixels), code.encode(region.pixels))


class Model:
    """It keeps each photo's descriptors and no photo, so people can be added and removed at any time."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self._owners: list[str] = []
        self._descriptions: list[Description] = []
        self._elm: Elm | None = None
        self._spectra: np.ndarray | None = None

    @property
    def identities(self) -> list[str]:
        return sorted(set(self._owners))

    @property
    def threshold(self) -> float:
        """The least score that is a match. More photos give a stranger more chances."""
        return THRESHOLD + THRESHOLD_GROWTH * float(np.log10(max(len(self), 1)))

    def enroll(self, identity: str, regions: Iterable[Region | Description]) -> int:
        """Add photos of one hand, and return how many were new."""
        check_identity(identity)
        before = len(self)
        known = {
            d.code.tobytes() for owner, d in zip(self._owners, self._descriptions, strict=True) if owner == identity
        }
        for description in (describe(r) if isinstance(r, Region) else r for r in regions):
            if len(self) == MAX_PHOTOS:
                raise ThenarError(f"the model is at its limit of {MAX_PHOTOS} photos; start another")
            if description.code.tobytes() not in known:
                known.add(description.code.tobytes())
                self._owners.append(identity)
                self._descriptions.append(description)
                self._elm = self._spectra = None
        return len(self) - before

    def remove(self, identity: str) -> int:
        """Forget a hand, and return how many photos it had."""
        if identity not in self._owners:
            raise ThenarError(f"nobody is enrolled as {identity!r}; check the spelling")
        before = len(self)
        self._descriptions = [d for owner, d in zip(self._owners, self._descriptions, strict=True) if owner != identity]
        self._owners = [owner for owner in self._owners if owner != identity]
        self._elm = self._spectra = None
        return before - len(self)

    def classify(self, description: Description) -> np.ndarray:
        """The paper's plain method: the ELM's output for each of `identities`. It always favours somebody."""
        return self._fitted().outputs(description.gist)

    def identify(self, probe: Region | Description, top: int = 5) -> list[Candidate]:
        """The likeliest hands, best first. For a stranger, none has `match`."""
        description = describe(probe) if isinstance(probe, Region) else probe
        nominees = np.argsort(-self.classify(description))[:NOMINEES]
        warped = [code.warp(description.code, *warp) for warp in code.WARPS]
        probes, spectra = np.array(list(map(code.spectrum, warped))), self._ready_spectra()

        # The ELM misses a badly shifted hand, so every photo also gets a quick look at all shifts.
        rough = code.best_shifts(probes[:1], spectra)[0][0]
        classes, shortlist = self._classes(), np.argsort(-rough)[:SHORTLIST].tolist()
        shortlist += [int(np.where(classes == nominee, rough, -1).argmax()) for nominee in nominees]
        photos = np.unique(shortlist)
        agreements, shifts = code.best_shifts(probes, spectra[photos])

        scores: dict[str, float] = {}
        for k in np.argsort(-agreements.max(0))[:FINALISTS]:
            warp, owner = agreements[:, k].argmax(), self._owners[photos[k]]
            score = code.agreement(warped[warp], self._descriptions[photos[k]].code, shifts[warp, k])
            scores[owner] = max(score, scores.get(owner, 0))
        ranked = sorted(scores.items(), key=lambda item: -item[1])[:top]
        return [Candidate(identity, score, score >= self.threshold) for identity, score in ranked]

    def save(self, path: PathLike) -> None:
        """Write the model whole or not at all, readable by its owner alone."""
        elm = (
            self._fitted()
            if len(self)
            else Elm(self.seed, np.zeros(GIST_SIZE), np.ones(GIST_SIZE), np.zeros((HIDDEN, 0)))
        )
        np.savez(
            buffer := io.BytesIO(),
            thenar_hand_model=FORMAT_VERSION,
            release=FIRST_RELEASE,
            seed=self.seed,
            owners=np.array(self._owners, str),
            gists=np.array([d.gist for d in self._descriptions], np.float32).reshape(-1, GIST_SIZE),
            codes=np.array([d.code for d in self._descriptions], np.int8).reshape(-1, *CODE_SHAPE),
            mean=elm.mean,
            spread=elm.spread,
            weights=elm.weights,
        )
        write_private(path, buffer.getvalue())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with naming(path), Path(path).open("rb") as file:
            try:
                saved = np.lib.npyio.NpzFile(file, allow_pickle=False)
                if saved["thenar_hand_model"] != FORMAT_VERSION:
                    raise ThenarError(f"the model has a later format, which needs Thenar {saved['release']} or later")
                if any(member.compress_type for member in zipfile.ZipFile(file).infolist()):
                    raise ValueError("a compressed member could be of any size")
                model = cls(int(saved["seed"]))
                model._owners = saved["owners"].tolist()
                gists, codes = (
                    saved["gists"].reshape(len(model), GIST_SIZE),
                    saved["codes"].reshape(len(model), *CODE_SHAPE),
                )
                model._descriptions = list(map(Description, gists, codes))
                mean, spread = (saved[name].reshape(GIST_SIZE) for name in ("mean", "spread"))
                model._elm = Elm(model.seed, mean, spread, saved["weights"].reshape(HIDDEN, len(model.identities)))
            except (
                zipfile.BadZipFile,
                KeyError,
                ValueError,
                TypeError,
                EOFError,
                MemoryError,
                NotImplementedError,
            ):
                raise ThenarError(
                    "this is no hand model, or a damaged one; make one with `thenar hand enroll`"
                ) from None
        return model

    def __len__(self) -> int:
        """How many photos there are."""
        return len(self._owners)

    def _classes(self) -> np.ndarray:
        numbers = {identity: number for number, identity in enumerate(self.identities)}
        return np.array([numbers[owner] for owner in self._owners])

    def _fitted(self) -> Elm:
        if not len(self):
            raise ThenarError("nobody is enrolled; add a hand with `thenar hand enroll`")
        self._elm = self._elm or Elm.fit(np.array([d.gist for d in self._descriptions]), self._classes(), self.seed)
        return self._elm

    def _ready_spectra(self) -> np.ndarray:
        if self._spectra is None:
            self._spectra = np.array([code.spectrum(description.code) for description in self._descriptions])
        return self._spectra

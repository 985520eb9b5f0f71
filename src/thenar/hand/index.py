"""Searching the photos that are described at one scale: the ELM nominates, and the codes confirm."""

import functools

import numpy as np

from thenar.hand import code
from thenar.hand.description import Features, Scale
from thenar.hand.elm import Elm

NOMINEES = 3  # people whom the ELM puts forward
SHORTLIST, FINALISTS = 16, 8  # photos that are tried at every warp, and then block by block


class Index:
    def __init__(
        self, scale: Scale, owners: list[str], features: list[Features], seed: int, elm: Elm | None = None
    ) -> None:
        self.scale = scale
        self.features = features
        self.identities = sorted(set(owners))
        numbers = {identity: number for number, identity in enumerate(self.identities)}
        self._classes = np.array([numbers[owner] for owner in owners], int)
        self.elm = elm or Elm.fit(np.array([one.gist for one in features]), self._classes, seed)

    def classify(self, probe: Features) -> dict[str, float]:
        return dict(zip(self.identities, self.elm.outputs(probe.gist).tolist(), strict=True))

    def confirm(self, probe: Features, among: np.ndarray | None = None) -> dict[int, float]:
        """The scores of the likeliest photos, by their places. `among` lists the places to search, if not all."""
        scale = self.scale
        places = np.arange(len(self.features)) if among is None else among
        spectra = self._spectra if among is None else self._spectra[among]
        classes = self._classes[places]
        present = np.unique(classes)
        nominees = present[np.argsort(-self.elm.outputs(probe.gist)[present])[:NOMINEES]]
        warped = [code.warp(probe.code, *warp, scale.harmonics) for warp in scale.warps]
        probes = np.array(list(map(code.spectrum, warped)))

        # The ELM misses a badly shifted hand, so every photo also gets a quick look at all shifts.
        rough = code.best_shifts(probes[: scale.rough_warps], spectra)[0].max(0)
        shortlist = np.argsort(-rough)[:SHORTLIST].tolist()
        shortlist += [int(np.where(classes == nominee, rough, -1).argmax()) for nominee in nominees]
        photos = np.unique(shortlist)
        agreements, shifts = code.best_shifts(probes, spectra[photos])

        scores = {}
        for k in np.argsort(-agreements.max(0))[:FINALISTS]:
            warp = agreements[:, k].argmax()
            place = int(places[photos[k]])
            agreement = code.agreement(warped[warp], self.features[place].code, shifts[warp, k], scale.slip)
            scores[place] = max(agreement, 0) ** scale.power
        return scores

    @functools.cached_property
    def _spectra(self) -> np.ndarray:
        return np.array([code.spectrum(one.code) for one in self.features])

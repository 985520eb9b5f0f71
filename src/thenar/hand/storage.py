"""A model's file: an uncompressed .npz with no pickle. Format 1 has no sources and no ridges."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from thenar.base.errors import DamagedStoreError, ThenarError, UnreadableError, naming
from thenar.base.files import PathLike, write_private
from thenar.base.messages import api
from thenar.hand.description import CREASES, RIDGES, Description, Features, Scale
from thenar.hand.elm import HIDDEN, Elm

FORMAT_VERSION, FIRST_RELEASE = 2, "0.3.0"
PREFIXES = {CREASES: "", RIDGES: "ridge_"}  # of the members' names
DAMAGE = (zipfile.BadZipFile, KeyError, ValueError, TypeError, EOFError, MemoryError, NotImplementedError)


@dataclass(frozen=True)
class Saved:
    seed: int
    owners: list[str]
    descriptions: list[Description]
    elms: dict[Scale, Elm]  # for the scales that have photos


def write(path: PathLike, saved: Saved) -> None:
    descriptions = saved.descriptions
    np.savez(
        buffer := io.BytesIO(),
        thenar_hand_model=FORMAT_VERSION,
        release=FIRST_RELEASE,
        seed=saved.seed,
        owners=np.array(saved.owners, str),
        sources=np.array([one.source for one in descriptions], str),
        scans=np.array([one.ridges is not None for one in descriptions], bool),
        **_members(CREASES, [one.creases for one in descriptions], saved.elms),
        **_members(RIDGES, [one.ridges for one in descriptions if one.ridges], saved.elms),
    )
    write_private(path, buffer.getvalue())


def read(path: PathLike) -> Saved:
    with naming(path, UnreadableError), Path(path).open("rb") as file:
        try:
            members = np.lib.npyio.NpzFile(file, allow_pickle=False)
            if any(member.compress_type for member in zipfile.ZipFile(file).infolist()):
                raise ValueError("a compressed member could be of any size")
            version = int(members["thenar_hand_model"])
            if version > FORMAT_VERSION:
                raise ThenarError(f"the model has a later format, which needs Thenar {members['release']} or later")
            return _saved(members, version)
        except DAMAGE:
            raise DamagedStoreError(
                "this is no hand model, or a damaged one; make one with " + api("Model.enroll")
            ) from None


def _members(scale: Scale, features: list[Features], elms: dict[Scale, Elm]) -> dict[str, Any]:
    if not features:
        return {}
    elm = elms[scale]
    members = {
        "gists": np.array([one.gist for one in features], np.float32),
        "codes": np.array([one.code for one in features], np.int8),
        "mean": elm.mean,
        "spread": elm.spread,
        "weights": elm.weights,
    }
    return {PREFIXES[scale] + name: values for name, values in members.items()}


def _saved(members: np.lib.npyio.NpzFile, version: int) -> Saved:
    seed = int(members["seed"])
    owners = members["owners"].tolist()
    count = len(owners)
    sources = members["sources"].reshape(count).tolist() if version > 1 else [""] * count
    scans = np.flatnonzero(members["scans"].reshape(count)).tolist() if version > 1 else []
    features: dict[Scale, dict[int, Features]] = {CREASES: {}, RIDGES: {}}
    elms = {}
    for scale, rows in ((CREASES, range(count)), (RIDGES, scans)):
        if not rows:
            continue
        prefix = PREFIXES[scale]
        gists = members[prefix + "gists"].reshape(len(rows), scale.gist_size)
        codes = members[prefix + "codes"].reshape(len(rows), *scale.code_shape)
        features[scale] = dict(zip(rows, map(Features, gists, codes), strict=True))
        mean, spread = (members[prefix + name].reshape(scale.gist_size) for name in ("mean", "spread"))
        weights = members[prefix + "weights"].reshape(HIDDEN, len({owners[row] for row in rows}))
        elms[scale] = Elm(seed, mean, spread, weights)
    descriptions = [
        Description(features[CREASES][row], features[RIDGES].get(row), sources[row]) for row in range(count)
    ]
    return Saved(seed, owners, descriptions, elms)

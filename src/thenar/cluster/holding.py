"""A worker's side of a search: the prints that it holds of each gallery."""

import asyncio
import hashlib
import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from thenar import _core
from thenar.cluster.watch import check_release
from thenar.matching.comparison import core_matcher
from thenar.matching.search import Selection
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.template import CURRENT_EXTRACTOR, Template

MAX_SETTINGS = 2  # for which a gallery is packed at once; each takes the whole memory again

Settings = tuple[Parameters, Calibration | None]


class Task(NamedTuple):
    settings: Settings
    probes: Sequence[Template]
    shortlists: list[int]  # a size for each
    among: Selection


class Share(NamedTuple):
    """One worker's part of a search's result."""

    scored: list[np.ndarray]  # for each probe
    outdated: int  # prints by an earlier extractor


def digest_of(keys: np.ndarray) -> bytes:
    return hashlib.sha256(np.sort(keys).tobytes()).digest()


class Shard:
    """Clients see a changing gallery at different moments, so it may hold more prints than one of them asks for."""

    def __init__(self, threads: int) -> None:
        self.lock = threading.Lock()
        self._threads = threads
        self._indexes: dict[object, _core.Index] = {}  # by settings, with the latest used at the end

    def held(self) -> np.ndarray:
        keys = [index.ids() for index in self._indexes.values()]
        return keys[0] if len(keys) == 1 else np.unique(np.concatenate([np.zeros(0, np.uint64), *keys]))

    def forget(self, keys: list[int]) -> None:
        for index in self._indexes.values():
            for key in np.intersect1d(index.ids(), np.array(keys, np.uint64)).tolist():
                index.remove(key)

    def surplus(self, keys: np.ndarray) -> np.ndarray:
        return np.setdiff1d(self.held(), keys)

    def lacking(self, settings: Settings, keys: np.ndarray) -> list[int]:
        return np.setdiff1d(keys, self._index(settings).ids()).tolist()

    def add(self, settings: Settings, contents: dict[int, bytes]) -> None:
        keys = self.lacking(settings, np.array(list(contents), np.uint64))
        self._index(settings).add(keys, [Template.from_bytes(contents[key]).core for key in keys], self._threads)

    def search_if_current(self, task: Task, digest: bytes) -> Share | None:
        """None unless it holds just the prints that have this digest."""
        keys = self._index(task.settings).ids()
        if digest_of(keys) != digest or len(self.held()) > len(keys):
            return None
        return self._search(task, task.among)

    def search_among(self, task: Task, keys: np.ndarray) -> tuple[Share, list[int]]:
        """The results for those of the keys that it holds, and the keys that it lacks."""
        only = np.sort(keys) if task.among.only is None else np.intersect1d(keys, task.among.only)
        return self._search(task, task.among._replace(only=only)), self.lacking(task.settings, keys)

    def _search(self, task: Task, among: Selection) -> Share:
        index = self._index(task.settings)
        scored = [
            index.search(probe.core, shortlist, self._threads, only=among.only, without=among.without)
            for probe, shortlist in zip(task.probes, task.shortlists, strict=True)
        ]
        return Share(scored, index.older_than(CURRENT_EXTRACTOR.revision))

    def _index(self, settings: Settings) -> _core.Index:
        parameters, calibration = settings
        name = parameters, calibration and calibration.text
        index = self._indexes.pop(name, None)
        self._indexes[name] = _core.Index(core_matcher(parameters, calibration)) if index is None else index
        if len(self._indexes) > MAX_SETTINGS:
            del self._indexes[next(iter(self._indexes))]
        return self._indexes[name]


SHARDS: dict[tuple[str, bytes], Shard] = {}  # by worker and gallery


async def serve(version: str, gallery: bytes, method: Callable, arguments: tuple, dask_worker: Any) -> Any:
    check_release(version)
    shard = SHARDS.setdefault((dask_worker.address, gallery), Shard(dask_worker.state.nthreads))

    def work() -> Any:
        with shard.lock:
            return method(shard, *arguments)

    return await asyncio.to_thread(work)  # the event loop must stay free for heartbeats

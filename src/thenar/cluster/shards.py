"""A gallery's prints shared out among workers, which keep them between searches.

Shards live in the workers' memory rather than as Dask futures, so that they outlast the client. Each call
says which prints the worker must hold, and a worker that holds any others refuses: no answer is partial.
"""

import asyncio
import hashlib
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

import thenar
from thenar import _core
from thenar.calibration import Calibration
from thenar.cluster import failing_loudly, worker_threads
from thenar.errors import ClusterError, ThenarError
from thenar.gallery.store import Store
from thenar.matching import core_matcher
from thenar.parallel import chunks, in_parallel
from thenar.parameters import Parameters
from thenar.template import Template

if TYPE_CHECKING:
    from distributed import Client

ATTEMPTS = 3


def _digest(keys: np.ndarray) -> bytes:
    return hashlib.sha256(np.sort(keys).tobytes()).digest()


@dataclass
class Shard:
    """On a worker."""

    index: _core.Index
    lock: threading.Lock = field(default_factory=threading.Lock)

    def keep(self, keys: np.ndarray, threads: int) -> list[int]:
        """Drop every other print, and return the keys that are still wanted."""
        for key in np.setdiff1d(self.index.ids(), keys).tolist():
            self.index.remove(key)
        return np.setdiff1d(keys, self.index.ids()).tolist()

    def add(self, contents: dict[int, bytes], threads: int) -> None:
        keys = np.setdiff1d(np.array(list(contents), np.uint64), self.index.ids()).tolist()
        self.index.add(keys, [Template.from_bytes(contents[key]).core for key in keys], threads)

    def search(
        self, digest: bytes, probes: Sequence[Template], shortlist: int, threads: int
    ) -> list[np.ndarray] | None:
        if _digest(self.index.ids()) != digest:
            return None
        return [self.index.search(probe.core, shortlist, threads) for probe in probes]


_SHARDS: dict[tuple[str, bytes], tuple[object, Shard]] = {}  # by worker and gallery


async def _serve(
    gallery: bytes, version: str, settings: tuple, method: Callable, arguments: tuple, dask_worker: Any
) -> Any:
    if version != thenar.__version__:
        raise ThenarError(f"a worker runs Thenar {thenar.__version__}; install {version} on all")
    parameters, calibration = settings
    name, identity = (dask_worker.address, gallery), (parameters, calibration and calibration.text)
    if name not in _SHARDS or _SHARDS[name][0] != identity:
        _SHARDS[name] = identity, Shard(_core.Index(core_matcher(parameters, calibration)))
    shard = _SHARDS[name][1]

    def work() -> Any:
        with shard.lock:
            return method(shard, *arguments, dask_worker.state.nthreads)

    return await asyncio.to_thread(work)  # the event loop must stay free for heartbeats


class Shards:
    """On the client."""

    def __init__(self, client: "Client", store: Store, parameters: Parameters, calibration: Calibration | None) -> None:
        self._client, self._store, self._settings = client, store, (parameters, calibration)

    def update(self) -> None:
        """Make the workers forget prints that were removed."""
        gallery, shares = self._plan()
        for worker, keys in shares.items():
            self._call(worker, gallery, Shard.keep, keys)

    def search(
        self, probes: Sequence[Template], top: int, exhaustive: bool, threads: int
    ) -> tuple[int, list[np.ndarray]]:
        for _ in range(ATTEMPTS - 1):
            try:
                return self._search(probes, top, exhaustive)
            except ClusterError:  # a worker was lost, or the gallery changed; the shares are worked out anew
                time.sleep(1)
        return self._search(probes, top, exhaustive)

    def _search(self, probes: Sequence[Template], top: int, exhaustive: bool) -> tuple[int, list[np.ndarray]]:
        gallery, shares = self._plan()
        count = sum(map(len, shares.values()))
        shortlist = 0 if exhaustive else max(_core.shortlist_size(count), top)

        def ask(worker: str) -> list[np.ndarray]:
            question = Shard.search, _digest(shares[worker]), probes, shortlist
            answer = self._call(worker, gallery, *question)
            if answer is None:
                self._fill(worker, gallery, shares[worker])
                answer = self._call(worker, gallery, *question)
            if answer is None:
                raise ClusterError("the gallery kept changing while the workers loaded it; search again")
            return answer

        answers = list(in_parallel(ask, list(shares), min(len(shares), 1024)))
        return count, [_merge(np.concatenate(parts), shortlist) for parts in zip(*answers, strict=True)]

    def _plan(self) -> tuple[bytes, dict[str, np.ndarray]]:
        """Each print goes to the worker that ranks it highest, so a lost worker moves only its own."""
        with self._store.reading() as db:
            gallery, keys = db.salt, db.keys()
        workers = list(worker_threads(self._client))
        best, owners = np.zeros(len(keys), np.uint64), np.zeros(len(keys), int)
        for number, worker in enumerate(workers):
            seed, odd = np.frombuffer(hashlib.sha256(worker.encode()).digest()[:16], np.uint64)
            rank = (keys ^ seed) * (odd | np.uint64(1))
            owners, best = np.where(rank > best, number, owners), np.maximum(rank, best)
        return hashlib.sha256(gallery).digest(), {
            worker: keys[owners == number] for number, worker in enumerate(workers)
        }

    def _fill(self, worker: str, gallery: bytes, keys: np.ndarray) -> None:
        for some in chunks(self._call(worker, gallery, Shard.keep, keys), 1024):
            with self._store.reading() as db:
                contents = {key: content for key in some if (content := db.template("key", key))}
            self._call(worker, gallery, Shard.add, contents)

    def _call(self, worker: str, gallery: bytes, method: Callable, *arguments: object) -> Any:
        with failing_loudly():
            return self._client.run(
                _serve, gallery, thenar.__version__, self._settings, method, arguments, workers=[worker]
            )[worker]


def _merge(found: np.ndarray, shortlist: int) -> np.ndarray:
    """Each shard kept a whole shortlist. Cutting their union in the core's order leaves one machine's."""
    if shortlist:
        unjudged = np.isinf(found["support"]).sum()  # the first stage passes these on top of the shortlist
        found = found[np.lexsort((found["id"], -found["support"]))[: shortlist + unjudged]]
    return found[np.lexsort((found["id"], -found["score"]))]

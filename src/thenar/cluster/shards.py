"""A gallery's prints shared out among workers, which keep them between searches.

Shards live in the workers' memory rather than as Dask futures, so that they outlast the client. Each search
says which prints a worker must search, and the worker says which it lacks: no answer is partial.
"""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from thenar._core import VERSION
from thenar.base.errors import ClusterError
from thenar.base.parallel import chunks, in_parallel
from thenar.cluster.holding import Shard, Share, Task, digest_of, serve
from thenar.cluster.watch import call_worker, wait_for_a_worker, worker_threads
from thenar.matching.search import Found, Request, merge
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.template import Template

if TYPE_CHECKING:
    from distributed import Client

ATTEMPTS = 3
BATCH = 1024  # prints sent at a time
MAX_THREADS = 1024


class Prints(Protocol):
    """Where the prints are stored. They may change at any time."""

    def snapshot(self) -> tuple[bytes, np.ndarray]:
        """A name for the store that is safe to give to workers, and the keys of all its prints."""

    def revision(self) -> int:
        """Changes whenever the prints do."""

    def templates(self, keys: list[int]) -> dict[int, bytes]:
        """Leaves out those that are removed or damaged."""

    def removed(self, keys: list[int]) -> list[int]:
        """Those of the keys that it no longer has."""


@dataclass(frozen=True)
class Plan:
    """Who holds what, at one moment."""

    gallery: bytes
    shares: dict[str, np.ndarray]  # each worker's keys


class Shards:
    """The client's side."""

    def __init__(
        self, client: "Client", prints: Prints, parameters: Parameters, calibration: Calibration | None
    ) -> None:
        self._client = client
        self._prints = prints
        self._settings = parameters, calibration

    def update(self) -> None:
        """Make the workers forget prints that were removed."""
        plan = self._plan()
        for worker in plan.shares:
            self._prune(plan, worker)

    def search(self, probes: Sequence[Template], request: Request) -> Found:
        plan = self._plan()
        for _ in range(ATTEMPTS - 1):
            try:
                return self._search(plan, probes, request)
            except ClusterError:  # a worker was lost or has joined; the shares are worked out anew
                time.sleep(1)
                wait_for_a_worker(self._client)
                plan = self._plan()
        return self._search(plan, probes, request)

    def _search(self, plan: Plan, probes: Sequence[Template], request: Request) -> Found:
        count = request.among.count(sum(map(len, plan.shares.values())))
        shortlists = [request.shortlist(probe, count) for probe in probes]
        task = Task(self._settings, probes, shortlists, request.among)

        def ask(worker: str) -> Share:
            keys = plan.shares[worker]
            found = self._call(plan, worker, Shard.search_if_current, task, digest_of(keys))
            if found is not None:
                return found
            self._prune(plan, worker)
            lacking = self._call(plan, worker, Shard.lacking, self._settings, keys)
            for _ in range(ATTEMPTS):
                self._fill(plan, worker, lacking)
                found, lacking = self._call(plan, worker, Shard.search_among, task, keys)
                if not any(map(self._prints.templates, chunks(lacking, BATCH))):  # they are removed or damaged
                    return found
            raise ClusterError("other searches keep replacing the workers' prints; give all the same settings")

        answers = list(in_parallel(ask, list(plan.shares), min(len(plan.shares), MAX_THREADS)))
        by_probe = zip(*(answer.scored for answer in answers), strict=True)
        return Found(count, list(map(merge, by_probe, shortlists)), sum(answer.outdated for answer in answers))

    def _plan(self) -> Plan:
        gallery, keys = self._prints.snapshot()
        workers = list(worker_threads(self._client))
        owners = _owners(keys, workers)
        shares = {worker: keys[owners == number] for number, worker in enumerate(workers)}
        return Plan(gallery, shares)

    def _prune(self, plan: Plan, worker: str) -> None:
        """Prints that were enrolled since the plan was made stay, for the searches that began later."""
        surplus = self._call(plan, worker, Shard.surplus, plan.shares[worker])
        workers = list(plan.shares)
        own = _owners(surplus, workers) == workers.index(worker)
        if unwanted := surplus[~own].tolist() + self._prints.removed(surplus[own].tolist()):
            self._call(plan, worker, Shard.forget, unwanted)

    def _fill(self, plan: Plan, worker: str, keys: list[int]) -> None:
        for some in chunks(keys, BATCH):
            revision = self._prints.revision()
            self._call(plan, worker, Shard.add, self._settings, self._prints.templates(some))
            if self._prints.revision() != revision and (
                removed := self._prints.removed(some)
            ):  # erased while on their way
                self._call(plan, worker, Shard.forget, removed)

    def _call(self, plan: Plan, worker: str, method: Callable, *arguments: object) -> Any:
        return call_worker(self._client, worker, serve, VERSION, plan.gallery, method, arguments)


def _owners(keys: np.ndarray, workers: list[str]) -> np.ndarray:
    """Each print goes to the worker that ranks it highest, so a lost worker moves only its own."""
    best, owners = np.zeros(len(keys), np.uint64), np.zeros(len(keys), int)
    for number, worker in enumerate(workers):
        seed, odd = np.frombuffer(hashlib.sha256(worker.encode()).digest()[:16], np.uint64)
        rank = (keys ^ seed) * (odd | np.uint64(1))
        owners = np.where(rank > best, number, owners)
        best = np.maximum(rank, best)
    return owners

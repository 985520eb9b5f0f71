"""A gallery's prints shared out among workers, which keep them between searches.

Shards live in the workers' memory rather than as Dask futures, so that they outlast the client. Each search
names the store's generation, and a worker answers only once it holds its whole share of that: no answer is partial.
"""

import functools
import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from thenar._core import VERSION
from thenar.base.errors import ClusterError
from thenar.base.parallel import chunks, in_parallel
from thenar.cluster.holding import Layout, Shard, Share, Task, serve
from thenar.cluster.watch import call_worker, wait_for_a_worker, worker_threads
from thenar.matching.search import FIRST_ROUND, LATER_ROUND, Found, Generation, Ranking, Request, Selection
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

    def snapshot(self, listed: bool) -> tuple[bytes, Generation, np.ndarray | None]:
        """A name for the store that is safe to give to workers, its generation, and if `listed` its sorted keys."""

    def keys_since(self, earlier: Generation, now: Generation) -> np.ndarray | None:
        """None unless prints were only added."""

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
    layout: Layout
    shares: dict[str, np.ndarray]  # each worker's keys; empty unless they were listed


class _KeysNeededError(Exception):
    """The workers cannot answer without the lists of their keys."""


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
        plan = self._plan(listed=True)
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
        """The keys are listed only after a removal, a change of workers, or a race with another client."""
        try:
            return self._take_rounds(plan, probes, request)
        except _KeysNeededError:
            return self._take_rounds(self._plan(listed=True), probes, request)

    def _take_rounds(self, plan: Plan, probes: Sequence[Template], request: Request) -> Found:
        count = request.among.count(plan.layout.generation.prints)
        answers = self._ask_all(plan, Task(self._settings, probes, request._replace(round=FIRST_ROUND), count))

        def later_round(probe: Template, keys: np.ndarray) -> list[Ranking]:
            task = Task(self._settings, [probe], request._replace(among=Selection(keys), round=LATER_ROUND), count)
            return [answer.rankings[0] for answer in self._ask_all(plan, task)]

        by_probe = zip(probes, zip(*(answer.rankings for answer in answers), strict=True), strict=True)
        rankings = [Ranking.merged(shares, functools.partial(later_round, probe)) for probe, shares in by_probe]
        likely = [key for ranking in rankings for key in ranking.likely()]
        if likely and not plan.shares and self._prints.removed(likely):  # its key may have been corrupted
            raise _KeysNeededError
        return Found(count, rankings, sum(answer.outdated for answer in answers))

    def _ask_all(self, plan: Plan, task: Task) -> list[Share]:
        ask = functools.partial(self._ask_by_keys if plan.shares else self._ask, plan, task)
        workers = plan.layout.workers
        answers = [answer for answer in in_parallel(ask, workers, min(len(workers), MAX_THREADS)) if answer]
        if len(answers) < len(workers):
            raise _KeysNeededError
        return answers

    def _ask(self, plan: Plan, task: Task, worker: str) -> Share | None:
        """None if the worker cannot answer without the list of its keys."""
        layout = plan.layout
        answer = self._call(plan, worker, Shard.search_if_current, task, layout)
        if isinstance(answer, Layout) and answer.workers == layout.workers:
            added = self._prints.keys_since(answer.generation, layout.generation)
            if added is not None:
                own = added[_owners(added, layout.workers) == layout.workers.index(worker)]
                self._fill(plan, worker, own.tolist())
                answer = self._call(plan, worker, Shard.search_grown, task, layout, answer, own)
        return answer if isinstance(answer, Share) else None

    def _ask_by_keys(self, plan: Plan, task: Task, worker: str) -> Share:
        keys = plan.shares[worker]
        self._prune(plan, worker)
        lacking = self._call(plan, worker, Shard.lacking, self._settings, keys)
        for _ in range(ATTEMPTS):
            self._fill(plan, worker, lacking)
            share, lacking = self._call(plan, worker, Shard.search_among, task, plan.layout, keys)
            if not any(map(self._prints.templates, chunks(lacking, BATCH))):  # they are removed or damaged
                return share
        raise ClusterError("other searches keep replacing the workers' prints; give all the same settings")

    def _plan(self, listed: bool = False) -> Plan:
        gallery, generation, keys = self._prints.snapshot(listed)
        workers = tuple(worker_threads(self._client))
        shares = {}
        if keys is not None:
            owners = _owners(keys, workers)
            shares = {worker: keys[owners == number] for number, worker in enumerate(workers)}
        return Plan(gallery, Layout(generation, workers), shares)

    def _prune(self, plan: Plan, worker: str) -> None:
        """Prints that were enrolled since the plan was made stay, for the searches that began later."""
        surplus = self._call(plan, worker, Shard.surplus, plan.shares[worker])
        workers = plan.layout.workers
        own = _owners(surplus, workers) == workers.index(worker)
        if unwanted := surplus[~own].tolist() + self._prints.removed(surplus[own].tolist()):
            self._call(plan, worker, Shard.forget, unwanted)

    def _fill(self, plan: Plan, worker: str, keys: list[int]) -> None:
        for some in chunks(keys, BATCH):
            revision = self._prints.revision()
            self._call(plan, worker, Shard.add, self._settings, self._prints.templates(some))
            changed = self._prints.revision() != revision
            if changed and (removed := self._prints.removed(some)):  # erased while on their way
                self._call(plan, worker, Shard.forget, removed)

    def _call(self, plan: Plan, worker: str, method: Callable, *arguments: object) -> Any:
        return call_worker(self._client, worker, serve, VERSION, plan.gallery, method, arguments)


def _owners(keys: np.ndarray, workers: Sequence[str]) -> np.ndarray:
    """Each print goes to the worker that ranks it highest, so a lost worker moves only its own."""
    best, owners = np.zeros(len(keys), np.uint64), np.zeros(len(keys), int)
    for number, worker in enumerate(workers):
        seed, odd = np.frombuffer(hashlib.sha256(worker.encode()).digest()[:16], np.uint64)
        rank = (keys ^ seed) * (odd | np.uint64(1))
        owners = np.where(rank > best, number, owners)
        best = np.maximum(rank, best)
    return owners

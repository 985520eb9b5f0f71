"""Waiting on a cluster. Dask itself waits without end for workers that are gone, so every wait keeps an eye on them."""

import asyncio
import concurrent.futures
import math
import threading
import time
import weakref
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from thenar import _core
from thenar.base.errors import ClusterError, ThenarError
from thenar.base.parallel import stop_if_abandoned

if TYPE_CHECKING:
    from distributed import Client, Future

POLL = 0.5  # seconds
RESTART_PATIENCE = 20.0  # seconds with no worker; time enough for Dask to restart one
PAUSE_PATIENCE = 300.0  # seconds with every worker paused for lack of memory, which a job that ends may free
SCHEDULER_PATIENCE = 60.0  # seconds
NO_WORKERS = "the cluster has no workers; start some as docs/clusters.md shows"


class WorkerLostError(ClusterError):
    """The worker that was asked has left the cluster."""


@contextmanager
def failing_loudly(what: str = "the cluster failed, so there is no answer") -> Iterator[None]:
    try:
        yield
    except ThenarError:
        raise
    except Exception as error:  # lost connections, killed workers and cancelled tasks have no common base
        raise ClusterError(f"{what} ({type(error).__name__}: {error}); check the scheduler and its workers") from None


def check_release(version: str) -> None:
    """On a worker, which may have joined at any time."""
    if version != _core.VERSION:
        raise ClusterError(f"a worker runs Thenar {_core.VERSION}; install {version} on all")


def worker_threads(client: "Client") -> dict[str, int]:
    threads = _threads(client, "ncores")
    if not threads:
        raise ClusterError(NO_WORKERS)
    return dict(sorted(threads.items()))


def wait_for_a_worker(client: "Client") -> str:
    while not (workers := _threads(client, "ncores")):
        _check_on(client, None, needs_memory=False)
        time.sleep(POLL)
    return next(iter(workers))


def task_result(client: "Client", task: "Future", worker: str | None = None) -> Any:
    """`worker` is the only one that may run the task, if there is such a one."""

    async def fetch() -> Any:
        return await task

    return _wait(client, fetch(), worker, needs_memory=True)


def call_worker(client: "Client", worker: str, function: Callable, *arguments: object) -> Any:
    """Run a function in one worker's process, outside the scheduler's tasks."""

    async def call() -> Any:
        return await client.run(function, *arguments, workers=[worker], asynchronous=True)

    with failing_loudly():
        return _wait(client, call(), worker, needs_memory=False)[worker]


def _wait(client: "Client", question: Coroutine, worker: str | None, needs_memory: bool) -> Any:
    answer = asyncio.run_coroutine_threadsafe(question, client.loop.asyncio_loop)
    try:
        while not concurrent.futures.wait([answer], POLL).done:
            _check_on(client, worker, needs_memory)
        return answer.result()
    finally:
        answer.cancel()


def _check_on(client: "Client", worker: str | None, needs_memory: bool) -> None:
    stop_if_abandoned()
    roll = _roll(client)
    workers = roll.call(client)
    if worker and worker not in workers and worker not in _threads(client, "ncores"):
        raise WorkerLostError(f"the worker {worker} was lost, so there is no answer; check the workers' logs")
    if needs_memory and roll.paused_for() > PAUSE_PATIENCE:
        raise ClusterError("every worker has paused for lack of memory; give them more, or add workers")


def _threads(client: "Client", question: str) -> dict[str, int]:
    """By worker: "ncores" asks the scheduler for all, and "ncores_running" for those that are not paused."""
    with failing_loudly("the scheduler does not answer"):
        return client.sync(getattr(client.scheduler, question), callback_timeout=SCHEDULER_PATIENCE)


class _Roll:
    """Which workers there are. All threads share one, so that they ask seldom and give up together."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._workers: dict[str, int] = {}
        self._asked = self._last_present = self._last_running = -math.inf

    def call(self, client: "Client") -> dict[str, int]:
        with self._lock:
            now = time.monotonic()
            if now > self._asked + RESTART_PATIENCE:  # nobody has been watching
                self._last_present = self._last_running = now
            if now > self._asked + POLL:
                self._workers = _threads(client, "ncores")
                if self._workers:
                    self._last_present = now
                if not self._workers or _threads(client, "ncores_running"):
                    self._last_running = now
                self._asked = now
            if self._asked > self._last_present + RESTART_PATIENCE:
                raise ClusterError(NO_WORKERS)
            return self._workers

    def paused_for(self) -> float:
        return self._asked - self._last_running


_ROLLS: "weakref.WeakKeyDictionary[Client, _Roll]" = weakref.WeakKeyDictionary()


def _roll(client: "Client") -> _Roll:
    return _ROLLS.setdefault(client, _Roll())

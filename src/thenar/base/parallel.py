"""Running one job over many inputs."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from thenar import _core
from thenar.base.errors import ThenarError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Passes items through while showing how far they have got; it is given a description and their number.
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]

_worker = threading.local()


def silent(items: Iterable[Item], description: str, total: int) -> Iterable[Item]:
    return items


def threads(workers: int) -> int:
    if workers == -1:
        return _core.available_threads()
    if not 1 <= workers <= 1024:
        raise ThenarError(f"workers is {workers}; give a count from 1 to 1024, or -1 for one a core")
    return workers


def chunks(items: Sequence[Item], size: int) -> list[list[Item]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def in_parallel(job: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Generator[Result, None, None]:
    """Results in order. Threads do, since the heavy stages release the GIL. Few results wait at a time."""
    count = threads(workers)
    # Starting a thread would cost a small request a twentieth of its time.
    if isinstance(items, Sequence) and len(items) == 1:
        yield job(items[0])
        return
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(count, initializer=abandon_on, initargs=(abandoned,))
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(job, item))
            if len(running) > 2 * count:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def abandon_on(event: threading.Event) -> None:
    """Makes this thread give up waiting once the event is set."""
    _worker.abandoned = event


def stop_if_abandoned() -> None:
    """For a job that waits. Ctrl-C reaches only the main thread, which then waits for the jobs to end."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        raise CancelledError


def attempt(job: Callable[[Item], Result], item: Item) -> Result | ThenarError:
    """The result, or the failure as a value, so that one bad input does not stop the rest."""
    try:
        return job(item)
    except ThenarError as error:
        return error.detached()

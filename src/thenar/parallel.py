"""Running one job over many inputs."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from thenar.errors import ThenarError
from thenar.matching import threads

Item = TypeVar("Item")
Result = TypeVar("Result")

# Passes items through while showing how far they have got; it is given a description and their number.
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]


def silent(items: Iterable[Item], description: str, total: int) -> Iterable[Item]:
    return items


def chunks(items: Sequence[Item], size: int) -> list[list[Item]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def in_parallel(job: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """Results in order. Threads do, since the heavy stages release the GIL. Few results wait at a time."""
    count = threads(workers)
    with ThreadPoolExecutor(count) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(job, item))
            if len(running) > 2 * count:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def attempt(job: Callable[[Item], Result], item: Item) -> Result | ThenarError:
    """The result, or the failure as a value, so that one bad input does not stop the rest."""
    try:
        return job(item)
    except ThenarError as error:
        return error.detached()

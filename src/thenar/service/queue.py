"""The bounded queues and their threads. Each kind of work has its own, so that none waits behind another."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Literal, TypeVar, get_args

from thenar.base.errors import BusyError
from thenar.base.parallel import abandon_on
from thenar.service.failures import FULL, ClientLeft

Work = Literal["search by templates", "search by an image", "change", "other"]
Result = TypeVar("Result")


class Queue:
    """Only the event loop's thread calls it."""

    def __init__(self, length: int, cores: int) -> None:
        self._length = length
        self._cores = cores
        self._pool = ThreadPoolExecutor(cores + 1)  # one more, since a job spends time waiting for the disk
        self.admitted = 0

    async def run(self, job: Callable[[int], Result], gone: asyncio.Future) -> Result:
        """The job is told how many threads to use: every core if it is alone. It ends early if its client is `gone`."""
        if self.admitted >= self._length:
            raise BusyError(FULL)
        abandoned = threading.Event()
        self.admitted += 1
        waiting = self._pool.submit(_until, abandoned, job, max(self._cores // self.admitted, 1))
        done = asyncio.wrap_future(waiting)
        try:
            await asyncio.wait([done, gone], return_when=asyncio.FIRST_COMPLETED)
            abandoned.set()
            if waiting.cancel():  # which a job that has begun cannot be
                raise ClientLeft
            return await done
        finally:  # which also comes early, when the service stops
            abandoned.set()
            done.cancel()
            self.admitted -= 1


def queues(length: int, cores: int) -> dict[Work, Queue]:
    return {work: Queue(length, cores) for work in get_args(Work)}


def _until(abandoned: threading.Event, job: Callable[[int], Result], threads: int) -> Result:
    abandon_on(abandoned)
    try:
        return job(threads)
    except CancelledError:  # it was waiting for the gallery's lock
        raise ClientLeft from None

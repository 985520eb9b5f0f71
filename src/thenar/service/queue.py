"""The bounded queue, and the threads that work it off."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from thenar.base.errors import BusyError
from thenar.formats.reading import MAX_FILE_SIZE
from thenar.service.failures import TooSlow

LARGEST_REQUEST = MAX_FILE_SIZE + (1 << 20)  # bytes; the library's limit, and room for the other fields
MOST_HELD = 2 * LARGEST_REQUEST  # bytes of all the uploads together, which are only ever in memory
FULL = "the service has all the work that it can hold; try again in a moment"

Result = TypeVar("Result")


class Queue:
    """Only the event loop's thread calls it."""

    def __init__(self, length: int, cores: int) -> None:
        self._length = length
        self._cores = cores
        self._pool = ThreadPoolExecutor(cores + 1)  # one more, since an enrolment spends time waiting for the disk
        self._held = 0
        self.admitted = 0

    @contextmanager
    def place(self) -> Iterator[Callable[[int], None]]:
        """Held from before a request's body is read until it is answered. It gives a way to claim the bytes."""
        if self.admitted >= self._length:
            raise BusyError(FULL)
        claimed = 0

        def claim(size: int) -> None:
            nonlocal claimed
            if self._held + size > MOST_HELD:
                raise BusyError(FULL)
            claimed += size
            self._held += size

        self.admitted += 1
        try:
            yield claim
        finally:
            self.admitted -= 1
            self._held -= claimed

    async def run(self, job: Callable[[int], Result], departure: Coroutine[None, None, None]) -> Result:
        """The job is told how many threads to use: every core if it is alone. It is dropped if its client leaves."""
        waiting = self._pool.submit(job, max(self._cores // max(self.admitted, 1), 1))
        done = asyncio.wrap_future(waiting)
        gone = asyncio.ensure_future(departure)
        either: list[asyncio.Future] = [done, gone]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        gone.cancel()
        if waiting.cancel():  # a job that has begun cannot be cancelled
            raise TooSlow("the client left before its turn came")
        return await done

"""The processes that decode uploads, so that no file can crash the service or take its memory."""

import asyncio
import functools
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

import anyio
import anyio.to_process

from thenar.base.errors import LimitError, ThenarError
from thenar.service.failures import ClientLeft

GIB = 1 << 30
MOST_MEMORY = 6 * GIB  # for one; 47 megapixels of palms take under 1 GiB
NICENESS = 5  # so that searches come first
LATE = 10  # seconds past its limit, at which a worker stops itself, as the service must have been killed


class Limits(NamedTuple):
    memory: int  # bytes
    seconds: int
    threads: int


class Workers:
    """Only the event loop's thread calls it."""

    def __init__(self, cores: int, memory: int, seconds: int) -> None:
        count = max(min(cores + 1, memory // GIB - 1), 2)
        self.limits = Limits(min(memory // 2, MOST_MEMORY), seconds, cores)
        self._all = asyncio.Semaphore(count)
        self._all_but_one = asyncio.Semaphore(count - 1)
        self._limiter = anyio.CapacityLimiter(count)

    async def run(self, job: Callable[[], Any], gone: asyncio.Future, *, is_probe: bool) -> Any:
        """The worker is killed once the client is `gone`. One is kept for the lone probes of searches."""
        with anyio.CancelScope() as scope:
            gone.add_done_callback(lambda _: scope.cancel())
            async with AsyncExitStack() as turns:
                if not is_probe:
                    await turns.enter_async_context(self._all_but_one)
                await turns.enter_async_context(self._all)
                return await self._run(job)
        raise ClientLeft

    async def _run(self, job: Callable[[], Any]) -> Any:
        in_worker: Callable[..., Any] = functools.partial(anyio.to_process.run_sync, limiter=self._limiter)
        try:
            with anyio.CancelScope(shield=True):  # AnyIO leaves a worker running if it is cancelled as it starts
                await in_worker(_confine, self.limits)
            with anyio.fail_after(self.limits.seconds):
                return await in_worker(_confined, self.limits, job, cancellable=True)
        except TimeoutError:
            raise LimitError(
                f"reading it took over the service's limit of {self.limits.seconds} seconds; "
                "crop it, or give fewer prints"
            ) from None
        except anyio.BrokenWorkerProcess:
            raise LimitError(
                f"reading it crashed, or took over the service's limit of {self.limits.memory / GIB:.1f} GiB; "
                "crop it, or save it as PNG"
            ) from None


def _confined(limits: Limits, job: Callable[[], Any]) -> Any:
    _confine(limits)
    _set_alarm(limits.seconds + LATE)
    try:
        return job()
    except Exception as error:
        if not isinstance(error, ThenarError):
            error.add_note(traceback.format_exc())  # which pickling would drop
        raise
    finally:
        _set_alarm(0)


def _set_alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)


@functools.cache
def _confine(limits: Limits) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", str(limits.threads))
    for stop in (signal.SIGINT, signal.SIGTERM):  # the service finishes its requests, and then stops its workers
        signal.signal(stop, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        os.nice(NICENESS)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the prints
        with suppress(ValueError):  # it has a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.memory, limits.memory))
        with suppress(OSError):  # where all together run out of memory, the kernel then kills a worker
            Path("/proc/self/oom_score_adj").write_text("1000")

"""Jobs that any worker can do. The scheduler runs one again if its worker dies."""

import functools
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from thenar import _core
from thenar.base.errors import ClusterError, OutOfMemoryError, ThenarError
from thenar.cluster.watch import (
    WorkerLostError,
    check_release,
    failing_loudly,
    task_result,
    wait_for_a_worker,
    worker_threads,
)
from thenar.extraction.inputs import Entry, ReadOptions
from thenar.extraction.prints import Print
from thenar.formats.images import square_pixels
from thenar.formats.reading import Source

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")


def run_on(client: "Client", job: Callable[..., Result], *arguments: object, worker: str | None = None) -> Result:
    from distributed import KilledWorker

    with failing_loudly():
        task = client.submit(_run, _core.VERSION, job, *arguments, pure=False, workers=worker)
        try:
            result = task_result(client, task, worker)
        except KilledWorker:
            raise WorkerLostError("workers keep dying, so there is no answer; check their logs and memory") from None
        finally:
            task.release()
    if isinstance(result, ThenarError):
        raise result
    return result


def _run(version: str, job: Callable[..., Result], *arguments: object) -> Result | ThenarError:
    """Failures come back as values. Dask would log them, and loses one whose traceback is too deep to send."""
    try:
        check_release(version)
        with failing_loudly("a job failed on its worker"):
            return job(*arguments)
    except ThenarError as error:
        return type(error)(error.message)


def slots(client: "Client | None", workers: int) -> int:
    """How many jobs to keep going. Each waits in a thread of this process."""
    return min(2 * sum(worker_threads(client).values()), 1024) if client else workers


class Turns:
    """Lets jobs run together, or one run alone."""

    def __init__(self) -> None:
        self._door = threading.Lock()
        self._changed = threading.Condition()
        self._running = 0

    @contextmanager
    def together(self) -> Iterator[None]:
        with self._door, self._changed:
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._door:
            with self._changed:
                self._changed.wait_for(lambda: not self._running)
            yield


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(ReadOptions):
    """Reads files here, and has their images extracted on the cluster."""

    client: Any = None
    sent: Any = None  # a future that holds the plain options with all their files, which each worker fetches once
    turns: Turns = field(default_factory=Turns)

    def for_references(self) -> ReadOptions:
        plain = ReadOptions(**{field.name: getattr(self, field.name) for field in fields(ReadOptions)})
        return on_cluster(plain.for_references(), self.client)

    def decode(self, entry: Entry) -> Print:
        if not entry.record.pixels:
            return super().decode(entry)
        job = functools.partial(_extract, entry.source, entry.number, entry.name, entry.ppi)
        try:
            result = self._run(job, entry.name)
        except ClusterError as error:
            raise ClusterError(f"{entry.name}: " + error.message) from None
        return replace(result, source=functools.partial(square_pixels, entry.record))

    def _run(self, job: Callable[..., Print], name: str) -> Print:
        """Dask blames every job that a dead worker had, so an image is blamed only if it kills one by itself."""
        with suppress(WorkerLostError), self.turns.together():
            return run_on(self.client, job, self.sent)
        with self.turns.alone():
            worker = wait_for_a_worker(self.client)
            try:
                return run_on(self.client, job, self.sent, worker=worker)
            except WorkerLostError:
                raise OutOfMemoryError(
                    f"{name}: each worker that tried it died, most likely for lack of memory; "
                    "crop it, or give the workers more"
                ) from None


def _extract(source: Source, number: int | None, name: str, ppi: float | None, options: ReadOptions) -> Print:
    entry = replace(options.choose(source, number, name), name=name, ppi=ppi)
    return replace(options.decode(entry), image=None, ridges=None, source=None, extraction=None)


def on_cluster(options: ReadOptions, client: "Client | None") -> ReadOptions:
    if not client:
        return options
    portable = options
    if options.registration:
        from thenar.extraction.registration.registrar import RegistrationFiles

        portable = replace(options, registration=RegistrationFiles.read(Path(options.registration)))
    # As a task rather than scattered data, so that the scheduler can make it again when workers are lost.
    with failing_loudly():
        sent = client.submit(functools.partial(replace, portable), key=f"options-{uuid.uuid4()}")
    return ClusterOptions(**vars(options), client=client, sent=sent)

"""Jobs that any worker can do. The scheduler runs one again if its worker dies."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

from numpy.typing import ArrayLike

from thenar.cluster import failing_loudly, worker_threads
from thenar.errors import ThenarError
from thenar.formats import Source
from thenar.inputs import Entry, Reader
from thenar.prints import Print
from thenar.template import Template

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")


def run_on(client: "Client", job: Callable[..., Result], *arguments: object) -> Result:
    with failing_loudly():
        return client.submit(job, *arguments, pure=False).result()


def slots(client: "Client | None", workers: int) -> int:
    """How many jobs to keep going. Each waits in a thread of this process."""
    return min(2 * sum(worker_threads(client).values()), 1024) if client else workers


@dataclass(frozen=True)
class ClusterReader(Reader):
    """Reads files here, and has their images extracted on the cluster."""

    client: Any = None

    def decode(self, entry: Entry, region: ArrayLike | None = None) -> Print:
        if not entry.record.pixels:
            return super().decode(entry)
        plain = Reader(*(getattr(self, field.name) for field in fields(Reader)))
        job = functools.partial(_extract, plain, entry.source, entry.number, entry.name)
        result = run_on(self.client, job)
        if isinstance(result, ThenarError):
            raise result
        return Print(entry.name, result, source=entry.record.pixels)


def _extract(reader: Reader, source: Source, number: int | None, name: str) -> Template | ThenarError:
    try:
        return reader.decode(replace(reader.choose(source, number), name=name)).template
    except ThenarError as error:  # as a value, so that the worker does not log it as its own failure
        return error.detached()


def on_cluster(reader: Reader, client: "Client | None") -> Reader:
    return ClusterReader(**vars(reader), client=client) if client else reader

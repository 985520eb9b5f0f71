"""Spreading work over a Dask cluster. Workers need the same release of Thenar, but no shared disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import thenar
from thenar.errors import ClusterError, ThenarError, require

if TYPE_CHECKING:
    from distributed import Client


@contextmanager
def connect(address: str | None) -> Iterator["Client | None"]:
    """TLS certificates come from Dask's own configuration."""
    if not address:
        yield None
        return
    distributed = require("distributed", "cluster")
    with failing_loudly(f"{address}: no scheduler answered"):
        client = distributed.Client(address, set_as_default=False)
    with client:
        with failing_loudly():
            others = set(client.run(_version).values()) - {thenar.__version__}
        if others:
            raise ThenarError(f"{address}: some workers run Thenar {others.pop()}; install {thenar.__version__} on all")
        yield client


def _version() -> str:
    return thenar.__version__


def worker_threads(client: "Client") -> dict[str, int]:
    with failing_loudly():
        threads: dict[str, int] = client.nthreads()
    if not threads:
        raise ThenarError("the cluster has no workers; start some with `dask worker`")
    return dict(sorted(threads.items()))


@contextmanager
def failing_loudly(what: str = "the cluster failed, so there is no answer") -> Iterator[None]:
    try:
        yield
    except ThenarError:
        raise
    except Exception as error:  # lost connections, killed workers and cancelled tasks have no common base
        raise ClusterError(f"{what} ({type(error).__name__}: {error}); check the scheduler and its workers") from None

"""Spreading work over a Dask cluster. Workers need the same release of Thenar, but no shared disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from thenar.base.errors import require
from thenar.cluster.watch import failing_loudly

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
        yield client

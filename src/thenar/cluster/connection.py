"""Spreading work over a Dask cluster. Workers need the same release of Thenar, but no shared disk."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from thenar.base.addresses import is_loopback
from thenar.base.errors import ThenarError, require
from thenar.base.messages import setting
from thenar.cluster.watch import failing_loudly

if TYPE_CHECKING:
    from distributed import Client

PRIVATE_SCHEMES = ("tls", "wss", "inproc")  # encrypted, or within this process


@contextmanager
def connect(address: str | None, unencrypted: bool = False) -> Iterator["Client | None"]:
    """TLS certificates come from Dask's own configuration."""
    if not address:
        yield None
        return
    distributed = require("distributed", "cluster")
    if not unencrypted:
        _refuse_clear(address)
    with failing_loudly(f"{address}: no scheduler answered"):
        client = distributed.Client(address, set_as_default=False)
    with client:
        if not unencrypted:
            refuse_clear_links(client)
        yield client


def refuse_clear_links(client: "Client") -> None:
    """A scheduler on this machine may still have workers on others."""
    with failing_loudly():
        workers = client.nthreads()
    for address in (client.scheduler.address, *workers):
        _refuse_clear(address)


def _refuse_clear(address: str) -> None:
    from distributed.comm import parse_address

    scheme, location = parse_address(address)
    with suppress(ValueError):  # an address that makes no sense is not this machine's
        if scheme in PRIVATE_SCHEMES or is_loopback(urlsplit(f"//{location}").hostname or ""):
            return
    raise ThenarError(
        f"{address}: prints would cross the network in the clear; give the cluster TLS and a tls:// address, "
        "or give " + setting("unencrypted", True) + " if the network is private"
    )

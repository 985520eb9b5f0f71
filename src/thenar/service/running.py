"""Starting the service, and stopping it."""

import ctypes
import os
import platform
import signal
import socket
import ssl
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from thenar import _core
from thenar.base.addresses import is_loopback
from thenar.base.errors import ThenarError, require
from thenar.base.parallel import threads
from thenar.gallery.gallery import Gallery
from thenar.service.access import LOOPBACK_NAMES, Tokens

PORT = 8420
QUEUE = 32  # requests of each kind
KEEP_ALIVE = 75  # seconds; longer than most clients keep a connection, so that none is closed as it is reused
TIME_LIMIT = 120  # seconds to read one upload
GRACE = 20  # seconds that requests have to finish once the service is told to stop
LAST_GRACE = 3  # seconds more, for threads that cannot be cancelled
TRIM_EVERY = 5  # seconds


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = PORT
    certificate: Path | None = None
    key: Path | None = None
    behind_proxy: bool = False
    allowed_hosts: tuple[str, ...] = ()
    audit_log: Path | None = None
    queue: int = QUEUE
    workers: int = -1
    trusted_proxies: tuple[str, ...] = ()
    time_limit: int = TIME_LIMIT


@dataclass(frozen=True)
class Started:
    url: str
    tokens: Tokens
    created: bool  # whether the gallery was missing
    audit_log: Path


def require_extra() -> None:
    for module in ("fastapi", "uvicorn", "python_multipart", "prometheus_client", "anyio"):
        require(module, "serve")


def serve(gallery: Gallery, settings: Settings, announce: Callable[[Started], None], sample: bytes = b"") -> None:
    """Returns after SIGTERM or Ctrl-C, once every request has its answer or has had its GRACE."""
    require_extra()
    import uvicorn

    from thenar.service.app import build
    from thenar.service.audit import AuditLog
    from thenar.service.bodies import Room
    from thenar.service.failures import Wording
    from thenar.service.jobs import Jobs
    from thenar.service.queue import queues
    from thenar.service.workers import Workers

    local = is_loopback(settings.host)
    if not local and not settings.certificate and not settings.behind_proxy:
        raise ThenarError(
            f"other machines can reach {settings.host or 'every address'}, and prints and tokens would cross in the "
            "clear; give --certificate and --key, or --behind-proxy if a proxy adds TLS"
        )
    if settings.key and not settings.certificate:
        raise ThenarError("--key needs its --certificate")
    proxied = settings.behind_proxy or bool(settings.trusted_proxies)
    tokens = Tokens.from_environment(gallery.users, exposed=not local or proxied)
    audit_log = settings.audit_log or Path(f"{gallery.path}.audit")
    if audit_log.resolve() in (gallery.path, Path(f"{gallery.path}.cache")):
        raise ThenarError(f"{audit_log}: this is the gallery's own file; name another for the audit log")
    cores, memory = threads(settings.workers), _core.available_memory()
    _check_certificate(settings)

    with _listen(settings.host, settings.port) as listener:
        log = AuditLog(audit_log)
        created = gallery.create()
        workers = Workers(cores, memory, settings.time_limit)
        jobs = Jobs(gallery, Wording(gallery.path), queues(settings.queue, cores), workers, log, sample)
        config = uvicorn.Config(
            build(jobs, tokens, [*LOOPBACK_NAMES, settings.host, *settings.allowed_hosts], Room.within(memory)),
            lifespan="off",
            ws="none",
            log_level="error",  # a warning for each malformed request would let anybody fill the disk
            access_log=False,  # it would hold whatever a client put in an address, a token included
            server_header=False,
            proxy_headers=proxied,
            forwarded_allow_ips=list(settings.trusted_proxies) or None,
            timeout_keep_alive=KEEP_ALIVE,
            timeout_graceful_shutdown=GRACE,
            ssl_certfile=settings.certificate,
            ssl_keyfile=settings.key,
        )
        server = uvicorn.Server(config)
        for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn passes each on to the handler that it found
            signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        scheme = "https" if settings.certificate else "http"
        url = f"{scheme}://{host}:{listener.getsockname()[1]}/"
        announce(Started(url, tokens, created, audit_log))
        threading.Thread(target=_exit_in_time, args=[lambda: server.should_exit], daemon=True).start()
        if platform.libc_ver()[0] == "glibc":
            threading.Thread(target=_return_free_memory, daemon=True).start()
        server.run([listener])


def _return_free_memory() -> None:
    """Left alone, glibc keeps the gaps between what is in use, and resident memory creeps up."""
    while True:
        time.sleep(TRIM_EVERY)
        ctypes.CDLL(None).malloc_trim(0)


def _exit_in_time(is_stopping: Callable[[], bool]) -> None:
    """A long search cannot be interrupted, and Python would wait for it. A gallery survives a kill at any moment."""
    while not is_stopping():
        time.sleep(1)
    time.sleep(GRACE + LAST_GRACE)
    os._exit(0)


def _check_certificate(settings: Settings) -> None:
    if settings.certificate:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.certificate, settings.key)
        except OSError as error:
            raise ThenarError(
                f"{settings.certificate}: it cannot be used ({error.strerror}); give a PEM certificate and its --key"
            ) from None


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ThenarError(f"cannot listen on {host}, port {port}: {error.strerror}; choose another --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer on a kept connection waits 40 ms
    return listener

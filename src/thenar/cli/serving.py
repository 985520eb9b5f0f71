"""The `serve` command."""

import gc
from pathlib import Path
from typing import Annotated

from typer import Option

from thenar.base.printable import printable
from thenar.cli import options as o
from thenar.cli.output import progress
from thenar.gallery.gallery import Gallery
from thenar.service import running

OBJECTS_BETWEEN_COLLECTIONS = 2000  # a short command's setting would let a service's garbage pile up

Port = Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")]


def serve(
    path: o.GalleryFile,
    port: Port = running.PORT,
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs TLS.")] = "127.0.0.1",
    certificate: Annotated[Path | None, Option(help="A PEM file, for TLS.")] = None,
    key: Annotated[Path | None, Option(help="The certificate's private key.")] = None,
    behind_proxy: Annotated[bool, Option("--behind-proxy", help="A proxy in front of it adds TLS.")] = False,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name by which clients reach it; may be repeated.")
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        Option(metavar="ADDRESS", help="A proxy whose X-Forwarded-For names the client; may be repeated."),
    ] = None,
    audit_log: Annotated[Path | None, Option(help="In place of GALLERY.audit.")] = None,
    queue: Annotated[
        int, Option(min=1, help="How many requests of each kind may wait or run at once.")
    ] = running.QUEUE,
    time_limit: Annotated[
        int, Option(min=1, max=86_400, metavar="SECONDS", help="How long reading one upload may take.")
    ] = running.TIME_LIMIT,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
) -> None:
    """Serve a gallery over HTTP, with a page for examiners. It takes the tokens of its users, and THENAR_TOKEN."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    hosts, proxies = tuple(allow_host or ()), tuple(trusted_proxy or ())
    settings = running.Settings(
        host, port, certificate, key, behind_proxy, hosts, audit_log, queue, workers, proxies, time_limit
    )
    with Gallery(path, calibration=o.load_calibration(calibration), progress=progress) as gallery:
        running.serve(gallery, settings, lambda started: announce(path, started))


def announce(path: Path, started: running.Started) -> None:
    lines = [f"There was no gallery at {path}, so a new one was created."] if started.created else []
    lines.append(f"Serving {path} at {started.url} with its audit log in {started.audit_log}")
    for kind in started.tokens.made:
        lines.append(f"{'Token' if kind == 'full' else 'Read-only token'}: {started.tokens.shared[kind]}")
    if "full" in started.tokens.made:
        lines.append(f"Open {link(started)}")
    print(*map(printable, lines), sep="\n", flush=True)


def link(started: running.Started) -> str:
    """The token goes after the #, which a browser does not send to the server."""
    return f"{started.url}#token={started.tokens.shared['full']}"

"""The audit log, which has a line of JSON for each request."""

import datetime
import json
import logging
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from thenar.base.errors import UnexpectedError, naming
from thenar.base.files import make_private


@dataclass
class Visit:
    """One request. It holds neither a token nor anything of a print but its number."""

    client: str
    token: str | None = None  # its role
    action: str = "unknown"
    details: dict[str, object] = field(default_factory=dict)  # whom or what it was about
    status: int | None = None  # None while it runs


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        with naming(path):
            self._append(b"")
            if path.is_file():
                make_private(path)

    def begin(self, visit: Visit) -> None:
        """Called before a change, which is refused if it cannot be logged."""
        try:
            self._write(visit)
        except OSError as error:
            raise UnexpectedError(
                f"nothing was changed, as the audit log cannot be written: {error.strerror}"
            ) from None

    def close(self, visit: Visit) -> None:
        try:
            self._write(visit)
        except OSError as error:  # the work is done, so the client must still get its answer
            logging.getLogger(__name__).error("%s: the audit log cannot be written: %s", self._path, error.strerror)

    def _write(self, visit: Visit) -> None:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        self._append(json.dumps({"time": now, **asdict(visit)}).encode() + b"\n")

    def _append(self, line: bytes) -> None:
        """The file is opened each time, so that it can be moved away while the service runs."""
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            log.write(line)

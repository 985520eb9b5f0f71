"""The audit log, which has a line of JSON for each request."""

import datetime
import json
import logging
import os
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from thenar.base.errors import UnexpectedError, naming
from thenar.base.files import make_private

REFUSALS = (403, 405, 503)
MOST_REFUSALS = 10  # lines a minute for each token, and as many for all who have none


@dataclass
class Visit:
    """One request. It holds no token, no identity, and nothing of a print but its number or its file's hash."""

    client: str
    token: str | None = None  # its kind
    user: str | None = None
    action: str = "unknown"
    details: dict[str, object] = field(default_factory=dict)  # whom or what it was about
    status: int | None = None  # None while it runs

    @property
    def was_refused(self) -> bool:
        return self.token is None or self.action == "unknown" or self.status in REFUSALS


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._minute = 0
        self._refused = Counter[object]()  # in that minute, for each caller
        self._unlogged = 0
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
        """Only the event loop's thread calls it."""
        if visit.was_refused:
            if not self._has_room_for(visit):
                self._unlogged += 1
                return
            if self._unlogged:
                visit.details["unlogged_refusals"], self._unlogged = self._unlogged, 0
        try:
            self._write(visit)
        except OSError as error:  # the work is done, so the client must still get its answer
            logging.getLogger(__name__).error("%s: the audit log cannot be written: %s", self._path, error.strerror)

    def _has_room_for(self, refused: Visit) -> bool:
        if (minute := int(time.monotonic() // 60)) != self._minute:
            self._minute = minute
            self._refused.clear()
        self._refused[refused.token, refused.user] += 1
        return self._refused[refused.token, refused.user] <= MOST_REFUSALS

    def _write(self, visit: Visit) -> None:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        self._append(json.dumps({"time": now, **vars(visit)}).encode() + b"\n")

    def _append(self, line: bytes) -> None:
        """The file is opened each time, so that it can be moved away while the service runs."""
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            log.write(line)

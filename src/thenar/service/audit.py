"""What the service records of its requests: the audit log, and the counts for /metrics."""

import datetime
import json
import logging
import os
from collections import Counter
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
    def __init__(self, audit_log: Path) -> None:
        self._path = audit_log
        self._requests = Counter[tuple[str, int | None]]()
        self._seconds: dict[str, float] = {}
        with naming(audit_log):
            self._append(b"")
            if audit_log.is_file():
                make_private(audit_log)

    def begin(self, visit: Visit) -> None:
        """No change is made that the log does not have."""
        try:
            self._write(visit)
        except OSError as error:
            raise UnexpectedError(
                f"nothing was changed, as the audit log cannot be written: {error.strerror}"
            ) from None

    def close(self, visit: Visit, seconds: float) -> None:
        try:
            self._write(visit)
        except OSError as error:  # what is done must still be answered
            logging.getLogger(__name__).error("%s: the audit log cannot be written: %s", self._path, error.strerror)
        self._requests[visit.action, visit.status] += 1
        self._seconds[visit.action] = self._seconds.get(visit.action, 0) + seconds

    def metrics(self, gauges: dict[str, int]) -> str:
        """In Prometheus's text format."""
        lines = ["# TYPE thenar_requests_total counter"]
        for (action, status), count in sorted(self._requests.items()):
            lines.append(f'thenar_requests_total{{action="{action}",status="{status}"}} {count}')
        lines.append("# TYPE thenar_request_seconds_total counter")
        for action, seconds in sorted(self._seconds.items()):
            lines.append(f'thenar_request_seconds_total{{action="{action}"}} {seconds:.3f}')
        for name, value in gauges.items():
            lines += [f"# TYPE thenar_{name} gauge", f"thenar_{name} {value}"]
        return "\n".join(lines) + "\n"

    def _write(self, visit: Visit) -> None:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        self._append(json.dumps({"time": now, **asdict(visit)}).encode() + b"\n")

    def _append(self, line: bytes) -> None:
        """The file is opened each time, so that it can be moved away while the service runs."""
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            log.write(line)

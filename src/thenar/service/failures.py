"""Failures as HTTP gives them."""

import json
import re
from pathlib import Path
from typing import Any

from starlette.responses import Response

from thenar.base.errors import SETTING, ThenarError
from thenar.operations.results import Result, with_messages

RETRY_AFTER = 1  # seconds
STATUSES = {
    "invalid": 400,
    "unauthorised": 401,
    "forbidden": 403,
    "not_found": 404,
    "wrong_method": 405,
    "timeout": 408,
    "over_limit": 413,
    "unreadable": 422,
    "no_ridges": 422,
    "resolution": 422,
    "busy": 503,
    "out_of_memory": 503,
}  # any other kind is the server's own fault
CALLS = {"`Gallery.prints`": "GET /v1/identities", "`Gallery.enroll`": "POST /v1/identities/{id}/prints"}


class Unauthorised(ThenarError):
    kind = "unauthorised"


class Forbidden(ThenarError):
    kind = "forbidden"


class WrongMethod(ThenarError):
    kind = "wrong_method"


class TooSlow(ThenarError):
    kind = "timeout"


class Json(Response):
    """In ASCII, since a name need not be valid Unicode."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


class Wording:
    """The service's words for the library's messages."""

    def __init__(self, gallery: Path) -> None:
        self._gallery = gallery

    def __call__(self, message: str) -> str:
        message = message.replace(str(self._gallery), self._gallery.name)  # a client need not know the server's folders
        for name, route in CALLS.items():
            message = message.replace(name, route)
        return SETTING.sub(_as_field, message)

    def error(self, error: ThenarError, body: dict[str, Any] | None = None) -> Response:
        status = STATUSES.get(error.kind, 500)
        headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_AFTER)}}.get(status)
        return Json(with_messages((body or {}) | {"error": error.to_json()}, self), status, headers)

    def result(self, result: Result, answered: bool = True) -> Response:
        """One that is not `answered` is only its first failure, with the usual keys beside that."""
        if result.failures and not answered:
            return self.error(result.failures[0], result.to_json())
        return Json(with_messages(result.to_json(), self))


def _as_field(setting: re.Match[str]) -> str:
    value = setting["value"].lower()
    return f'the field "{setting["name"]}"' + f" as {value}" * bool(value)

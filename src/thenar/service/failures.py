"""Failures as HTTP gives them."""

import json
from pathlib import Path
from typing import Any

from pydantic_core import PydanticSerializationError, to_json
from starlette.responses import Response

from thenar.base.errors import ThenarError
from thenar.base.messages import Api, Remedy
from thenar.operations.results import Result, worded_json

RETRY_AFTER = 1  # seconds
FULL = "the service has all the work that it can hold; try again in a moment"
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
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 503: {"Retry-After": str(RETRY_AFTER)}}
CALLS = {
    "Gallery.cases": "GET /v1/cases",
    "Gallery.prints": "GET /v1/identities",
    "Gallery.enroll": "POST /v1/identities/{id}/prints",
}


class Unauthorised(ThenarError):
    kind = "unauthorised"


class Forbidden(ThenarError):
    kind = "forbidden"


class WrongMethod(ThenarError):
    kind = "wrong_method"


class TooSlow(ThenarError):
    kind = "timeout"


class ClientLeft(TooSlow):
    def __init__(self, message: str = "the client left before it was answered") -> None:
        super().__init__(message)


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        try:
            return to_json(content)  # a palm's pairs take it a quarter of the time
        except PydanticSerializationError:  # a file's name need not be valid Unicode
            return json.dumps(content).encode()


class Wording:
    """The service's words for the library's messages."""

    def __init__(self, gallery: Path) -> None:
        self._gallery = gallery

    def error(self, error: ThenarError, body: dict[str, Any] | None = None) -> Response:
        status = STATUSES.get(error.kind, 500)
        return Json(self._worded((body or {}) | {"error": error.to_json()}), status, HEADERS.get(status))

    def result(self, result: Result, answered: bool = True) -> Response:
        """One that is not `answered` is only its first failure, with the usual keys beside that."""
        if result.failures and not answered:
            return self.error(result.failures[0], result.to_json())
        return Json(self._worded(result.to_json()))

    def _worded(self, values: dict[str, Any]) -> dict[str, Any]:
        return worded_json(values, service_words, self._without_folders)

    def _without_folders(self, message: str) -> str:
        """A client need not know the server's folders, whichever library put them in the message."""
        return message.replace(str(self._gallery), self._gallery.name)


def service_words(remedy: Remedy) -> str:
    if isinstance(remedy, Api):
        return CALLS.get(remedy.name, str(remedy))
    field = f'the field "{remedy.name}"'
    return field if remedy.value is None else f"{field} as {remedy.value!r}".lower()

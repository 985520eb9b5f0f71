"""Reading a request's fields and files, for FastAPI to bind to a form.

Left to itself, FastAPI spools a large upload to the shared temporary folder, takes an upload that was cut short,
keeps the last of a repeated field, drops an empty one, and reads either the body or the query.
"""

from collections import Counter
from pathlib import PureWindowsPath
from typing import Any, get_origin

from pydantic import BaseModel
from starlette.datastructures import FormData, QueryParams, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request

from thenar.base.errors import ThenarError
from thenar.gallery.people import MOST_PROBES
from thenar.operations.inputs import Input

LONGEST_NAME = 255  # characters

Fields = list[tuple[str, Any]]  # each value is text or an Input


class _InMemory(MultiPartParser):
    spool_max_size = 0  # no limit
    ended = False

    def on_end(self) -> None:
        self.ended = True


class _Received(Request):
    """FastAPI finds all the fields in the form of a POST, and in the query of any other request."""

    fields: Fields

    async def form(self, **limits: Any) -> FormData:  # type: ignore[override]
        return FormData(self.fields)

    @property
    def query_params(self) -> QueryParams:
        return QueryParams(self.fields if self.method != "POST" else [])


async def received(request: Request, form: type[BaseModel]) -> Request:
    whole = _Received(request.scope, request.receive)
    whole.fields = [*request.query_params.multi_items(), *await _parts(request)]
    counts = Counter(name for name, _ in whole.fields)
    for name, value in whole.fields:
        field = form.model_fields.get(name)
        if field and get_origin(field.annotation) is not list:
            if counts[name] > 1:
                raise ThenarError(f"the field {name!r} is given twice; give it once")
            if value == "" and field.default != "":
                raise ThenarError(f"the field {name!r} is empty; give it a value, or leave it out")
    return whole


async def _parts(request: Request) -> Fields:
    has_body = int(request.headers.get("content-length", 0)) or "transfer-encoding" in request.headers
    if request.method != "POST" and not has_body:
        return []
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise ThenarError("the body must be multipart/form-data, with each print as a file")
    most_files = MOST_PROBES if request.method == "POST" else 0
    parser = _InMemory(request.headers, request.stream(), max_files=most_files)
    try:
        form = await parser.parse()
        if not parser.ended:  # its last field, which may be a filter, would be lost
            raise MultiPartException("It has no closing boundary.")
    except (MultiPartException, ClientDisconnect) as error:
        raise ThenarError(f"the upload is not whole multipart/form-data. {error}") from None
    parts: Fields = []
    for name, value in form.multi_items():
        if isinstance(value, UploadFile):
            own_name = PureWindowsPath(value.filename or "").name[:LONGEST_NAME]  # it splits at both kinds of slash
            parts.append((name, Input(await value.read(), own_name or name)))
            await value.close()
        else:
            parts.append((name, value))
    return parts

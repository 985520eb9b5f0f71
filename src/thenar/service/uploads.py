"""Reading a request's fields and files into a form's model.

FastAPI's own binding spools a large upload to the shared temporary folder, takes an upload that was cut short,
keeps the last of a repeated field, drops an empty one, and reads either the body or the query. It also studies
every field's type anew for each request, which costs a search a millisecond.
"""

from pathlib import PureWindowsPath
from typing import Any, get_origin

from pydantic import ValidationError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request

from thenar.base.errors import ThenarError
from thenar.gallery.people import MOST_PROBES
from thenar.operations.inputs import Input
from thenar.service.forms import Form

LONGEST_NAME = 255  # characters

Fields = list[tuple[str, Any]]  # each value is text or an Input


class _InMemory(MultiPartParser):
    spool_max_size = 0  # no limit
    ended = False

    def on_end(self) -> None:
        self.ended = True


async def received(request: Request, form: type[Form]) -> Form:
    given: dict[str, Any] = {}
    for name, value in [*request.query_params.multi_items(), *await _parts(request)]:
        field = form.model_fields.get(name)
        if field and get_origin(field.annotation) is list:
            given.setdefault(name, []).append(value)
            continue
        if field and name in given:
            raise ThenarError(f"the field {name!r} is given twice; give it once")
        if field and value == "" and field.default != "":
            raise ThenarError(f"the field {name!r} is empty; give it a value, or leave it out")
        given[name] = value
    try:
        return form.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        problem = "Upload it as a file, with a file name" if first["type"] == "is_instance_of" else first["msg"]
        raise ThenarError(f"the field {str(first['loc'][0])[:40]!r} is wrong. {problem}") from None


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

"""Putting the service together."""

import inspect
from collections.abc import Callable, Collection, Coroutine
from importlib import resources
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import FastAPI, Form, Query
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

from thenar._core import VERSION
from thenar.base.errors import NotFoundError, OutOfMemoryError, ThenarError, UnexpectedError, is_out_of_memory
from thenar.gallery.gallery import Gallery
from thenar.service.access import Tokens
from thenar.service.audit import AuditLog
from thenar.service.bodies import departure
from thenar.service.failures import STATUSES, Forbidden, Json, Wording, WrongMethod
from thenar.service.guard import Guard
from thenar.service.metrics import Metrics
from thenar.service.queue import Queue
from thenar.service.routes import ROUTES, Call, Route
from thenar.service.uploads import received

MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
NO_TELEMETRY: Any = dict.fromkeys(["tracing", "metrics", "logs", "operation_spans", "auto_configure"], False)
AUDITED = {"prints", "look_alikes", "unsolved", "keep_images", "check", "conclusion", "blind", "replaces"}  # fields
PATH_PARAMETERS = {"id": {"type": "string", "minLength": 1}, "number": {"type": "integer", "minimum": 1}}
TEXTS = {"type": "object", "properties": {"kind": {"type": "string"}, "message": {"type": "string"}}}
ERROR = {"type": "object", "required": ["error"], "properties": {"error": TEXTS}}

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


def build(
    gallery: Gallery, tokens: Tokens, hosts: Collection[str], queue: Queue, audit_log: AuditLog, sample: bytes = b""
) -> ASGIApp:
    say = Wording(gallery.path)
    metrics = Metrics(gallery, queue)
    # FastAPI's own pages of documentation would load scripts from elsewhere.
    app = FastAPI(
        title="Thenar", version=VERSION, docs_url=None, redoc_url=None, redirect_slashes=False, telemetry=NO_TELEMETRY
    )

    def add(route: Route) -> None:
        class Admitting(APIRoute):
            def get_route_handler(self) -> Handler:
                bind = super().get_route_handler()

                async def admit(request: Request) -> Response:
                    if route.changes and request.scope["visit"].token != "full":
                        raise Forbidden("this token may search, but not change the gallery; use the full one")
                    return await bind(await received(request, route.form))

                return admit

        binding = Form(media_type="multipart/form-data") if route.method == "POST" else Query()

        async def handle(request: Request, form: Annotated[route.form, binding]) -> Response:  # type: ignore[name-defined]
            visit = request.scope["visit"]
            visit.details |= form.model_dump(include=AUDITED, exclude_defaults=True)
            if route.changes:
                audit_log.begin(visit)

            def job(workers: int) -> Response:
                return route.job(form, Call(gallery, say, workers, visit.token, request.path_params, sample))

            return await queue.run(job, departure(request.receive))

        name = route.job.__name__
        app.router.add_api_route(
            route.path,
            handle,
            methods=[route.method],
            name=name,
            operation_id=name,
            description=inspect.getdoc(route.job),
            response_class=Response,
            responses=_responses(route),
            route_class_override=Admitting,
            openapi_extra={"parameters": _path_parameters(route)},
        )

    for route in ROUTES:
        add(route)

    @app.get("/healthz", operation_id="health", openapi_extra={"security": []})
    async def health() -> dict[str, str]:
        """Say that the service is running. It needs no token."""
        return {"status": "ok"}

    @app.get("/metrics", name="metrics", operation_id="metrics", response_class=PlainTextResponse)
    def give_metrics() -> str:
        """Give counts of requests and prints, in Prometheus's format."""
        return metrics.text()

    async def explain(request: Request, error: Exception) -> Response:
        return say.error(_explained(error))

    for kind in (ThenarError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, explain)
    public = ["/healthz", *_add_page(app)]
    app.openapi().update(security=[{"token": []}])
    app.openapi().setdefault("components", {})["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return Guard(
        app, tokens=tokens, hosts=hosts, public=public, queue=queue, audit_log=audit_log, metrics=metrics, wording=say
    )


def _add_page(app: FastAPI) -> list[str]:
    """The page's files hold no data, and a browser cannot send a token for them."""
    files = {
        "/" if file.name == "index.html" else f"/page/{file.name}": (file.read_bytes(), kind)
        for file in (resources.files("thenar.service") / "page").iterdir()
        if (kind := MEDIA_TYPES.get(PurePath(file.name).suffix))
    }

    async def page(request: Request) -> Response:
        content, kind = files[request.scope["path"]]
        return Response(content, media_type=kind)

    for path in files:
        app.add_route(path, page, include_in_schema=False)
    return list(files)


def _path_parameters(route: Route) -> list[dict[str, Any]]:
    return [
        {"name": name, "in": "path", "required": True, "schema": schema}
        for name, schema in PATH_PARAMETERS.items()
        if f"{{{name}" in route.path
    ]


def _responses(route: Route) -> dict[int | str, Any]:
    schema = {"type": "object"} if route.gives == Json.media_type else {"type": "string", "format": "binary"}
    responses: dict[int | str, Any] = {200: {"description": "The result", "content": {route.gives: {"schema": schema}}}}
    for status in sorted(set(STATUSES.values())):
        kinds = " or ".join(kind for kind, code in STATUSES.items() if code == status)
        responses[status] = {"description": f"An error: {kinds}", "content": {Json.media_type: {"schema": ERROR}}}
    return responses


def _explained(error: Exception) -> ThenarError:
    if isinstance(error, ThenarError):
        return error
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        problem = "Upload it as a file, with a file name" if first["type"] == "is_instance_of" else first["msg"]
        return ThenarError(f"the field {str(first['loc'][1])[:40]!r} is wrong. {problem}")
    if isinstance(error, HTTPException):
        kind = WrongMethod if error.status_code == STATUSES[WrongMethod.kind] else NotFoundError
        return kind("there is no such route; /openapi.json lists them")
    if is_out_of_memory(error):
        return OutOfMemoryError("the service has not enough memory for this now; try again, or crop the image")
    return UnexpectedError(f"unexpected {type(error).__name__}; the service's standard error has the details")

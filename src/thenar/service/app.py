"""Putting the service together."""

import inspect
from collections.abc import Callable, Collection, Coroutine
from importlib import resources
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import FastAPI, Form, Query
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

from thenar._core import VERSION
from thenar.base.errors import NotFoundError, OutOfMemoryError, ThenarError, UnexpectedError, is_out_of_memory
from thenar.service import answers
from thenar.service.access import Tokens
from thenar.service.bodies import Room
from thenar.service.failures import STATUSES, Forbidden, WrongMethod
from thenar.service.guard import HEALTH, Guard
from thenar.service.jobs import Jobs
from thenar.service.metrics import Metrics
from thenar.service.routes import ROUTES, Route
from thenar.service.uploads import received

MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
NO_TELEMETRY: Any = dict.fromkeys(["tracing", "metrics", "logs", "operation_spans", "auto_configure"], False)
PATH_PARAMETERS = {"id": {"type": "string", "minLength": 1}, "number": {"type": "integer", "minimum": 1}}

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


def build(jobs: Jobs, tokens: Tokens, hosts: Collection[str], room: Room) -> ASGIApp:
    say = jobs.say
    metrics = Metrics(jobs.gallery, jobs.queues.values())
    # FastAPI's own pages of documentation would load scripts from elsewhere.
    app = FastAPI(
        title="Thenar", version=VERSION, docs_url=None, redoc_url=None, redirect_slashes=False, telemetry=NO_TELEMETRY
    )

    def add(route: Route) -> None:
        class Admitting(APIRoute):
            def get_route_handler(self) -> Handler:
                async def admit(request: Request) -> Response:
                    if not (caller := request.scope["caller"]).may_act_as(route.role):
                        raise Forbidden(f"this needs the role {route.role}, and this token has the role {caller.role}")
                    return await handle(request, await received(request, route.form))

                return admit

        # FastAPI reads the annotation, for OpenAPI.
        binding = Form(media_type="multipart/form-data") if route.method == "POST" else Query()

        async def handle(request: Request, form: Annotated[route.form, binding]) -> Response:  # type: ignore[name-defined]
            return await jobs.run(route, form, request)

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

    @app.get(HEALTH, operation_id="health", openapi_extra={"security": []})
    async def health() -> answers.Health:
        """Say that the service is running. It needs no token."""
        return answers.Health(status="ok")

    @app.get("/metrics", name="metrics", operation_id="metrics", response_class=PlainTextResponse)
    def give_metrics() -> str:
        """Give counts of requests and prints, in Prometheus's format."""
        return metrics.text()

    async def explain(request: Request, error: Exception) -> Response:
        return say.error(_explained(error))

    for kind in (ThenarError, HTTPException, Exception):
        app.add_exception_handler(kind, explain)
    public = [HEALTH, *_add_page(app)]
    app.openapi().update(security=[{"token": []}])
    app.openapi().setdefault("components", {})["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return Guard(
        app,
        tokens=tokens,
        hosts=hosts,
        public=public,
        room=room,
        audit_log=jobs.audit_log,
        metrics=metrics,
        wording=say,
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
    responses: dict[int | str, Any] = {200: {"description": "The result"}}
    if isinstance(route.gives, str):
        responses[200]["content"] = {route.gives: {"schema": {"type": "string", "format": "binary"}}}
    else:
        responses[200]["model"] = route.gives
    for status in sorted(set(STATUSES.values())):
        kinds = " or ".join(kind for kind, code in STATUSES.items() if code == status)
        responses[status] = {"description": f"An error: {kinds}", "model": answers.Failure}
    return responses


def _explained(error: Exception) -> ThenarError:
    if isinstance(error, ThenarError):
        return error
    if isinstance(error, HTTPException):
        kind = WrongMethod if error.status_code == STATUSES[WrongMethod.kind] else NotFoundError
        return kind("there is no such route; /openapi.json lists them")
    if is_out_of_memory(error):
        return OutOfMemoryError("the service has not enough memory for this now; try again, or crop the image")
    return UnexpectedError(f"unexpected {type(error).__name__}; the service's standard error has the details")

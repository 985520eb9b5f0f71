"""Holding the service's answers to the models that describe them."""

from pydantic import TypeAdapter
from starlette.routing import compile_path

from thenar.service.routes import ROUTES


def route_of(request):
    same_method = (route for route in ROUTES if route.method == request.method)
    return next((route for route in same_method if compile_path(route.path)[0].match(request.url.path)), None)


def check_answer(answer):
    """The published schemas allow further keys, so that a client outlasts a release. The service must send none."""
    answer.read()
    route = route_of(answer.request)
    if route and answer.status_code == 200 and not isinstance(route.gives, str):
        TypeAdapter(route.gives).validate_json(answer.content, strict=True, extra="forbid")

"""Schemathesis sends what the OpenAPI description allows, and much that it does not."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from random_minutiae import pair
from schemathesis.specs.openapi.checks import content_type_conformance, status_code_conformance
from servers import TOKEN

from thenar.service.routes import ROUTES

AUTHORIZATION = {"Authorization": f"Bearer {TOKEN}"}
CHECKS = [schemathesis.checks.not_a_server_error, status_code_conformance, content_type_conformance]
FILES = ("print", "probe", "a", "b")
PRINT = pair(0, 80)[1].to_bytes()


@pytest.fixture(scope="module")
def schema(server):
    with server.client() as client:
        return schemathesis.openapi.from_dict(client.get("/openapi.json").json())


@pytest.mark.parametrize("name", [route.job.__name__ for route in ROUTES])
def test_no_request_is_the_servers_fault(server, schema, name):
    operation = schema.find_operation_by_id(name)
    cases = operation.as_strategy()
    if operation.method == "post":
        cases |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)

    @given(cases, st.booleans())
    @settings(suppress_health_check=list(HealthCheck))
    def send(case, real):
        if real and isinstance(case.body, dict):  # random bytes are refused early
            case.body |= {
                field: [PRINT] if isinstance(case.body[field], list) else PRINT for field in FILES if field in case.body
            }
        case.call_and_validate(base_url=server.url, headers=AUTHORIZATION, checks=CHECKS)

    send()

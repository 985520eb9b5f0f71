"""Schemathesis sends what the OpenAPI description allows, and much that it does not."""

import pytest
import schemathesis
from contract import check_answer, route_of
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from random_minutiae import pair
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)
from servers import TOKEN

from thenar.formats.images import encode_png
from thenar.service.routes import ROUTES

AUTHORIZATION = {"Authorization": f"Bearer {TOKEN}"}
CHECKS = [
    schemathesis.checks.not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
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


def test_the_answers_of_a_whole_case_keep_to_their_schemas(server, schema, patch):
    """Few of the requests above succeed, and those mostly with empty lists."""
    image = {"print": ("lift.png", encode_png(patch))}
    probe = {"probe": image["print"]}
    answered = set()

    def check(answer):
        check_answer(answer)
        assert answer.status_code == 200, answer.text
        route = route_of(answer.request)
        answer.request.read()
        schema.find_operation_by_id(route.job.__name__).validate_response(answer)
        answered.add(route)

    with server.client(event_hooks={"response": [check]}) as client:
        mark = client.post("/v1/cases/c/marks", files=image, data={"ruler": "0,0,500,0,25.4"}).json()["mark"]
        assert client.post("/v1/identities/cy/prints", files=image).json()["hits"]
        assert client.post("/v1/identities/di/prints?check=1", files=image).json()["conflicts"]
        print_ = client.get("/v1/cases/c").json()["hits"][0]["print"]
        for by, conclusion in (("a", "identification"), ("b", "exclusion")):
            fields = {"mark": mark, "print": print_, "by": by, "conclusion": conclusion}
            client.post("/v1/cases/c/conclusions", files={name: (None, str(value)) for name, value in fields.items()})
        for path in ("cases", "cases?blind=1", "identities?limit=1", "identities/cy", "status", f"prints/{print_}"):
            client.get(f"/v1/{path}")
        for path in ("verify", "candidates"):
            client.post(f"/v1/identities/cy/{path}", files=probe)
        for path in ("search", "search?one_person=1", f"prints/{print_}/fit", f"prints/{print_}/fit?blind=1"):
            client.post(f"/v1/{path}", files=probe)
        client.post("/v1/search", files=[*probe.items(), ("probe", b"nonsense")])
        client.post("/v1/compare", files=dict.fromkeys("ab", image["print"]))
        for path in ("inspect", "view"):
            client.post(f"/v1/{path}", files=image)
        client.delete("/v1/identities/cy")
        client.get("/v1/cases/c")
    assert answered == {route for route in ROUTES if not isinstance(route.gives, str)}

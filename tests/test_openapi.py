"""Schemathesis sends each route what its OpenAPI description allows, and what it forbids."""

import re

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)
from serving import letter, serving

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
LETTER = letter(1)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("openapi") / "data") as server:
        server.document = server.add(LETTER)
        yield server


@pytest.fixture(scope="module")
def spec(server):
    return schemathesis.openapi.from_dict(server.get("/openapi.json").json())


def aim_at_real_things(case, server):
    """Made-up ids would end nearly every case in a 404, before the code that matters."""
    summary = server.json("GET", server.document)
    real = {"document": summary["id"], "job": summary["job"]["id"], "block": "b2", "number": 1}
    case.path_parameters = {name: real[name] for name in case.path_parameters or {}}
    if not isinstance(case.body, dict):
        return
    for name, value in {"revision": summary["revision"], "file": LETTER}.items():
        if name in case.body:
            case.body[name] = value
    if isinstance(edit := case.body.get("edit"), dict):
        ids = [block["id"] for block in server.blocks(server.document)]
        edit |= {
            name: value for name, value in {"blocks": ids[-2:], "block": ids[-1], "page": 1}.items() if name in edit
        }


def test_the_description_says_which_routes_need_the_token(server):
    opened = set()
    with server.stranger() as other:
        for path, operations in other.get("/openapi.json").json()["paths"].items():
            for method, operation in operations.items():
                status = other.request(method, re.sub(r"{\w+}", "1", path)).status_code
                assert (status != 401) == ({} in operation["security"]), path
                assert str(status) in operation["responses"]
                opened |= {path} if status != 401 else set()
    assert opened == {"/api/parse", "/api/health", "/api/about", "/metrics"}


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_request_gets_a_server_error_or_an_undocumented_answer(server, spec, mode):
    operations = [result.ok() for result in spec.get_all_operations()]
    assert len(operations) > 20
    for operation in operations:
        if operation.query or operation.body or mode is GenerationMode.POSITIVE:
            probe(server, operation, mode)


def probe(server, operation, mode):
    examples = 40 if operation.path.endswith("corrections") else 10 if operation.query or operation.body else 2
    token = {"Authorization": f"Bearer {server.token}"}

    @given(operation.as_strategy(generation_mode=mode))
    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    def call(case):
        case.call_and_validate(base_url=server.url, headers=token, checks=CHECKS)
        if case.method.upper() != "DELETE":
            aim_at_real_things(case, server)
            case.call_and_validate(base_url=server.url, headers=token, checks=CHECKS)

    call()

"""Generated requests, valid and not: none may give a 5xx or a reply that is not described."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings, strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from rootdex.web import api
from support.texts import messy_texts

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
PARAMETERS = ["q", "category", "from", "to", "where", "after", "start", "column", "id"]
PARAMETERS += ["facet_search", "copies_of", "results", "predicted", "back", "seen", "typed"]


@pytest.fixture(scope="module")
def described(desk_client):
    return schemathesis.openapi.from_url(str(desk_client.base_url.join("/openapi.json")))


@pytest.mark.parametrize("route", api.router.routes, ids=lambda route: route.name)
def test_the_api(described, route):
    (method,) = route.methods
    operation = described[route.path][method]
    cases = operation.as_strategy()
    if operation.query or operation.body:
        cases |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)

    @given(cases)
    @settings(max_examples=50, suppress_health_check=list(HealthCheck))
    def check(case):
        case.call_and_validate(checks=CHECKS, timeout=60)

    check()


@given(st.dictionaries(st.sampled_from(PARAMETERS), messy_texts() | st.text(), max_size=3))
@settings(max_examples=40)
def test_the_pages(client, asked):
    replies = [
        client.get("/", params=asked, follow_redirects=True),
        client.get("/article", params={"id": "tr-001"} | asked),
        client.get("/model/held-out", params={"category": "spor", "predicted": "spor"} | asked),
        client.post("/article/correct", params={"id": "tr-001", "seen": ""} | asked, data=asked),
        client.post("/try", data={"text": " ".join(asked.values())}),
    ]
    assert max(reply.status_code for reply in replies) < 500

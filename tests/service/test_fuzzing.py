"""Schemathesis makes requests from the OpenAPI document, both valid and not."""

import os

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.servers.service import eventually

EXAMPLES = int(os.environ.get("SEMKIN_FUZZ_EXAMPLES", "12"))
REAL = {"ontology": "things", "corpus": "definitions", "collection": "fuzzed"}


def grounded(body, measure):
    """Random names are all refused at the door. With real ones, a request reaches the engine."""
    kept = {"a", "b", "lefts", "rights", "rows", "columns", "pairs", "query", "queries", "term"}
    kept |= {"text", "id", "ids", "items", "routes", "k", "most", "where", "explain", "details"}
    real = {name: REAL[name] for name in REAL if name in body}
    real |= {"measure": measure} if "measure" in body else {}
    return {name: value for name, value in body.items() if name in kept} | real


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_no_request_makes_a_server_error(service, store, mode):
    store.load_collection(items=["cook", "dog"], name="fuzzed", ontology="things", replace=True)
    schema = schemathesis.openapi.from_dict(service.client.get("/openapi.json").json())
    measures = st.sampled_from([measure.name for measure in store.measures()])
    checks = [not_a_server_error, response_schema_conformance, status_code_conformance]
    session, statuses = requests.Session(), set()
    session.trust_env = False
    in_use = {info["name"] for info in store.list()}

    def call(case, measure, is_grounded):
        if isinstance(case.body, dict) and str(case.body.get("name")).lower() in in_use:
            case.body["name"] = "spare"
        if is_grounded and case.media_type == "application/json" and isinstance(case.body, dict):
            case.body = grounded(case.body, measure)
        response = case.call(base_url=service.url, session=session, timeout=180)
        case.validate_response(response, checks=checks)
        statuses.add(response.status_code)

    for found in schema.get_all_operations():
        operation = found.ok()
        if operation.body or mode.is_positive:
            examples = 2 if "/load_" in operation.path and mode.is_positive else EXAMPLES
            cases = given(operation.as_strategy(generation_mode=mode), measures, st.booleans())
            settings(max_examples=examples, suppress_health_check=list(HealthCheck))(
                cases(lambda case, measure, is_grounded: call(case, measure, is_grounded))
            )()
    eventually(lambda: not list(service.scratch.rglob("upload-*")))
    store.drop("fuzzed")
    assert 422 in statuses
    assert 200 in statuses or not mode.is_positive
    assert "Unexpected" not in service.log

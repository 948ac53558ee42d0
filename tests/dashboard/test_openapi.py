"""Schemathesis makes requests from the OpenAPI document, and holds the answers to it. No request leaves the process."""

import jsonschema_rs
import pytest
import schemathesis
from archive import BOX
from hypothesis import HealthCheck, given, settings

from stampwise.store.cases import load_case

CONFIG = {
    "seed": 0,
    # A schema cannot say which boxes a page has, or which days and countries there are.
    "checks": {"positive_data_acceptance": {"expected-statuses": ["2xx", "404", "409", "422"]}},
}


@pytest.fixture
def headers(bearer, archive):
    archive.audit("boris", ["BORIS", "in 2019-01-10", "out 2019-05-20", "abroad 2019-06-01 0 1", "junk"])
    archive.audit("anna", ["ANNA", "smudge"])
    return bearer("auditor")


@pytest.fixture
def document(app, headers):
    return app.test_client().get("/api/v1/openapi.json", headers=headers).json


@pytest.fixture
def described_api(app, headers):
    config = schemathesis.Config.from_dict(CONFIG)
    return schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app, config=config, headers=headers)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_every_answer_fits_the_document(described_api, headers, store, mode):
    @settings(max_examples=15, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    def check(case):
        # Left to chance, nearly every edit would end at a missing case or a stale version.
        if mode.is_positive and "case_id" in case.path_parameters:
            case.path_parameters["case_id"] = 1
            for values in (case.body, case.query):
                if isinstance(values, dict) and "version" in values:
                    values["version"] = load_case(store, 1).version
        case.call_and_validate(headers=headers)

    for found in described_api.get_all_operations():
        operation = found.ok()
        if mode.is_positive or operation.path != "/openapi.json":  # which takes nothing that could be wrong
            given(operation.as_strategy(generation_mode=mode))(check)()


def test_the_document_is_valid_and_has_every_route(app, described_api, document):
    described_api.validate()
    routes = {rule.endpoint for rule in app.url_map.iter_rules() if rule.rule.startswith("/api/")}
    assert routes == {f"api.{each['operationId']}" for path in document["paths"].values() for each in path.values()}


def test_a_case_has_no_field_that_the_document_lacks(app, headers, document):
    client = app.test_client()
    case = client.get("/api/v1/cases/1", headers=headers).json
    for path, body in [
        ("corrections", {"change": {"type": "stamp", "page": 2, "box": BOX, "values": {"mode": "air"}}}),
        ("corrections", {"change": {"type": "exemption", "first": "2020-01-01", "last": None, "reason": "Permit"}}),
        ("decision", {"verdict": "confirmed"}),
    ]:
        case = client.post(f"/api/v1/cases/1/{path}", json={"version": case["version"], **body}, headers=headers).json
    for schema in document["components"]["schemas"].values():
        schema["additionalProperties"] = False
    validator = jsonschema_rs.Draft202012Validator(document | {"$ref": "#/components/schemas/Case"})
    assert [error.message for error in validator.iter_errors(case)] == []

"""The OpenAPI document, made from the operations' types and docstrings."""

import inspect
from collections.abc import Iterator, Mapping
from functools import cache
from http import HTTPStatus
from importlib import metadata
from typing import Any

import msgspec
from flask import request

from ..errors import PROBLEM_TYPE, Problem
from .operations import LARGEST_BODY, OPERATIONS, PATH_PARAMETER, Operation, blueprint, operation
from .schemas import Id

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{name}"
FILE = {"type": "string", "format": "binary"}


@operation("GET", "/openapi.json", role="uploader", returns=dict[str, Any])
def get_openapi() -> Json:
    """Describe this API."""
    return {**_document(), "servers": [{"url": f"{request.script_root}{blueprint.url_prefix}"}]}


@cache
def _document() -> Json:
    schemas = _Schemas()
    paths: dict[str, Json] = {}
    for each in OPERATIONS:
        paths.setdefault(each.path, {})[each.method.lower()] = _describe(each, schemas)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "stampwise",
            "version": metadata.version("stampwise"),
            "description": "Submit scanned passports, follow their reading, and fetch, correct and decide the cases.",
        },
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.components.items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


class _Schemas:
    """Gathers the named types to which schemas refer."""

    def __init__(self) -> None:
        self.components: Json = {}

    def of(self, kind: Any) -> Json:
        (schema,), components = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
        for name, component in components.items():
            if self.components.setdefault(name, component) != component:
                raise TypeError(f"Two of the API's types are called {name}.")
        return schema

    def take(self, kind: type) -> Json:
        """The type's own schema, in place of a reference to it."""
        self.of(kind)
        schema: Json = self.components.pop(kind.__name__)
        return schema


def _describe(operation: Operation, schemas: _Schemas) -> Json:
    summary, _, details = (inspect.getdoc(operation.view) or "").partition("\n\n")
    described: Json = {
        "operationId": operation.view.__name__,
        "tags": [operation.view.__module__.rpartition(".")[2]],
        "summary": summary.removesuffix("."),
        "description": f"{details}\n\nNeeds the role {operation.role} or a higher one.".lstrip(),
        "parameters": list(_parameters(operation, schemas)),
        "responses": {str(operation.status): _success(operation, schemas)},
    }
    for status, reason in sorted(_refusals(operation).items()):
        problem = {PROBLEM_TYPE: {"schema": schemas.of(Problem)}}
        described["responses"][str(status)] = {"description": reason, "content": problem}
    if body := operation.inputs.get("body"):
        described["requestBody"] = {"required": True, "content": {"application/json": {"schema": schemas.of(body)}}}
    if operation.form:
        described["requestBody"] = {"required": True, "content": {"multipart/form-data": {"schema": operation.form}}}
    return described


def _parameters(operation: Operation, schemas: _Schemas) -> Iterator[Json]:
    for name in PATH_PARAMETER.findall(operation.path):
        yield {"name": name, "in": "path", "required": True, "schema": schemas.of(Id)}
    if query := operation.inputs.get("query"):
        whole = schemas.take(query)
        for name, schema in whole["properties"].items():
            described = {"description": schema.pop("description")} if "description" in schema else {}
            yield {"name": name, "in": "query", "required": name in whole["required"], "schema": schema, **described}


def _success(operation: Operation, schemas: _Schemas) -> Json:
    if isinstance(operation.returns, tuple):
        content = {media_type: {"schema": FILE} for media_type in operation.returns}
    else:
        content = {"application/json": {"schema": schemas.of(operation.returns)}}
    return {"description": HTTPStatus(operation.status).phrase, "content": content}


def _refusals(operation: Operation) -> Mapping[int, str]:
    refusals = {401: "The token is missing, wrong or revoked.", 503: "The database does not answer."}
    if operation.role != "uploader":
        refusals[403] = "The role of the token's owner does not allow this."
    if PATH_PARAMETER.search(operation.path):
        refusals[404] = "An id in the path names nothing."
    if operation.inputs:
        refusals |= {400: "The request does not fit its schema.", 422: "A value fits the schema, but cannot be right."}
    if "body" in operation.inputs:
        refusals |= {413: f"The body has more than {LARGEST_BODY:,} bytes.", 415: "The body is not JSON."}
    return refusals | dict(operation.refusals)

"""Routes declared by their types. One declaration checks the requests and describes them in the OpenAPI document."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Literal, get_type_hints

import msgspec
from flask import Blueprint, Response, abort, request

from stampwise.ids import LARGEST_ID
from stampwise.store.users import Role

from ..access import View, requires

LARGEST_BODY = 2**16
PATH_PARAMETER = re.compile(r"\{(\w+)\}")

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")
OPERATIONS: list["Operation"] = []


class Input(msgspec.Struct, forbid_unknown_fields=True):
    """A query string or a body. A mistyped name is refused, since ignoring it would give a wrong answer."""


@dataclass(frozen=True)
class Operation:
    method: Literal["GET", "POST", "DELETE"]
    path: str
    """Each `{name}` in it is an id."""
    view: Callable[..., object]
    """Takes those ids, and `query` and `body` if it names them. Its docstring describes the operation."""
    role: Role
    returns: Any
    """The type of its JSON, or the media types of the response that the view makes itself."""
    status: int = 200
    refusals: Mapping[int, str] = field(default_factory=dict)
    """Beside those that every route has."""
    form: Mapping[str, Any] | None = None
    """The JSON Schema of a multipart body."""

    @cached_property
    def inputs(self) -> dict[str, Any]:
        return {name: kind for name, kind in get_type_hints(self.view).items() if name in ("query", "body")}

    def answer(self, **ids: int) -> Response:
        if any(each > LARGEST_ID for each in ids.values()):  # The router's own limit would answer 405 at times.
            abort(404, "No id is that large.")
        inputs = {name: _READERS[name](kind) for name, kind in self.inputs.items()}
        result = self.view(**ids, **inputs)
        response = result if isinstance(result, Response) else json_response(result)
        response.status_code = self.status
        return response


def operation(method: Literal["GET", "POST", "DELETE"], path: str, **details: Any) -> Callable[[View], View]:
    """`details` are the other fields of `Operation`."""

    def register(view: View) -> View:
        OPERATIONS.append(declared := Operation(method, path, view, **details))

        @blueprint.route(PATH_PARAMETER.sub(r"<int:\1>", path), methods=[method])
        @requires(declared.role)
        @wraps(view)
        def answer(**ids: int) -> Response:
            return declared.answer(**ids)

        return view

    return register


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _read_query(kind: Any) -> Any:
    for name, values in request.args.lists():
        if len(values) > 1:
            abort(400, f"The query string gives `{name}` more than once.")
    return _converted(request.args.to_dict(), kind, strict=False)


def _read_body(kind: Any) -> Any:
    if not request.is_json:
        abort(415, "Send the body as JSON, with Content-Type: application/json.")
    if (request.content_length or 0) > LARGEST_BODY:
        abort(413, f"A JSON body holds up to {LARGEST_BODY:,} bytes.")
    try:
        # Unlike msgspec's parser, this takes a byte order mark and UTF-16, which Windows' tools write.
        sent = json.loads(request.get_data(), parse_float=_number)
    except (ValueError, RecursionError) as error:
        abort(400, f"The body is not JSON: {error}")
    body = _converted(sent, kind, strict=True)
    for unknown in _dropped_fields(sent, msgspec.to_builtins(body)):
        abort(422, f"Object contains unknown field `{unknown}`")
    return body


def _number(text: str) -> float:
    """To JSON Schema, 2.0 is an integer."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _converted(value: object, kind: Any, *, strict: bool) -> Any:
    try:
        return msgspec.convert(value, kind, strict=strict)
    except (msgspec.ValidationError, UnicodeError) as error:
        abort(422 if error.__cause__ else 400, str(error))  # It has a cause if the type's own check raised it.


def _dropped_fields(sent: object, kept: Any) -> Iterator[str]:
    """msgspec refuses a struct's unknown fields, but passes over those of a TypedDict."""
    if isinstance(sent, dict):
        for name, value in sent.items():
            yield from _dropped_fields(value, kept[name]) if name in kept else [name]


_READERS = {"query": _read_query, "body": _read_body}

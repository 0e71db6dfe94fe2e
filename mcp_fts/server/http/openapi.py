"""The OpenAPI description, made from the operations and the types of their replies."""

from dataclasses import fields, is_dataclass
from enum import Enum
from inspect import cleandoc
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import mcp_fts
from mcp_fts.model.catalog import Picture
from mcp_fts.model.json import INLINE, TIMESTAMP, Brief
from mcp_fts.model.replies import JobReply
from mcp_fts.operations.arguments import Argument
from mcp_fts.render.json import marks
from mcp_fts.render.shapes import SHAPES
from mcp_fts.server.http.guard import TOO_LARGE
from mcp_fts.server.http.rest import Endpoint, endpoints

Json = dict[str, Any]

_REFUSALS = {
    "400": "A bad argument, query or filter.",
    "401": "The token is missing or wrong.",
    "403": "The Origin is another site.",
    "404": "No such chunk, document, folder or collection.",
    "413": TOO_LARGE,
    "421": "The Host is not this machine.",
    "503": "The index or its settings cannot be used.",
}
_SIMPLE = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def description() -> Json:
    named: Json = {}
    refusal = {
        "application/json": {
            "schema": {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
        }
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "mcp-fts", "version": mcp_fts.__version__, "summary": "Search your own documents."},
        "security": [{"token": []}],
        "paths": {each.path: {each.method.lower(): _operation(each, named)} for each in endpoints()},
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {
                status: {"description": cause, "content": refusal} for status, cause in _REFUSALS.items()
            },
            "schemas": named,
        },
    }


def _operation(endpoint: Endpoint, named: Json) -> Json:
    returned = endpoint.operation.function.__annotations__["return"]
    kinds = get_args(returned) or (returned,)
    content: Json = {
        "application/json": {"schema": _schema_of(returned, named)},
        "text/markdown": {"schema": {"type": "string"}},
    }
    content |= {"image/png": {}, "image/jpeg": {}} if Picture in kinds else {}
    responses: Json = {"200": {"description": "Done.", "content": content}}
    if any(issubclass(kind, JobReply) for kind in kinds):
        responses["202"] = {"description": "The job goes on.", "content": content}
    return {
        "operationId": endpoint.path.split("/")[1],
        "summary": (endpoint.binding.summary or endpoint.operation.summary).partition("\n")[0],
        **(_body(endpoint) if endpoint.method == "POST" else _parameters(endpoint)),
        "responses": responses | {code: {"$ref": f"#/components/responses/{code}"} for code in _REFUSALS},
    }


def _schema_of(kind: Any, named: Json) -> Json:
    """Of what `render/json.py` makes of a value of this type. Objects are collected in `named`."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return {"type": ["string", "null"]} if TIMESTAMP in marks(kind) else _schema_of(inner[0], named)
    if origin in (Union, UnionType):
        return {"anyOf": [_schema_of(each, named) for each in inner]}
    if origin is Literal or (isinstance(kind, type) and issubclass(kind, Enum)):
        return {"enum": list(inner or map(str, kind))}
    if origin is dict:
        return {"type": "object", "additionalProperties": _schema_of(inner[1], named)}
    if origin:
        items = [_schema_of(each, named) for each in dict.fromkeys(inner) if each is not ...]
        return {"type": "array", "items": {"anyOf": items} if items[1:] else items[0]}
    if kind in SHAPES:
        return _schema_of(SHAPES[kind].__annotations__["return"], named)
    if kind in _SIMPLE:
        return {"type": _SIMPLE[kind]}
    if kind.__name__ not in named:
        named[kind.__name__] = _object(kind, named)
    return {"$ref": f"#/components/schemas/{kind.__name__}"}


def _object(kind: Any, named: Json) -> Json:
    hints = {field.name: field.type for field in fields(kind)} if is_dataclass(kind) else get_type_hints(kind)
    plain = get_type_hints(kind)
    absent = (
        kind.__optional_keys__
        if is_typeddict(kind)
        else {name for name in hints if issubclass(kind, Brief) and NoneType in get_args(plain[name])}
    )
    inlined = [name for name, hint in hints.items() if INLINE in marks(hint)]
    own = {name: _schema_of(hint, named) for name, hint in hints.items() if name not in inlined}
    schema = {"type": "object", "properties": own, "required": [name for name in own if name not in absent]}
    if kind.__doc__ and not kind.__doc__.startswith(f"{kind.__name__}("):  # a dataclass makes one up
        schema["description"] = cleandoc(kind.__doc__)
    # An inlined field that may be None adds no keys.
    parts = [{"anyOf": [_schema_of(hints[name], named), *[{}] * (name in absent)]} for name in inlined]
    return {"allOf": [schema, *parts]} if parts else schema


def _body(endpoint: Endpoint) -> Json:
    required = [name for name, argument in endpoint.arguments.items() if argument.required]
    schema = {
        "type": "object",
        "properties": {name: _schema(argument) for name, argument in endpoint.arguments.items()},
        "required": required,
        "additionalProperties": False,
    }
    return {"requestBody": {"required": bool(required), "content": {"application/json": {"schema": schema}}}}


def _parameters(endpoint: Endpoint) -> Json:
    return {
        "parameters": [
            {
                "name": name,
                "in": "path" if f"{{{name}}}" in endpoint.path else "query",
                "required": argument.required or f"{{{name}}}" in endpoint.path,
                "schema": _schema(argument),
            }
            for name, argument in endpoint.arguments.items()
        ]
    }


def _schema(argument: Argument) -> Json:
    """No number may be negative. A tool's schema leaves that unsaid, to stay small."""
    schema = argument.schema(argument.about.help)
    return {"minimum": 0, **schema} if schema["type"] == "integer" else schema

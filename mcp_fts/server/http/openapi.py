"""The OpenAPI description, made from the endpoints themselves."""

from typing import Any

from pydantic import TypeAdapter

import mcp_fts
from mcp_fts.server.arguments import Argument
from mcp_fts.server.http import shapes
from mcp_fts.server.http.guard import TOO_LARGE
from mcp_fts.server.http.rest import ENDPOINTS, Endpoint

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


def description() -> Json:
    kinds = dict.fromkeys([shapes.Refusal, *(endpoint.shape for endpoint in ENDPOINTS)])
    schemas, shared = TypeAdapter.json_schemas(
        [(kind, "serialization", TypeAdapter(kind)) for kind in kinds],
        ref_template="#/components/schemas/{model}",
    )
    content = {kind: {"application/json": {"schema": schema}} for (kind, _), schema in schemas.items()}
    return {
        "openapi": "3.1.0",
        "info": {"title": "mcp-fts", "version": mcp_fts.__version__, "summary": "Search your own documents."},
        "security": [{"token": []}],
        "paths": {
            each.path: {each.method.lower(): _operation(each, content[each.shape])} for each in ENDPOINTS
        },
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {
                status: {"description": cause, "content": content[shapes.Refusal]}
                for status, cause in _REFUSALS.items()
            },
            "schemas": shared["$defs"],
        },
    }


def _operation(endpoint: Endpoint, content: Json) -> Json:
    if "format" in endpoint.arguments:
        content = content | {"text/markdown": {"schema": {"type": "string"}}}
    responses: Json = {"200": {"description": "Done.", "content": content}}
    if endpoint.may_go_on:
        responses["202"] = {"description": "The job goes on.", "content": content}
    return {
        "operationId": endpoint.function.__name__,
        "summary": endpoint.function.__doc__,
        **(_body(endpoint) if endpoint.method == "POST" else _parameters(endpoint)),
        "responses": responses | {code: {"$ref": f"#/components/responses/{code}"} for code in _REFUSALS},
    }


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
                "required": argument.required,
                "schema": _schema(argument),
            }
            for name, argument in endpoint.arguments.items()
        ]
    }


def _schema(argument: Argument) -> Json:
    """No number may be negative. A tool's schema leaves that unsaid, to stay small."""
    return {"minimum": 0, **argument.schema} if argument.schema["type"] == "integer" else argument.schema

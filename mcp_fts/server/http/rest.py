"""Operations as REST routes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from starlette.responses import Response

from mcp_fts import operations
from mcp_fts.model.catalog import Picture
from mcp_fts.model.replies import JobReply
from mcp_fts.operations import arguments
from mcp_fts.operations.operation import AnyOperation, Binding
from mcp_fts.operations.sandbox import SandboxedCall
from mcp_fts.render.markdown import encodable
from mcp_fts.render.view import View
from mcp_fts.server.service import Service


class Endpoint(NamedTuple):
    method: str  # GET has its arguments in the URL, and POST in a JSON body
    path: str
    operation: AnyOperation
    binding: Binding

    @property
    def arguments(self) -> dict[str, arguments.Argument]:
        return self.operation.arguments("rest", self.binding)


def endpoints() -> Iterator[Endpoint]:
    for operation in operations.every():
        if not (operation.group or operation.routes):
            continue
        for binding in operation.routes or [Binding(f"POST /{operation.name}")]:
            method, path = binding.name.split()
            yield Endpoint(method, path, operation, binding)


def answer(service: Service, endpoint: Endpoint, given: dict[str, Any]) -> Response:
    operation = endpoint.operation if endpoint.operation.routes else service.tool(endpoint.operation.name)
    call = SandboxedCall(service.ready(), View(json=True))
    data, text = operation.answer(call, arguments.read(endpoint.arguments, given), endpoint.binding)
    if isinstance(data, Picture):
        return Response(data.data, media_type=data.mime_type)
    status = 202 if isinstance(data, JobReply) and not data.report else 200
    return Response(
        encodable(text), status, media_type="application/json" if call.view.json else "text/markdown"
    )

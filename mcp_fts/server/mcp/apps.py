"""MCP Apps: the cards in the chat, and their tools. A client that does not declare them sees none of it.

A host tells the model not to repeat the reply of a tool with a card, so `search` and `get_document` have
none. No result has `structuredContent`, which some clients give the model instead of the text: a card
gets its data from a tool of its own.
"""

from typing import Any

from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.context import CallNext, HandlerResult

from mcp_fts.operations.operation import AnyOperation
from mcp_fts.operations.source import read_progress, read_source, show_source
from mcp_fts.render.fit import MAX_REPLY
from mcp_fts.render.view import View
from mcp_fts.server.mcp import card, tools
from mcp_fts.server.service import Service

_EXTENSION = "io.modelcontextprotocol/ui"
_MIME_TYPE = "text/html;profile=mcp-app"

_CARDS = {"show_source": "source", "add_folder": "progress"}
# The operations that only these clients get, each with the tool that has to be on for it.
_OPERATIONS: dict[str, tuple[AnyOperation, str]] = {
    "show_source": (show_source, "get_document"),
    "read_source": (read_source, "get_document"),
    "read_progress": (read_progress, "add_folder"),
}


def are_shown(context: ServerRequestContext[Any]) -> bool:
    """Whether the client has declared that it shows cards."""
    return _declares(context.session.client_capabilities)


def _declares(capabilities: types.ClientCapabilities | None) -> bool:
    settings = (capabilities.extensions or {}).get(_EXTENSION) if capabilities else None
    mime_types = None if settings is None else settings.get("mimeTypes", [_MIME_TYPE])
    return isinstance(mime_types, list) and _MIME_TYPE in mime_types


async def announce(ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
    """Add the extension to the server's capabilities, for a client that has it among its own."""
    result = await call_next(ctx)
    if ctx.method == "initialize":  # the session learns of the capabilities only afterwards
        is_declared = _declares(types.InitializeRequestParams.model_validate(ctx.params).capabilities)
    else:
        is_declared = ctx.method == "server/discover" and are_shown(ctx)
    if is_declared and isinstance(result, dict):
        result["capabilities"].setdefault("extensions", {})[_EXTENSION] = {}
    return result


def listed(service: Service) -> list[types.Tool]:
    offered = tools.listed(service)
    names = {tool.name for tool in offered}
    offered += [tools.described(operation) for operation, needed in _OPERATIONS.values() if needed in names]
    for tool in offered:
        if tool.name in _CARDS:
            tool.meta = (tool.meta or {}) | _pointer(tool.name)
        elif tool.name in _OPERATIONS:
            tool.meta = {"ui": {"visibility": ["app"]}}  # a host keeps it from the model
    return offered


def answer(service: Service, name: str, given: dict[str, Any]) -> types.CallToolResult:
    def switched_on(name: str) -> AnyOperation:
        operation, needed = _OPERATIONS[name]
        service.tool(needed)
        return operation

    if name in _OPERATIONS:
        view = View(room=MAX_REPLY) if name in _CARDS else View(json=True)
        result = tools.result(service, name, switched_on, given, view)
    else:
        result = tools.answer(service, name, given)
    if name in _CARDS:  # some hosts look for it here
        result.meta = _pointer(name)
    return result


def resource(uri: str) -> types.TextResourceContents | None:
    """Return the card at this URI, of whatever version: an old conversation asks for its own."""
    for name in _CARDS.values():
        if uri.startswith(f"ui://mcp-fts/{name}-"):
            meta = {"ui": {"prefersBorder": True}}
            return types.TextResourceContents(uri=uri, mime_type=_MIME_TYPE, text=card.html(name), _meta=meta)
    return None


def _pointer(tool: str) -> dict[str, Any]:
    name = _CARDS[tool]
    uri = f"ui://mcp-fts/{name}-{card.digest(name)}.html"  # hosts cache a card by its URI
    return {"ui": {"resourceUri": uri}, "ui/resourceUri": uri}  # older hosts read the flat key

"""Operations as MCP tools: their descriptions, and the answer to a call."""

import logging
from base64 import b64encode
from collections.abc import Callable
from inspect import cleandoc
from typing import Any

from mcp import MCPError, types

from mcp_fts import operations
from mcp_fts.errors import ConfigError, FtsError
from mcp_fts.model.catalog import Picture
from mcp_fts.operations import arguments
from mcp_fts.operations.operation import AnyOperation
from mcp_fts.operations.sandbox import SandboxedCall
from mcp_fts.operations.search import search
from mcp_fts.render.fit import MAX_REPLY
from mcp_fts.render.markdown import encodable, inert
from mcp_fts.render.view import View
from mcp_fts.server.service import Service
from mcp_fts.text.wording import unknown

log = logging.getLogger(__name__)

_ASK_FIRST = "\nNothing has been changed. Ask the user; if they agree, call again with confirm=true."
_AS_IN_SEARCH = {"type": "array", "items": {"type": "object"}, "description": "As in search"}


def listed(service: Service) -> list[types.Tool]:
    try:
        offered = operations.offered(service.index.settings.tools)
    except ConfigError:  # a client that gets no tool cannot be told what is wrong
        offered = operations.offered(["search"])
    return [_described(tool) for tool in offered.values()]


def answer(service: Service, name: str, given: dict[str, Any]) -> types.CallToolResult:
    if name not in operations.tools():  # the protocol's own error, as its specification has it
        raise MCPError(
            types.INVALID_PARAMS, encodable(unknown("tool", name, (it.name for it in listed(service))))
        )
    return result(service, name, service.tool, given, View(room=MAX_REPLY))


def result(
    service: Service, name: str, find: Callable[[str], AnyOperation], given: dict[str, Any], view: View
) -> types.CallToolResult:
    """Run the operation that `find` gives for a name, in the sandbox. Any failure becomes the result."""
    data, failed = None, True
    try:
        tool = find(name)
        checked = arguments.read(declared := tool.arguments("tool"), given)
        call = SandboxedCall(service.ready(), view)
        (data, text), failed = tool.answer(call, checked), False
        if "confirm" in declared and not (checked.get("confirm") or call.view.json):
            text += _ASK_FIRST
    except (FtsError, OSError) as error:
        text = inert(service.explain(error))[:MAX_REPLY]
    except Exception as error:
        log.exception("%s failed", name)
        text = f"{name} failed unexpectedly ({error!r:.300}). The server's log has the details."
    # One lone surrogate in a reply would end the whole server.
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=encodable(text))]
    if isinstance(data, Picture):
        content.append(
            types.ImageContent(type="image", data=b64encode(data.data).decode(), mime_type=data.mime_type)
        )
    return types.CallToolResult(content=content, is_error=failed)


def _described(tool: AnyOperation) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=tool.effect == "reads", open_world_hint=False)
    if tool.effect != "reads":
        annotations.destructive_hint = tool.effect == "deletes"
    declared = tool.arguments("tool")
    properties = {
        name: argument.schema(argument.about.hint.rstrip(".")) for name, argument in declared.items()
    }
    if tool is not search:  # the list goes into every conversation, so what search shares is explained there
        for name, shared in search.arguments("tool").items():
            if declared.get(name) == shared:
                properties[name] = _AS_IN_SEARCH if name == "filters" else dict(shared.type.schema)
    if tool.effect != "reads" and "format" not in tool.arguments("command"):
        del properties["format"]  # it is taken all the same, but of no use to a model
    required = [name for name, argument in declared.items() if argument.required]
    paragraphs = cleandoc(tool.function.__doc__ or "").split("\n\n")
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description="\n".join(" ".join(paragraph.split()) for paragraph in paragraphs),
        input_schema={"type": "object", "properties": properties}
        | ({"required": required} if required else {}),
        annotations=annotations,
    )

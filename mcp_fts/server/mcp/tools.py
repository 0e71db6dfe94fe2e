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
from mcp_fts.operations.sandbox import ToolCall
from mcp_fts.operations.search import search
from mcp_fts.render.fit import MAX_REPLY
from mcp_fts.render.markdown import encodable, inert
from mcp_fts.render.view import View
from mcp_fts.server.service import Service
from mcp_fts.text.wording import unknown

log = logging.getLogger(__name__)

# Some clients keep a tool's picture from the model, which would then invent what it shows.
_IF_UNSEEN = "If you cannot see the picture, tell the user so, and do not guess what it shows."
_ASK_FIRST = "\nNothing has been changed. Ask the user; if they agree, call again with confirm=true."


def listed(service: Service) -> list[types.Tool]:
    try:
        offered = operations.offered(service.index.settings.tools)
    except ConfigError:  # a client that gets no tool cannot be told what is wrong
        offered = operations.offered(["search"])
    return [described(tool) for tool in offered.values()]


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
        declared = tool.arguments("tool")
        checked = arguments.read(declared, arguments.without_placeholders(declared, given))
        call = ToolCall(service.ready(), view)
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
        content.append(types.TextContent(type="text", text=_IF_UNSEEN))
    return types.CallToolResult(content=content, is_error=failed)


def described(tool: AnyOperation) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=tool.effect == "reads", open_world_hint=False)
    if tool.effect != "reads":
        annotations.destructive_hint = tool.effect == "deletes"
    declared = tool.arguments("tool")
    properties = {
        name: argument.schema(argument.about.hint.rstrip(".")) for name, argument in declared.items()
    }
    # The list goes into every conversation, so the longer explanations stand once, with the main tool.
    if tool is search:
        properties["filters"]["description"] = declared["filters"].about.help.rstrip(".")
    elif "format" not in tool.arguments("command"):
        del properties["format"]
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

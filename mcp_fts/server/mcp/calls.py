"""A tool on the wire: its description, and the answer to a call."""

import logging
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from mcp import types

from mcp_fts.errors import FtsError, InvalidRequest, message
from mcp_fts.index import Index
from mcp_fts.render import advice
from mcp_fts.render.markdown import MAX_REPLY, encodable, inert
from mcp_fts.server import tools
from mcp_fts.server.arguments import unknown
from mcp_fts.server.tool import Illustrated, Tool

log = logging.getLogger(__name__)


def described(tool: Tool) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=tool.effect == "reads", open_world_hint=False)
    if tool.effect != "reads":
        annotations.destructive_hint = tool.effect == "deletes"
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.schema,
        annotations=annotations,
    )


def answer(
    index: Index, offered: Mapping[str, Tool], name: str, given: dict[str, Any]
) -> types.CallToolResult:
    failed = True
    try:
        if name not in offered:
            raise InvalidRequest(
                advice.enable_tool(name) if name in tools.ALL else unknown("tool", name, offered)
            )
        text, failed = offered[name].call(index, given), False
    except (FtsError, OSError) as error:
        text = inert(message(error))[:MAX_REPLY]
    except Exception as error:
        log.exception("%s failed", name)
        text = f"{name} failed unexpectedly ({error!r:.300}). The server's log has the details."
    # One lone surrogate in a reply would end the whole server.
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=str(encodable(text)))]
    if isinstance(text, Illustrated):
        data = b64encode(text.picture.data).decode()
        content.append(types.ImageContent(type="image", data=data, mime_type=text.picture.mime_type))
    return types.CallToolResult(content=content, is_error=failed)

"""A conversation of ChatGPT's export, without its hidden instructions, reasoning and searches."""

import json
import re
from collections.abc import Iterator
from datetime import datetime

from mcp_fts.document.blocks import Document
from mcp_fts.document.builder import code
from mcp_fts.extract.readers.chats import conversation
from mcp_fts.extract.readers.chats.conversation import USER, Turn
from mcp_fts.extract.readers.chats.messages import Said
from mcp_fts.extract.readers.chats.parsed import Parsed

_UNSHOWN = ("user_editable_context", "model_editable_context", "thoughts", "reasoning_recap")
# Characters for private use enclose a reference to a source, or a name that the app shows as a link.
_ENTITY = re.compile('\ue200\\w*entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_REFERENCE = re.compile(" ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【\\d[^【】†]*†[^【】]*】")


def is_conversation(parsed: Parsed) -> bool:
    nodes = parsed.get("mapping")
    return isinstance(nodes, dict) and any(isinstance(it, dict) and "message" in it for it in nodes.values())


def document(parsed: Parsed) -> Document | None:
    turns = {
        key: Turn(node.get("parent"), _said(node["message"]) if node.get("message") else None)
        for key, node in parsed["mapping"].items()
    }
    created = _moment(parsed.get("create_time"))
    return conversation.document(parsed.get("title") or "", created, turns, parsed.get("current_node"))


def _moment(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds) if seconds else None


def _said(message: Parsed) -> Said | None:
    role, metadata = message["author"]["role"], message.get("metadata") or {}
    if role == "system" or metadata.get("is_visually_hidden_from_conversation"):
        return None
    texts = list(_texts(message))
    texts += (f"[file: {it['name']}]" for it in metadata.get("attachments") or () if it.get("name"))
    text = _REFERENCE.sub("", _ENTITY.sub(r"\1", "\n".join(texts)))
    speaker = USER if role == "user" else "ChatGPT"
    return Said(_moment(message.get("create_time")), speaker, text) if text.strip() else None


def _texts(message: Parsed) -> Iterator[str]:
    content, recipient = message.get("content") or {}, message.get("recipient") or "all"
    kind = content.get("content_type")
    is_tool = message["author"]["role"] == "tool"
    if kind in _UNSHOWN:
        return
    for part in content.get("parts") or [content.get("text") or ""]:
        if isinstance(part, dict):  # a picture, or speech with its transcription
            yield "[image]" if part.get("content_type") == "image_asset_pointer" else part.get("text") or ""
        elif part and (kind == "execution_output" or recipient == "python"):
            yield code(part).text
        elif part and recipient.startswith("canmore."):
            yield _canvas(part)
        elif part and recipient == "all" and not is_tool:
            yield part


def _canvas(call: str) -> str:
    """Return what a call writes on the canvas: a whole text, or new passages."""
    try:
        written = json.loads(call, strict=False)
    except ValueError:
        return call
    passages = (it.get("replacement") for it in written.get("updates") or ())
    return "\n\n".join(filter(None, [written.get("name"), written.get("content"), *passages]))

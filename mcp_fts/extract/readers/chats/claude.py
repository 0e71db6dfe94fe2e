"""A conversation of Claude's export, with artifacts and attachments, but without reasoning and searches."""

from collections.abc import Iterator
from datetime import datetime

from mcp_fts.config import Settings
from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract import dates
from mcp_fts.extract.clean import secrets
from mcp_fts.extract.readers.chats import conversation
from mcp_fts.extract.readers.chats.conversation import USER, Turn
from mcp_fts.extract.readers.chats.messages import Said
from mcp_fts.extract.readers.chats.parsed import Parsed
from mcp_fts.extract.skip import skip_rule
from mcp_fts.model.skips import CONTENT, SECRET

_WRITTEN = ("content", "file_text", "new_str")  # the arguments with which a tool writes an artifact or a file
_PASTED = "pasted text"
_HEAD = 4096  # characters by which a secret is known


def is_conversation(parsed: Parsed) -> bool:
    return isinstance(parsed.get("chat_messages"), list) and "uuid" in parsed


def document(parsed: Parsed, settings: Settings) -> Document | None:
    turns: dict[str, Turn] = {}
    previous = None
    for number, message in enumerate(parsed["chat_messages"]):
        key = message.get("uuid")
        key = key if key and key not in turns else str(number)
        turns[key] = Turn(message.get("parent_message_uuid") or previous, _said(message))  # older: a list
        previous = key
    created, current = _moment(parsed.get("created_at")), parsed.get("current_leaf_message_uuid")
    if found := conversation.document(parsed.get("name") or "", created, turns, current):
        for message in parsed["chat_messages"]:
            for it in message.get("attachments") or ():
                if isinstance(it, dict) and it.get("extracted_content"):
                    _attach(found, it.get("file_name") or _PASTED, it["extracted_content"], settings)
    return found


def _attach(chat: Document, name: str, text: str, settings: Settings) -> None:
    """Add an attachment's text, unless the file would be kept out as a secret anywhere else."""
    section = Section(recognise.blocks(text), attachment=name)
    head = text[:_HEAD].encode(errors="replace")
    if skip_rule(name, settings) == SECRET:
        chat.skipped[SECRET] += 1
    elif secrets.is_secret(name, head) or secrets.lists_passwords(name, Document([section])):
        chat.skipped[CONTENT] += 1
    else:
        chat.sections.append(section)


def _moment(written: str | None) -> datetime | None:
    moment = dates.parse(written or "")
    return moment and moment.astimezone().replace(tzinfo=None)


def _said(message: Parsed) -> Said | None:
    # Beside `content`, `text` repeats it, with the reasoning mixed in.
    texts = list(_texts(message["content"])) if message.get("content") else [message.get("text")]
    files = [*(message.get("attachments") or ()), *(message.get("files") or ())]
    names = (it if isinstance(it, str) else it.get("file_name") or _PASTED for it in files)
    texts.extend(f"[file: {name}]" for name in dict.fromkeys(names))
    text = "\n\n".join(filter(None, texts))
    speaker = USER if message["sender"] in ("human", "user") else "Claude"
    return Said(_moment(message.get("created_at")), speaker, text) if text.strip() else None


def _texts(content: list[Parsed]) -> Iterator[str | None]:
    for block in content:
        if block.get("type") == "tool_use":
            arguments = block.get("input") or {}
            if written := [it for name in _WRITTEN if isinstance(it := arguments.get(name), str)]:
                yield f"[written: {arguments.get('title') or arguments.get('path') or 'artifact'}]"
                yield from written
        else:
            yield block.get("text") or block.get("transcript")

"""Claude's and ChatGPT's `conversations.json`, streamed: each conversation is a document of its own.

The standard decoder takes one conversation at a time. Unlike ijson's, it accepts half an emoji, and it says
where a conversation stands in the text, by which an unchanged one is known.
"""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from mcp_fts.document.blocks import Document
from mcp_fts.extract import records
from mcp_fts.extract.faults import too_large
from mcp_fts.extract.readers.chats import chatgpt, claude
from mcp_fts.extract.readers.chats.parsed import MISSHAPEN
from mcp_fts.extract.readers.data.json import sections as as_text
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import MB, Source
from mcp_fts.model.documents import Gap, Reason

_BLOCK = 1 << 20  # characters
_START = re.compile(r"[^\s,\[\]]")
_DECODER = json.JSONDecoder(strict=False)
_REST = "(the rest of the file, as text)"
_DAMAGED = Gap(
    Reason.DAMAGED,
    "The export breaks off or is malformed, so conversations may be missing. Download it again.",
    "the rest of the file",
)


class _Item(NamedTuple):
    text: str
    parsed: Any = None
    is_rest: bool = False  # of a file that cannot be parsed further


def read(source: Source) -> Iterator[Document]:
    items = _items(source)
    first = next(items, None)
    if first and _is_conversation(first.parsed):
        found = (Record.of(item.text, partial(_document, item, source)) for item in chain([first], items))
        yield from records.documents(found, source)
    else:
        yield Document(as_text(source.text()))


def _is_conversation(parsed: Any) -> bool:
    return isinstance(parsed, dict) and (chatgpt.is_conversation(parsed) or claude.is_conversation(parsed))


def _document(item: _Item, source: Source) -> Document | None:
    """Return a conversation or, where it is not shaped as one, its JSON as text."""
    if item.is_rest:
        if len(item.text) > (limit := source.settings.max_text_mb) * MB:
            raise too_large(
                "The rest of the file, from a malformed or huge conversation on,", "max_text_mb", limit
            )
        return Document(as_text(item.text, line=None), "data", _REST, gaps=[_DAMAGED])
    try:
        if "chat_messages" in item.parsed:
            return claude.document(item.parsed, source.settings)
        return chatgpt.document(item.parsed)
    except MISSHAPEN:
        fields = item.parsed if isinstance(item.parsed, dict) else {}
        title = str(fields.get("title") or fields.get("name") or "")
        return Document(as_text(item.text, line=None), "data", title)


def _items(source: Source) -> Iterator[_Item]:
    """Yield the values in the file's list, or on its lines. Only the longest needs to fit in memory."""
    encoding = json.detect_encoding(source.stream.read(4))
    source.stream.seek(0)
    stream = codecs.getreader(encoding)(source.stream, "replace")
    limit = source.settings.max_text_mb * MB
    text, at = "", 0
    while True:
        start = found.start() if (found := _START.search(text, at)) else len(text)
        try:
            parsed, at = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            text, at = text[start:], 0
            # Doubling keeps the attempts at a long conversation to twice its length.
            more = stream.read(max(_BLOCK, len(text))) if len(text) <= limit else ""
            if not more:
                break
            source.heartbeat()
            text += more
        else:
            yield _Item(text[start:at], parsed)
    if text:
        yield _Item(text, is_rest=True)

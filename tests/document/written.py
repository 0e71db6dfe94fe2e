"""Blocks and documents as a reply would show their rows."""

from mcp_fts.document import chunking
from mcp_fts.document.blocks import Section
from mcp_fts.document.writer import Writer


def written(blocks):
    return Writer().write(Section(list(blocks)))


def rows(sections):
    """Each row that is no header, with the header that it is shown under."""
    writer, found = Writer(), []
    for section in sections:
        text, spans = writer.write(section)
        found += [(text[it.start : it.end], it.table.header) for it in spans if it.kind == "row"]
    return found


def captions(sections):
    writer = Writer()
    spans = [span for section in sections for span in writer.write(section)[1]]
    return list(dict.fromkeys(span.table.caption for span in spans if span.table))


def chunked(sections, size):
    return chunking.chunk(chunking.written(sections), size)

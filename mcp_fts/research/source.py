"""Finds a quote in a document, and gives the text to show for it."""

import sys
from dataclasses import replace

import apsw

from mcp_fts.catalog.chunks import chunk_places
from mcp_fts.catalog.excerpt import excerpt
from mcp_fts.model.catalog import Excerpt
from mcp_fts.model.search import DocumentInfo


def printed_on(connection: apsw.Connection, document: DocumentInfo, page: int) -> Excerpt:
    """Return the text of a file's own page, without that of its attachments. It is empty if there is none."""
    own = [it.id for it in chunk_places(connection, document.id) if it.page == page and not it.attachment]
    if not own:
        return Excerpt(document.path, document)
    found = excerpt(connection, chunk_id=own[0], pages=str(page), limit=sys.maxsize)
    return replace(found, pieces=tuple(piece for piece in found.pieces if piece.chunk_id in own))

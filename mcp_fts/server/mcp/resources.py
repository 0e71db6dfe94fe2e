"""What a client can attach to a conversation: the guides, indexed documents, and single chunks."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from mcp import types

from mcp_fts.catalog import addresses, collections
from mcp_fts.catalog.paths import comparable
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.index import Index
from mcp_fts.model.search import SearchRequest
from mcp_fts.render import document
from mcp_fts.render.markdown import encodable
from mcp_fts.render.view import View
from mcp_fts.server.mcp.guides import GUIDES
from mcp_fts.text.wording import unknown

_MARKDOWN = "text/markdown"
_MOST_TEXT = 100_000  # characters in one reading; clients refuse much more
_LONGEST_URI = 4096
_DOCUMENT = re.compile(r"doc://([^/]+)/(.+?)(?:\?offset=([0-9]{1,12}))?", re.DOTALL)
_CHUNK = re.compile(r"chunk://([0-9]{1,19})")

DOCUMENTS = types.ResourceTemplate(
    uri_template="doc://{collection}/{path}",
    name="document",
    title="An indexed document",
    description="django-6.0 names a version, and django the newest. Add ?offset=N to go on in a long one.",
    mime_type=_MARKDOWN,
)
CHUNKS = types.ResourceTemplate(
    uri_template="chunk://{chunk_id}",
    name="chunk",
    title="A chunk of a document",
    description="By the id that a search gave. A file gets new ids when it changes.",
    mime_type=_MARKDOWN,
)
TEMPLATES = [DOCUMENTS, CHUNKS]
LISTED = [
    types.Resource(
        uri=guide.uri, name=guide.name, title=guide.title, description=guide.description, mime_type=_MARKDOWN
    )
    for guide in GUIDES
]


def read(index: Index, uri: str) -> types.TextResourceContents:
    return types.TextResourceContents(
        uri=encodable(uri), mime_type=_MARKDOWN, text=encodable(_text(index, uri))
    )


def choices(index: Index, template: str, argument: str, typed: str, chosen: Mapping[str, str]) -> list[str]:
    """The values that complete a template's argument, given those already `chosen`."""
    if (template, argument) == (DOCUMENTS.uri_template, "collection"):
        return completing(typed, collection_names(index))
    if (template, argument) == (DOCUMENTS.uri_template, "path") and chosen.get("collection"):
        with index.read() as connection:
            return completing(typed, sorted(addresses.files(connection, chosen["collection"])))
    if (template, argument) == (CHUNKS.uri_template, "chunk_id"):
        # Nobody knows an id by its first digits, so words are completed to the chunks that they find.
        hits = index.search(SearchRequest(typed, facets=())).hits
        return [str(passage.chunk_id) for hit in hits for passage in hit.passages]
    return []


def collection_names(index: Index) -> list[str]:
    with index.read() as connection:
        editions = collections.editions(connection)
    return [each.name for each in sorted(editions, key=lambda each: each.collection.casefold())]


def completing(typed: str, values: list[str]) -> list[str]:
    """The values that start with what was typed, then those that hold it elsewhere."""
    wanted = comparable(typed)
    holding = [value for value in values if wanted in comparable(value)]
    return sorted(holding, key=lambda value: not comparable(value).startswith(wanted))


def _text(index: Index, uri: str) -> str:
    if len(uri) > _LONGEST_URI:
        raise InvalidRequest(f"A resource's URI has at most {_LONGEST_URI:,} characters.")
    if named := _CHUNK.fullmatch(uri):
        return "\n".join(
            document.reply(index.excerpt(chunk_id=int(named[1]), context=0, limit=_MOST_TEXT), View())
        )
    if named := _DOCUMENT.fullmatch(uri):
        # A client encodes the path; a person may write "100%25.md" and mean just that.
        with index.read() as connection:
            path, member = addresses.locate(connection, unquote(named[1]), [unquote(named[2]), named[2]])
        offset = int(named[3] or 0)
        return "\n".join(
            document.reply(index.excerpt(path=path, member=member, offset=offset, limit=_MOST_TEXT), View())
        )
    for guide in GUIDES:
        if guide.uri == uri:
            return guide.text()
    known = [*(guide.uri for guide in GUIDES), *(template.uri_template for template in TEMPLATES)]
    raise NotFound(unknown("resource", uri, known))

"""Showing the user where something stands in a document."""

from dataclasses import replace
from typing import Annotated

import apsw

from mcp_fts.catalog.excerpt import document_info, find_document
from mcp_fts.errors import FtsError
from mcp_fts.model.crawl import Progress
from mcp_fts.model.search import DocumentInfo
from mcp_fts.model.source import BoxedPage, ShownSource, Source
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call
from mcp_fts.operations.operation import operation
from mcp_fts.operations.options import IndexedPath, Member
from mcp_fts.render import indexing, source

Page = Annotated[int, Arg("The page, slide or sheet that you cite, from 1.")]
Quote = Annotated[str, Arg("The decisive words as written, not translated. … marks an omission.")]


@operation(
    "Show the source",
    "Say whether a quote stands in a document word for word, and where.",
    source.verdict,
    group=None,
    commands=["source path [quote]"],
    routes=["GET /source"],
)
def show_source(
    call: Call, *, path: IndexedPath, member: Member = "", page: Page = 0, quote: Quote = ""
) -> Source:
    """Show the user their document's page with your quote marked, and check it. Use it for an answer
    they will rely on (a deadline, amount or clause), or when they ask where it says so. If the quote is not
    there, correct your answer. Still give the answer and its place yourself.
    """
    from mcp_fts.research.source import Lookup

    with call.index.explaining("" if member else path), call.index.read() as connection:
        return Lookup(connection, _document(call, connection, path, member), page or None, quote).source()


@operation("Read for the source card", "What the source card shows.", source.shown, group=None)
def read_source(
    call: Call,
    *,
    path: IndexedPath,
    member: Member = "",
    page: Page = 0,
    quote: Quote = "",
    turn: Annotated[int, Arg("Which of the quote's pages, counted from 0.")] = 0,
) -> ShownSource:
    """For the source card alone: the picture or the text of a page, with a quote marked."""
    from mcp_fts.research.page_image import boxed_page, has_picture
    from mcp_fts.research.source import Lookup

    settings = call.index.settings
    with call.index.read() as connection:
        document = _document(call, connection, path, member)
        shown = Lookup(connection, document, page or None, quote).shown(turn, settings)
    text = shown.text
    if not has_picture(document) or document.offline or (text and text.pieces[0].attachment):
        return shown
    # A comment or covered text is not printed, though the same words may be.
    marks = text.highlights if text and not (shown.source.found and shown.source.found.role) else ()
    try:
        picture = boxed_page(settings, document, shown.page or 1, text.text if text else "", marks)
    except FtsError as error:
        return replace(shown, no_picture=str(error))
    needs_text = text and text.highlights and not picture.boxes
    return replace(shown, picture=picture, text=text if needs_text else None)


@operation("Read for the progress card", "What the progress card shows.", indexing.progress, group=None)
def read_progress(call: Call) -> Progress:
    """For the progress card alone: how far indexing has got."""
    return call.index.progress()


@operation(
    "Draw a page",
    "A page of a PDF or an image as a picture, with boxes around a query's matches.",
    source.boxed_page,
    group=None,
    routes=["GET /picture"],
)
def draw_page(
    call: Call,
    *,
    path: IndexedPath,
    page: Annotated[int, Arg("Counted from 1.")] = 1,
    mark: Annotated[str, Arg("A query, whose matches get the boxes.")] = "",
) -> BoxedPage:
    from mcp_fts.research.page_image import boxed_page
    from mcp_fts.research.source import printed_on
    from mcp_fts.search.highlight.excerpt import marked

    with call.index.read() as connection:
        document = _document(call, connection, path)
        text = marked(connection, printed_on(connection, document, page), mark, call.index.settings)
    return boxed_page(call.index.settings, document, page, text.text, text.highlights)


def _document(call: Call, connection: apsw.Connection, path: str, member: str = "") -> DocumentInfo:
    found = find_document(connection, call.document(path), member or None)
    return document_info(connection, [found])[found]

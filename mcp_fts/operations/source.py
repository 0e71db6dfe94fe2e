"""Showing the user where something stands in a document."""

from typing import Annotated

from mcp_fts.model.source import BoxedPage
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call
from mcp_fts.operations.operation import operation
from mcp_fts.render import source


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
    path: Annotated[str, Arg("As search shows it.")],
    page: Annotated[int, Arg("Counted from 1.")] = 1,
    mark: Annotated[str, Arg("A query, whose matches get the boxes.")] = "",
) -> BoxedPage:
    from mcp_fts.catalog.excerpt import document_info, find_document
    from mcp_fts.research.page_image import boxed_page
    from mcp_fts.research.source import printed_on
    from mcp_fts.search.highlight.excerpt import marked

    with call.index.read() as connection:
        found = find_document(connection, call.document(path))
        document = document_info(connection, [found])[found]
        text = marked(connection, printed_on(connection, document, page), mark, call.index.settings)
    return boxed_page(call.index.settings, document, page, text.text, text.highlights)

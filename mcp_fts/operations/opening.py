"""Opening a cited file for the user."""

from mcp_fts.model.replies import Opened
from mcp_fts.operations.call import Call
from mcp_fts.operations.operation import operation
from mcp_fts.operations.options import IndexedPath, Member
from mcp_fts.render import document


@operation(
    "Open a document",
    "Open an indexed file in its program. What could run, or is inside another file, is shown in its folder.",
    document.opened,
    group="search",
    effect="opens",
    commands=["open path"],
)
def open_document(call: Call, *, path: IndexedPath, member: Member = "") -> Opened:
    """Open one of the user's files on their computer's screen, when they ask for it."""
    from mcp_fts.catalog.excerpt import documents_at
    from mcp_fts.research.opener import check_drive, open_file

    with call.index.read() as connection:
        path, documents = documents_at(connection, call.document(path), member or None)
        check_drive(connection, path)
    names = list(documents.values())
    return open_file(path, None if names[1:] else names[0])

"""What keeps the words of a record, or of a whole file, that is not what its format says."""

from collections.abc import Callable, Iterable, Iterator

from mcp_fts.document.blocks import Document, Section
from mcp_fts.errors import Unreadable
from mcp_fts.extract import records
from mcp_fts.extract.faults import parsing
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason


def documents(found: Iterable[Record], source: Source, text: Callable[[], str]) -> Iterator[Document]:
    """Yield the documents of a file's records or, if it has none, one document of its text."""
    has_records = False

    def watched() -> Iterator[Record]:
        nonlocal has_records
        for record in found:
            has_records = True
            yield record

    yield from records.documents(watched(), source)
    if not has_records:
        yield Document([Section.verbatim(text(), line=1)])


def or_text(read: Callable[[], Document | None], text: Callable[[], str]) -> Document | None:
    """Return what `read` gives or, if the record is damaged, its text as written."""
    try:
        with parsing():
            return read()
    except Unreadable as error:
        if error.gap.reason != Reason.DAMAGED:
            raise
        return as_text(text())


def as_text(text: str) -> Document:
    """Return a record whose fields are not known. Its name says so, since no filter on them finds it."""
    return Document([Section.verbatim(text)], title="(malformed record, read as text)")


def between_entries(text: str) -> Iterator[Record]:
    """Yield a record of the text that a bibliography has outside its entries, if there is any."""
    if text.strip():
        yield Record.of(text, lambda: Document([Section.verbatim(text)], title="(between the entries)"))

"""Files inside files. One that cannot be read costs only itself."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract import formats
from mcp_fts.extract.faults import parsing
from mcp_fts.extract.members import Members
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason


def guarded(name: str, read: Callable[[], Iterator[Document]]) -> Iterator[Document]:
    """What `read` gives, and for a failure, a document that says why."""
    try:
        with parsing():
            yield from read()
    except Unreadable as error:
        yield Document(file_type=formats.file_type(name), gaps=[error.gap])


def check_depth(source: Source) -> None:
    if source.depth >= (limit := source.settings.max_nesting):
        advice = (
            f"It holds files more than {limit} archives or mails deep. Unpack it, or raise `max_nesting`."
        )
        raise Unreadable(Reason.TOO_LARGE, advice)


def attach(mail: Document, name: str, data: bytes, source: Source) -> list[Document]:
    """Add an attachment's text to its mail. Returns the documents that it is."""
    within = replace(source, members=Members(skipped=mail.skipped))
    attached = list(guarded(name, lambda: within.nested(name, data)))
    for document in attached:
        include(mail, _path(name, document.member), document)
    source.check_text(mail.characters)
    return attached


def include(mail: Document, name: str, attached: Document) -> None:
    if attached.file_type == "email" and attached.title and "." not in name:  # forwarded under no name
        name = attached.title
    for section in attached.sections:
        file_type = section.attachment_type or attached.file_type
        mail.sections.append(
            replace(section, attachment=_path(name, section.attachment), attachment_type=file_type)
        )
    mail.skipped += attached.skipped
    mail.gaps += (replace(gap, part=f"{name}, {gap.part}" if gap.part else name) for gap in attached.gaps)


def _path(outer: str, inner: str | None) -> str:
    return f"{outer}/{inner}" if inner else outer

"""Files to located text, one reader for each format. A reader's module is imported on first use."""

from collections.abc import Callable, Iterator
from pathlib import Path

from mcp_fts.config import Settings
from mcp_fts.document.blocks import Document
from mcp_fts.extract.companions import companion_of
from mcp_fts.extract.containers.package_folder import open_file
from mcp_fts.extract.formats import file_type, notes, recipe
from mcp_fts.extract.members import Members
from mcp_fts.extract.pictures import Pictures
from mcp_fts.extract.readers.ocr import advice as ocr_advice
from mcp_fts.extract.readers.ocr import recipe as ocr_recipe
from mcp_fts.extract.skip import skip_rule

__all__ = [
    "Members",
    "companion_of",
    "file_type",
    "notes",
    "ocr_advice",
    "ocr_recipe",
    "open_file",
    "read",
    "recipe",
    "skip_rule",
]


def read(
    path: Path,
    settings: Settings,
    *,
    ocr: bool,
    heartbeat: Callable[[], None],
    members: Members | None = None,
    companion: Callable[[], bytes | None] = lambda: None,
    pictures: Pictures | None = None,
) -> Iterator[Document]:
    """The documents in a file, one at a time; none if its content is a secret or no document.

    Raises `Unreadable` or `OSError` for a file that gives nothing. Without `ocr`, what needs it is
    left as a gap. `heartbeat` is called as slow work gets on. `members` names the parts of an archive or
    mailbox that are indexed already, and learns which were left out. `companion` gives the content of
    the file that `companion_of` names, if that may be read. `pictures` has what OCR has read before.
    """
    from mcp_fts.extract.source import Source  # a scan reads nothing

    with open_file(str(path), settings) as stream:
        members = members or Members()
        yield from Source(
            path.name,
            stream,
            settings,
            ocr,
            heartbeat,
            members,
            folder=path.parent.name,
            companion=companion,
            pictures=pictures or Pictures(),
        ).documents()

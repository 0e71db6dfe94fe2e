"""Writing an export or a picture."""

from pathlib import Path

from mcp_fts.errors import InvalidRequest
from mcp_fts.index import Index
from mcp_fts.store.file import written
from mcp_fts.store.file.connection import make_file, make_folder, writing


def write(index: Index, content: bytes, target: Path) -> str:
    """A new file, for its owner alone. It is recorded, so that a removal can name it."""
    with writing(target):
        make_folder(target.parent)
        try:
            make_file(target)
        except FileExistsError:
            raise InvalidRequest(
                f"{target} exists, and an export replaces no file. Give another name."
            ) from None
        written.record(index.record_beside(), "export", target)
        try:
            target.write_bytes(content)
        except OSError:
            target.unlink()  # half of it would pass for all
            raise
    return str(target)

"""The title, author and dates that a compound file states ([MS-OLEPS])."""

from typing import Any

import olefile

from mcp_fts.document.blocks import Document
from mcp_fts.extract import dates


def described(file: "olefile.OleFileIO[Any]") -> Document:
    """Return a document with the file's properties. Damaged ones do not cost its text."""
    try:
        about: Any = file.get_metadata()  # its attributes are made at run time
        page = (about.codepage or 1252) & 0xFFFF
        codec = {1200: "utf-16-le", 10000: "mac_roman"}.get(page, f"cp{page}")
        title, author, subject, keywords = (
            (it.decode(codec, "replace") if isinstance(it, bytes) else it or "").partition("\0")[0].strip()
            for it in (about.title, about.author, about.subject, about.keywords)
        )
    except (OSError, LookupError, TypeError, AttributeError):
        return Document()
    return Document(
        title=" ".join(title.split()),
        author=author,
        subject=subject,
        keywords=keywords,
        created=dates.parse(f"{about.create_time}Z"),
        saved=dates.parse(f"{about.last_saved_time}Z"),
    )

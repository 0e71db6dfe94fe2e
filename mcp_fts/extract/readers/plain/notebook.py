"""Jupyter notebooks: prose, code and printed output, cited by heading."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mcp_fts.document.blocks import Document
from mcp_fts.extract.clean.decoding import decode
from mcp_fts.extract.readers.plain import markdown
from mcp_fts.extract.source import Source


def read(source: Source) -> Iterator[Document]:
    cells = json.loads(decode(source.data()))["cells"]
    text = "\n\n".join(block for cell in cells for block in _blocks(cell))
    parts, title = markdown.parsed(text)
    yield Document([replace(section, line=None) for section in parts], title=title)


def _blocks(cell: dict[str, Any]) -> Iterator[str]:
    """Markdown. The format gives any text as one string or as a list of its lines."""
    if cell["cell_type"] == "markdown":
        yield "".join(cell["source"])
        return
    outputs = (
        out.get("text") or out.get("data", {}).get("text/plain", "") for out in cell.get("outputs", ())
    )
    for lines in (cell["source"], *outputs):
        if code := "".join(lines).rstrip():
            yield f"```\n{code}\n```"

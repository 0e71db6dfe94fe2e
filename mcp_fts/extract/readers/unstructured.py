"""The optional reader: the `unstructured` library, with its telemetry off and nothing downloaded."""

import os
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract import formats
from mcp_fts.extract.readers.package import Package
from mcp_fts.extract.readers.web import elements
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason


def read(source: Source) -> Iterator[Document]:
    builder, page = source.builder(), None
    for element in _partition(source):
        about = element.metadata
        if about.page_number not in (None, page):
            page = about.page_number
            builder.page(page, about.page_name or "")
        if element.category == "Title":
            builder.heading(about.category_depth or 0, element.text)
        elif element.category in ("Header", "Footer"):
            builder.margin(element.text)
        elif element.category == "Table" and about.text_as_html:
            builder.extend(elements.blocks(LexborHTMLParser(about.text_as_html), marks_quotes=False))
        else:
            builder.paragraph(element.text)
    yield Document(builder.sections(), formats.file_type(source.name))


def _partition(source: Source) -> Any:
    if source.stream.read(4) == b"PK\x03\x04":
        Package(source)  # refuses a bomb, and an archive with a password
    source.stream.seek(0)
    try:
        # The other strategies download layout models. Attachments would escape the rules for secrets.
        return _library().partition(
            file=source.stream,
            metadata_filename=source.name,
            strategy="fast",
            languages=[""],
            process_attachments=False,
        )
    except (ImportError, FileNotFoundError) as error:  # one of its own extras, pandoc or LibreOffice
        advice = f"unstructured cannot read it: {error}. Or take its extension out of `unstructured_formats`."
        raise Unreadable(Reason.UNSUPPORTED, advice) from error


@cache
def _library() -> Any:
    os.environ["DO_NOT_TRACK"] = os.environ["SCARF_NO_ANALYTICS"] = "1"  # it reports even its import
    try:
        import_module("spacy").load(formats.UNSTRUCTURED_MODEL)
    except OSError as error:
        raise ImportError(
            f"it needs spaCy's model (python -m spacy download {formats.UNSTRUCTURED_MODEL})"
        ) from error
    return import_module("unstructured.partition.auto")

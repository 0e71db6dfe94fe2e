"""RIS, as reference managers and literature databases export it: each entry is a document."""

import re
from collections.abc import Iterator
from functools import partial

import rispy

from mcp_fts.document.blocks import Document
from mcp_fts.extract.readers.records import malformed
from mcp_fts.extract.readers.records.reference import Reference
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import Source

# From its type to its end or, if that is missing, to the next entry.
_ENTRY = re.compile(r"^(TY  -.*(?:\n(?!TY  -|ER  -).*)*+)(?:\nER  -)?", re.M)
_LETTER = re.compile(r"[^\W\d]")
_TEXTS = ("abstract", "notes_abstract", "notes", "research_notes", "author_address")
_LABELS = {"type_of_reference": "type", "secondary_title": "in", "notes_abstract": "abstract"}


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    return malformed.documents(_records(text), source, lambda: text)


def _records(text: str) -> Iterator[Record]:
    pieces = [piece.strip() for piece in _ENTRY.split(text)]
    entries, outside = pieces[1::2], pieces[::2]
    for entry in entries:
        yield Record.of(entry, partial(malformed.or_text, partial(_document, entry), partial(str, entry)))
    if entries:  # some databases number them, which is no text
        yield from malformed.between_entries("\n\n".join(filter(_LETTER.search, outside)))


def _document(entry: str) -> Document:
    fields = _fields(entry)

    def take(*names: str) -> list[str]:
        """Remove the first of these fields that the entry has, and return its values."""
        return next((fields.pop(name) for name in names if fields.get(name)), [])

    title, authors = " ".join(take("title", "primary_title")), take("authors", "first_authors")
    published = " ".join(take("year", "publication_year", "date")).rstrip("/")
    if (day := " ".join(fields.get("date", ())).rstrip("/")).startswith(published):
        published = day or published
        take("date")
    keywords = take("keywords")
    texts = [(_label(name), text) for name in _TEXTS for text in take(name)]
    details = [(_label(name), "; ".join(values)) for name, values in fields.items()]
    return Reference(title, authors, published, keywords, details, texts).document()


def _fields(entry: str) -> dict[str, list[str]]:
    """Return each field's values. A tag that the library does not know is its own name."""
    [parsed] = rispy.loads(f"{entry}\nER  - \n", enforce_list_tags=False)
    parsed |= parsed.pop("unknown_tag", {})
    listed = {name: [value] if isinstance(value, str) else value for name, value in parsed.items()}
    return {name: [it.strip() for it in values if it.strip()] for name, values in listed.items()}


def _label(name: str) -> str:
    return _LABELS.get(name) or name.replace("_", " ")

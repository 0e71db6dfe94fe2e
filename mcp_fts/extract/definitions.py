"""A defined term becomes the innermost heading of its definition, so that both are cited as one."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from mcp_fts.extract.headings import Heading, split
from mcp_fts.model.documents import Section
from mcp_fts.text import tables

# The directives of Sphinx that describe one thing, with or without their domain.
API_DIRECTIVE = (
    r"(?:\w+:)?(?:\w*(?:function|method|option|command)|class|attribute|property|data|exception|decorator|"
    r"envvar|confval|describe|macro|type|member|var|struct|union|enum|opcode)"
)

# --all, max_size, core.editor, maxSize, `size` or join(), each perhaps with a type or a value behind it
_IDENTIFIER = re.compile(r"`|--?[A-Za-z]|[A-Za-z]\w*(?:[_.][A-Za-z]|\()|[a-z]+[A-Z]")
_COLUMN = re.compile(
    r"(?i)\W*(?:option|parameter|argument|setting|flag|switch|variable|property|attribute|function|method|"
    r"command|einstellung|schalter|eigenschaft|attribut|funktion|befehl)(?:s|e|en)?\W*"
)
_LONGEST_TERM = 80
_DESCRIBED = 5  # words in a row, on average, beside its term
_MOST_ROWS = 500  # a longer table is data


def subdivided(sections: Iterable[Section], terms: Callable[[str], Iterable[Heading]]) -> list[Section]:
    """The sections, cut at the terms that a function finds in each one's text."""
    parts = []
    for section in sections:
        if not (found := list(terms(section.text))):
            parts.append(section)
            continue
        for part in split(section.text, found):
            line = section.line and section.line + (part.line or 1) - 1
            parts.append(replace(section, text=part.text, heading=section.heading + part.heading, line=line))
    return parts


def option_rows(text: str) -> Iterator[Heading]:
    """The rows of the tables that describe one option, setting or function each."""
    for table in tables.tables(text):
        if text.count("\n", table.start, table.end) > _MOST_ROWS:
            continue
        lines = re.compile(".+").finditer(text, table.start, table.end)
        rows = {it.start(): tables.cells(it[0]) for it in lines if not tables.RULE.fullmatch(it[0])}
        terms = [Heading(start, 0, row[0].replace("`", "")) for start, row in rows.items() if row[0]]
        is_named = _COLUMN.fullmatch(tables.cells(table.header)[0])
        if (
            terms
            and (is_named or all(_IDENTIFIER.match(row[0]) for row in rows.values() if row[0]))
            and all(len(term.title) <= _LONGEST_TERM for term in terms)
            and sum(len(cell.split()) for row in rows.values() for cell in row[1:]) >= _DESCRIBED * len(terms)
        ):
            yield from terms
            yield Heading(table.end + 1, 0, "")

"""Markdown, verbatim: cited by heading and line, and described by its properties."""

import re
from collections.abc import Iterator

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.document.definitions import API_DIRECTIVE, with_option_rows
from mcp_fts.document.headings import Mark, split, subdivided, title_among
from mcp_fts.extract import dates
from mcp_fts.extract.readers.plain import notes
from mcp_fts.extract.source import Source
from mcp_fts.text.markup import code_blocks

_HEADING = re.compile(
    r"^ {0,3}(?P<marks>#{1,6})[ \t](?P<title>.*)"
    r"|(?:\A|(?<=\n\n))(?P<underlined>(?![-*+>] )[^\s|<].*)\n(?P<rule>=+|--+)[ \t]*$",
    re.M,
)
_DEFINED = re.compile(r"(?:\A|(?<=\n\n))([^\s:#].{0,99})\n\n?(?=:[ \t])")  # a term above ": its definition"
_AFTER_DEFINITION = re.compile(r"\n\n(?=[^\s:])")
_DIRECTIVE = re.compile(  # MyST's, between fences
    rf"^(?P<fence>`{{3,}}|:{{3,}})\{{{API_DIRECTIVE}\}} +(?P<name>.+)\n(?:.*\n){{0,500}}?(?P=fence)$\n*", re.M
)
_ORNAMENT = re.compile(r"(?m)^[ \t]*(?:\[?!\[|<|#\w).*")  # badges, pictures, comments or tags above a title
_CLOSING = re.compile(r" (?:#+|\{[#:][^{}]*\})$")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_DECORATION = re.compile(r"`|\*\*|</?(?:a|span|img|br|code|small)\b[^<>]*>")


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    parts, title = parsed(text)
    note = notes.read(text)
    dated = dates.parse(note.get("date", "datum", "created"))
    yield Document(
        parts,
        title=note.get("title") or title,
        aliases=note.aliases,
        author=note.get("author", "authors", "author.name"),
        subject=note.get("description", "subject"),
        keywords=note.get("keywords"),
        tags=note.tags,
        properties=note.properties,
        created=dated,
        issued=dated,
    )


def parsed(text: str) -> tuple[list[Section], str]:
    """The sections, and the title if a heading gives one."""
    start = front.end() if (front := notes.FRONT_MATTER.match(text)) else 0
    headings = [_heading(found) for found in _outside_code(_HEADING, text, start)]
    opens = bool(headings) and not _ORNAMENT.sub("", text[start : headings[0].offset]).strip()
    parts = split(text, headings)
    for terms in (_defined_terms, _directives):
        parts = subdivided(parts, terms)
    return with_option_rows(recognise.sections(parts)), title_among(headings, opens=opens)


def _outside_code(pattern: re.Pattern[str], text: str, start: int = 0) -> Iterator[re.Match[str]]:
    for code_start, code_end in (*code_blocks(text, start), (len(text), len(text))):
        yield from pattern.finditer(text, start, code_start)
        start = code_end


def _heading(found: re.Match[str]) -> Mark:
    level = len(found["marks"]) if found["marks"] else 1 if found["rule"][0] == "=" else 2
    return Mark(found.start(), level, _plain(found["title"] or found["underlined"] or ""))


def _plain(title: str) -> str:
    return _DECORATION.sub("", _LINK.sub(r"\1", _CLOSING.sub("", title.strip())))


def _defined_terms(text: str) -> Iterator[Mark]:
    for found in _outside_code(_DEFINED, text) if "\n:" in text else ():
        yield Mark(found.start(), 0, _plain(found[1]))
        end = _AFTER_DEFINITION.search(text, found.end())
        yield Mark(end.end() if end else len(text), 0, "")


def _directives(text: str) -> Iterator[Mark]:
    for found in _DIRECTIVE.finditer(text) if "{" in text else ():
        yield Mark(found.start(), 0, found["name"].partition("(")[0])
        yield Mark(found.end(), 0, "")

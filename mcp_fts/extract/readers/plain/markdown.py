"""Markdown, verbatim: cited by heading and line, and described by its front matter."""

import re
from collections.abc import Iterator

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.document.definitions import API_DIRECTIVE, with_option_rows
from mcp_fts.document.headings import Mark, split, subdivided, title_among
from mcp_fts.extract import dates
from mcp_fts.extract.source import Source
from mcp_fts.text.markup import code_blocks

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*[\w-]+ *[:=])((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*$", re.M
)
# A key of YAML or TOML, with the indented lines or list items that go on from it.
_ENTRY = re.compile(r"^([\w-]+) *[:=](.*(?:\n[ \t-].*)*)", re.M)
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
    about = _front_matter(text)
    dated = dates.parse(about.get("date") or about.get("datum") or about.get("created", ""))
    yield Document(
        parts,
        title=about.get("title") or title,
        author=about.get("author") or about.get("authors", ""),
        subject=about.get("description") or about.get("subject", ""),
        keywords=", ".join(about[key] for key in ("keywords", "tags") if about.get(key)),
        created=dated,
        issued=dated,
    )


def parsed(text: str) -> tuple[list[Section], str]:
    """The sections, and the title if a heading gives one."""
    start = front.end() if (front := _FRONT_MATTER.match(text)) else 0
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


def _front_matter(text: str) -> dict[str, str]:
    front = _FRONT_MATTER.match(text)
    return {key.lower(): _value(value.strip()) for key, value in _ENTRY.findall(front[2])} if front else {}


def _value(written: str) -> str:
    """A scalar or a list, as one line."""
    if written.startswith("[") and written.endswith("]"):
        items = written[1:-1].split(",")
    elif written.startswith("- "):
        items = [line.strip().removeprefix("- ") for line in written.split("\n")]
    else:
        items = [re.sub(r"^[>|][+-]?\n", "", written)]
    unquoted = (re.sub(r"""^(["'])(.*)\1$""", r"\2", " ".join(item.split())) for item in items)
    return ", ".join(filter(None, unquoted))

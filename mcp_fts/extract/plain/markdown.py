"""Markdown, verbatim: cited by heading and line, and described by its front matter."""

import re
from collections.abc import Iterator

from mcp_fts.extract import dates
from mcp_fts.extract.headings import Heading, first_heading, split
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document, Section
from mcp_fts.text.chunking import code_blocks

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
_CLOSING = re.compile(r" (?:#+|\{[#:][^{}]*\})$")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_DECORATION = re.compile(r"`|\*\*|</?(?:a|span|img|br|code|small)\b[^<>]*>")


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    parts = sections(text)
    about = _front_matter(text)
    yield Document(
        parts,
        title=about.get("title") or first_heading(parts),
        author=about.get("author") or about.get("authors", ""),
        subject=about.get("description") or about.get("subject", ""),
        keywords=", ".join(about[key] for key in ("keywords", "tags") if about.get(key)),
        created=dates.parse(about.get("date") or about.get("created", "")),
    )


def sections(text: str) -> list[Section]:
    return split(text, _headings(text))


def _headings(text: str) -> Iterator[Heading]:
    start = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    for code_start, code_end in (*code_blocks(text, start), (len(text), len(text))):
        for found in _HEADING.finditer(text, start, code_start):
            level = len(found["marks"]) if found["marks"] else 1 if found["rule"][0] == "=" else 2
            title = _CLOSING.sub("", (found["title"] or found["underlined"] or "").strip())
            yield Heading(found.start(), level, _DECORATION.sub("", _LINK.sub(r"\1", title)))
        start = code_end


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

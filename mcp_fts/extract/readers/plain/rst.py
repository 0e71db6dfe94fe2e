"""reStructuredText, verbatim: cited by heading and line."""

import re
from collections.abc import Iterator

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document
from mcp_fts.document.definitions import with_option_rows
from mcp_fts.document.headings import Mark, first_heading, split, subdivided
from mcp_fts.extract import dates
from mcp_fts.extract.readers.plain.rst_terms import Terms
from mcp_fts.extract.source import Source

# Rules are rare and quick to find, so a title is looked for above each of them.
_RULE = re.compile(r"\n(([!-/:-@\[-`{-~])\2++)[ \t]*+(?=\n|\Z)")
_SHORTEST_LOOSE_RULE = 4  # from this length on, docutils accepts a rule that is shorter than its title
_MARKUP = re.compile(r":[\w:-]{1,20}:(?=`)| <[^<>]*>(?=`)|`_*|\*\*")
_FIELD = re.compile(r"^:(authors?|date|keywords):[ \t]+(.+)", re.I | re.M)
_HEAD = 1000


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    parts = split(text, _headings(text))
    about = {name.lower(): value.strip() for name, value in _FIELD.findall(text, 0, _HEAD)}
    yield Document(
        with_option_rows(recognise.sections(subdivided(parts, Terms().find))),
        title=first_heading(parts),
        author=about.get("author") or about.get("authors", ""),
        keywords=about.get("keywords", ""),
        created=(dated := dates.parse(about.get("date", ""))),
        issued=dated,
    )


def _headings(text: str) -> Iterator[Mark]:
    levels: dict[tuple[str, bool], int] = {}  # a style's level is the order of its first use
    previous_end = -1
    for found in _RULE.finditer(text):
        rule = found[1]
        start = text.rfind("\n", 0, found.start()) + 1
        title = text[start : found.start()].rstrip()
        if not any(map(str.isalnum, title)) or len(rule) < min(len(title), _SHORTEST_LOOSE_RULE):
            continue
        start_above = text.rfind("\n", 0, max(start - 1, 0)) + 1
        above = text[start_above:start].rstrip()
        follows_heading = start - 1 == previous_end
        overlined = above == rule and not follows_heading
        if overlined or (not title[0].isspace() and (not above or follows_heading or above[0] in ". \t")):
            level = levels.setdefault((rule[0], overlined), len(levels))
            yield Mark(start_above if overlined else start, level, _MARKUP.sub("", title))
            previous_end = found.end()

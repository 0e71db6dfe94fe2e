"""The blocks in text that declares none: a plain file, a mail's body, or the prose of a page."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from mcp_fts.document import table
from mcp_fts.document.blocks import Code, Entry, Grid, Heading, Paragraph, Row, Section, Settled, Table
from mcp_fts.document.headings import Part
from mcp_fts.text.folding import letters
from mcp_fts.text.markup import RULE, code_blocks

_WITH_BARS = re.compile(r"^[^|\n]*+\|.*(?:\n(?:[^|\n]*+\|.*|[ \t]*\+[-=+]+$))*\n?", re.M)
_ROW = re.compile(r"[ \t]*\|.*\|[ \t]*$|.* \| ")
_BAR = re.compile(r"(?<!\\)\|")
_TITLE = re.compile(r"(?P<above>[\W_]*\n)?(?P<title>.+)(?P<below>\n(?:[^\w\n]*\n)*|\Z)")


def sections(parts: Iterable[Part]) -> list[Section]:
    """Return a section for each part of a plain file."""
    return [
        Section(blocks(text, heading[-1] if heading else ""), heading, line=line)
        for text, heading, line in parts
    ]


def blocks(text: str, title: str = "") -> list[Settled]:
    """Return the text as blocks, each on its own lines. It may open with the heading of this `title`."""
    found: list[Settled] = []
    done = 0
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if title and (opening := _TITLE.match(text)) and _prints(opening["title"], title):
        found += [Paragraph(opening["above"], "")] if opening["above"] else []
        found.append(Heading(opening["title"], opening["below"]))
        done = opening.end()
    for start, end in code_blocks(text, done):
        found += (*_outside_code(text[done:start]), Code(text[start:end], ""))
        done = end
    return [*found, *_outside_code(text[done:])]


def _prints(line: str, title: str) -> bool:
    return line.startswith("#") or letters(line) == letters(title)


def _outside_code(text: str) -> Iterator[Settled]:
    done = 0
    for run in _WITH_BARS.finditer(text) if "|" in text else ():
        if run.start() > done:
            yield Paragraph(text[done : run.start()], "")
        yield from _drawn_table(run[0])
        done = run.end()
    if done < len(text):
        yield Paragraph(text[done:], "")


def _drawn_table(text: str) -> Iterator[Settled]:
    """Yield lines with bars as a table if it has a header. Else they may be a drawing, and stay so."""
    lines = text.removesuffix("\n").split("\n")
    is_markdown = len(lines) > 1 and "|" in lines[1] and RULE.fullmatch(lines[1])
    if len(lines) > 1 and (is_markdown or all(_ROW.match(line) or RULE.fullmatch(line) for line in lines)):
        rows: list[Row] = []
        for line in lines:
            is_rule = "--" in line.replace("=", "-") or (len(rows) == 1 and not rows[0].inner_lines)
            if RULE.fullmatch(line) and rows and is_rule:
                rows[-1].inner_lines += 1
            else:
                rows.append(Row(_cells(line)))
        above_rule = list(takewhile(lambda line: not line.lstrip().startswith("+="), lines))
        declared = 1 if is_markdown else None
        if len(above_rule) < len(lines):  # as reStructuredText ends a header
            declared = sum(not RULE.fullmatch(line) for line in above_rule) or None
        found = list(table.settled(Table(rows, declared, keeps_lines=True)))
        if is_markdown or any(isinstance(block, Grid) and block.header_rows for block in found):
            yield from found
            return
    for line in text.splitlines(keepends=True):
        content = line.rstrip("\n")
        yield (Entry if _ROW.match(content) else Paragraph)(content, line[len(content) :])


def _cells(line: str) -> list[str]:
    line = line.strip()
    # Without a frame, a first bar follows an empty cell.
    if line.endswith("|") and not line.endswith("\\|"):
        line = line[:-1].removeprefix("|")
    return [cell.replace("\\|", "|") for cell in _BAR.split(line)]

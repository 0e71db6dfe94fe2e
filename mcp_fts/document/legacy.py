"""The spans of a chunk that 0.1.0 or 0.2.0 wrote, guessed from its text as those releases did.

An offline document or a backup cannot be read again, and keeps the headers that it has shown so far.
"""

import re
from collections.abc import Iterator
from statistics import median_high
from typing import NamedTuple

from mcp_fts.model.documents import Columns, Span, innermost
from mcp_fts.text.folding import letters
from mcp_fts.text.markup import RULE, code_blocks

_ROW = r"(?:[ \t]*\|.*\||.* \| ).*"  # also as Markdown writes it
_ROWS = re.compile(rf"^{_ROW}(?:\n(?:{_ROW}|[ \t]*\+[-=+]+$))*", re.M)
_BAR = re.compile(r" \|(?= )")
_VALUE = re.compile(r"[-+−–\ufffd]?[€$£]? ?\d[\d.,:/ -]*(?:\D{1,4})?")
_DATE = re.compile(r"\d+([./-])\d\d?\1\d+")
_PERIOD = re.compile(r"(?:\d\d?[./])?(?:19|20)\d\d(?:-\d\d)?")  # several of them may name columns
_OPENING = 60  # rows in which a header is looked for, as a statement's account and period come first
_LONGEST_NAME = 80  # characters, of a column
_LONGEST_HEADER = 1000


class _Table(NamedTuple):
    start: int  # of its first row below the header
    end: int
    header: str


def spans(text: str, open_header: str | None, heading: str) -> list[Span]:
    """Return the spans of a chunk's text. `open_header` is that of the table in which it starts."""
    code = [Span(start, end, "code") for start, end in code_blocks(text)]
    found = [
        row for row in _rows(text, open_header) if not any(it.start <= row.start < it.end for it in code)
    ]
    first = re.match(r"\W*?(\S.*)", text)
    if first and heading and letters(first[1]) == letters(innermost(heading)):
        is_free = all(span.start >= first.end() for span in (*found, *code))
        found += [Span(*first.span(1), "heading")] if is_free else []
    return sorted(found + code, key=lambda span: span.start)


def _rows(text: str, open_header: str | None) -> Iterator[Span]:
    tables = list(_tables(text, open_header))
    for row in re.finditer(rf"^(?={_ROW})[ \t]*(.*\S)", text, re.M) if "|" in text else ():
        if RULE.fullmatch(row[0]):
            continue
        is_framed = row[1][0] == row[1][-1] == "|" and len(row[1]) > 2
        start, end = row.start(1) + is_framed, row.end(1) - is_framed
        bars = [bar.start() for bar in re.finditer(r"\|", text[start:end])]
        table = next((it for it in tables if it.start - 1 <= row.end() and row.start() < it.end), None)
        columns = Columns(tuple(_cells(table.header)) if table else ())
        yield Span(start, end, "header" if table and row.start() < table.start else "row", bars, columns)


def _cells(row: str) -> list[str]:
    """Return a row's cells. Markdown frames it in bars; a first bar alone follows an empty cell."""
    row = row.strip()
    if row[:1] == row[-1:] == "|":
        return [cell.strip() for cell in row[1:-1].split("|")]
    return [cell.strip() for cell in _BAR.split(f" {row}")]


def _tables(text: str, open_header: str | None = None) -> Iterator[_Table]:
    """Yield the tables that have a header."""
    header, end = open_header, 0
    for found in _ROWS.finditer(text) if "|" in text else ():
        start = found.start()
        if not (header and (not start or _resumes(header, found[0], text[end:start]))):
            rows = found[0].split("\n", _OPENING)[:_OPENING]
            number = _header_row(rows)
            header = None if number is None else rows[number].strip()[:_LONGEST_HEADER]
            start += sum(len(row) + 1 for row in rows[: (number or 0) + 1])
        end = found.end()
        if header:
            yield _Table(start, end, header)


def _header_row(rows: list[str]) -> int | None:
    """Return the widest row of names, unless data of its width comes before it."""
    table = {number: _cells(row) for number, row in enumerate(rows) if not RULE.fullmatch(row)}
    if not (named := [number for number, row in table.items() if _has_names(row)]):
        return None
    usual = median_high(map(len, table.values()))
    best = (
        named[0] if len(table[named[0]]) == usual > 2 else max(named, key=lambda number: len(table[number]))
    )
    width, below = len(table[best]), [row for number, row in table.items() if number > best]
    if width < usual or any(len(row) >= width for number, row in table.items() if number < best):
        return None
    # A form has labels in its first column, and values of all kinds in its second.
    is_form = (
        width == 2
        and len({(bool(_VALUE.fullmatch(row[-1])), bool(_DATE.match(row[-1]))) for row in below}) > 1
    )
    return None if is_form else best


def _has_names(row: list[str]) -> bool:
    values = [cell for cell in row if _VALUE.fullmatch(cell)]
    are_periods = len(values) > 1 and all(map(_PERIOD.fullmatch, values))
    return (are_periods or not values) and max(map(len, row)) <= _LONGEST_NAME


def _resumes(header: str, rows: str, between: str) -> bool:
    """Whether rows after blank lines or a subtitle go on with the table. Last cells may be empty."""
    first = _cells(rows.partition("\n")[0])
    fits = len(_cells(header)) >= len(first) >= min(len(_cells(header)), 3)
    return "\n" not in between.strip() and fits and not _has_names(first)

"""Tables in stored text, and their header rows. A row is one line, with ` | ` between its cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

ROW = r"(?:[ \t]*\|.*\||.* \| ).*"  # also as Markdown writes it
RULE = re.compile(r"[ \t]*[-=+|:][-=+|: ]{2,}")  # between the rows of a drawn table

_ROWS = re.compile(rf"^{ROW}(?:\n(?:{ROW}|[ \t]*\+[-=+]+$))*", re.M)
_VALUE = re.compile(r"(?!(?:19|20)\d\d$)[-+€$£]? ?\d[\d.,:/ -]*(?:\D{1,3})?")  # a year may name a column
_PREAMBLE = 20  # rows above a header, such as a bank statement's account and period
_LONGEST_NAME = 80  # characters, of a column
_LONGEST_HEADER = 1000


class Table(NamedTuple):
    start: int  # of its first row below the header
    end: int
    header: str


def cells(row: str) -> list[str]:
    row = row.strip()
    return [cell.strip() for cell in (row.strip("|").split("|") if row[:1] == "|" else row.split(" | "))]


def tables(text: str, open_header: str | None = None) -> Iterator[Table]:
    """The tables that have a header. `open_header` is that of a table which the text may go on with."""
    header, end = open_header, 0
    for found in _ROWS.finditer(text) if "|" in text else ():
        rows = found[0].split("\n", _PREAMBLE)[:_PREAMBLE]
        start = found.start()
        goes_on = header and (not start or _resumes(header, rows[0], text[end:start]))
        if not goes_on:
            number = _header_row(rows)
            header = None if number is None else rows[number].strip()[:_LONGEST_HEADER]
            start += sum(len(row) + 1 for row in rows[: (number or 0) + 1])
        end = found.end()
        if header:
            yield Table(start, end, header)


def left_open(text: str, open_header: str | None) -> str | None:
    """The header of the table that the text ends in."""
    *_, last = None, *tables(text, open_header)
    return last.header if last and not text[last.end :].strip() else None


def _header_row(rows: list[str]) -> int | None:
    """The first of the widest rows, if it holds names. The one before it may lack only its corner cell."""
    widths = [0 if RULE.fullmatch(row) else len(cells(row)) for row in rows]
    widest = widths.index(max(widths))
    if _has_names(rows[widest]):
        return widest
    lacks_corner = widest and widths[widest - 1] == widths[widest] - 1
    return widest - 1 if lacks_corner and _has_names(rows[widest - 1]) else None


def _has_names(row: str) -> bool:
    return not any(len(cell) > _LONGEST_NAME or _VALUE.fullmatch(cell) for cell in cells(row))


def _resumes(header: str, row: str, between: str) -> bool:
    """Whether a row after blank lines or a subtitle goes on with the table. Its last cell may be empty."""
    missing = len(cells(header)) - len(cells(row))
    return "\n" not in between.strip() and missing in (0, 1) and not _has_names(row)

"""Tables in stored text, and their header rows. A row is one line, with ` | ` between its cells."""

import re
from collections.abc import Iterator
from statistics import median_high
from typing import NamedTuple

ROW = r"(?:[ \t]*\|.*\||.* \| ).*"  # also as Markdown writes it
RULE = re.compile(r"[ \t]*[-=+|:][-=+|: ]{2,}")  # between the rows of a drawn table

_ROWS = re.compile(rf"^{ROW}(?:\n(?:{ROW}|[ \t]*\+[-=+]+$))*", re.M)
_BAR = re.compile(r" \|(?= )")
_VALUE = re.compile(r"[-+−–\ufffd]?[€$£]? ?\d[\d.,:/ -]*(?:\D{1,4})?")
_DATE = re.compile(r"\d+([./-])\d\d?\1\d+")
_PERIOD = re.compile(r"(?:\d\d?[./])?(?:19|20)\d\d(?:-\d\d)?")  # several of them may name columns
_OPENING = 60  # rows in which a header is looked for, as a statement's account and period come first
_LONGEST_NAME = 80  # characters, of a column
_LONGEST_HEADER = 1000


class Table(NamedTuple):
    start: int  # of its first row below the header
    end: int
    header: str


def cells(row: str) -> list[str]:
    """Markdown puts bars around a row. Without the last, the first follows an empty cell."""
    row = row.strip()
    if row[:1] == row[-1:] == "|":
        return [cell.strip() for cell in row[1:-1].split("|")]
    return [cell.strip() for cell in _BAR.split(f" {row}")]


def tables(text: str, open_header: str | None = None) -> Iterator[Table]:
    """The tables that have a header. `open_header` is that of the table in which the text starts."""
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
            yield Table(start, end, header)


def carried_over(text: str, open_header: str | None, following: str) -> str | None:
    """The header of the table that goes on from one chunk's text into the following one."""
    if "|" not in text or not (rows := _ROWS.match(following)):
        return None
    *_, last = None, *tables(text, open_header)
    if last and (text[last.end :] == "\n" or _resumes(last.header, rows[0], text[last.end :])):
        return last.header
    return None


def _header_row(rows: list[str]) -> int | None:
    """The widest row of names, unless data of its width comes before it."""
    table = {number: cells(row) for number, row in enumerate(rows) if not RULE.fullmatch(row)}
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
    first = cells(rows.partition("\n")[0])
    fits = len(cells(header)) >= len(first) >= min(len(cells(header)), 3)
    return "\n" not in between.strip() and fits and not _has_names(first)

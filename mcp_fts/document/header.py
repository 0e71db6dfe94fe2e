"""Which rows are a table's header, where the file does not say. In doubt there is none.

A row is a header if it has only names, and differs from the rows below it: by words above figures, by its
type, or by the words that commonly name columns.
"""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile
from statistics import median_low
from typing import NamedTuple

from mcp_fts.document.blocks import Row
from mcp_fts.text import dates, figures

TITLE_ROWS = 3  # that may stand above a header, or between two parts of a table

_OPENING = 60  # rows in which a header is looked for, as a statement's account and period come first
_SAMPLE = 12  # rows below a candidate that are compared with it
_MOST_HEADER_ROWS = 4
_LONGEST_NAME = 100  # characters
_COMMON_NAME = re.compile(
    rf"""(?i)\W*(?:
    {dates.MONTH_NAME} | \w*(?:datum | name | nummer | preis | betrag | kosten | menge | summe
    | bezeichnung) | \w*tag | \w+day | date | time | uhrzeit | zeit | jahr | year | monat | month | nr
    | no | number | id | pos | position | posten | item | artikel | text | titel | title | beschreibung
    | description | bedeutung | meaning | bemerkung(?:en)? | anmerkung | notiz(?:en)? | notes?
    | comments? | kommentar | remarks? | typ | type | art | kategorie | category | status | wert | value
    | default | amount | price | cost | quantity | qty | total | anzahl | einheit | unit | soll | ist
    | haben | saldo | balance | debit | credit | ausgaben? | einnahmen? | \w*zweck | adresse | address
    | ort | city | e-?mail | telefon | phone | option | parameter | field | feld | function | funktion
    | command | befehl | aufgabe | task | wer | was | wann | who | what | when
    )\W*""",
    re.VERBOSE,
)
_NO_VALUE = re.compile(r"(?i)\W*|n\.?/?a\.?|k\. ?a\.|x|nil|none")
# A formula's error, a sign for a missing value, a check box, what is struck out, or an account's number.
_NEVER_NAME = re.compile(
    r"#[A-Z/0]{3,}[!?]?|[$€£ ]*-+[ €]*|n/a|N/A|n\.?d\.?|[☐☒☑].*|.*[☐☒☑]|~~.*~~|[A-Z]{2}(?: ?\d){12,}"
)


class Part(NamedTuple):
    """Rows that share a header. `body` equals `start` if they have none."""

    start: int
    body: int
    end: int


def parts(
    rows: Sequence[Row], declared: int | None, merged: Collection[int], *, is_data: bool, is_single: bool
) -> list[Part]:
    """Cut rows, none of which is blank, wherever another table begins.

    `declared` rows at the top are a header by the file's word. The `merged` ones have a cell across columns.
    """
    if declared == 0 or not rows:
        return [Part(0, 0, len(rows))] if rows else []
    finder, found, at = _Finder(rows, merged, is_data), list[Part](), 0
    header = finder.declared(declared) if declared else None
    if is_single:
        start, body = header or finder.next_header(0)
        if any(len(row.cells) > 1 for row in rows[:start]) or start == len(rows):
            return [Part(0, 0, len(rows))]
        return [Part(0, 0, start), Part(start, body, len(rows))] if start else [Part(0, body, len(rows))]
    while at < len(rows):
        start, body = header or finder.next_header(at)
        if start > at:
            found.append(Part(at, at, start))
        if start == len(rows):
            break
        at, is_in_doubt = finder.end_of_table(start, body, is_declared=bool(declared))
        header = finder.next_header(at + 1) if is_in_doubt else None
        found.append(Part(start, body, at))
    return found


def has_repeats(cells: Sequence[str]) -> bool:
    """Whether a name stands twice, as below the names of groups."""
    names = [cell for cell in cells if not _NO_VALUE.fullmatch(cell)]
    return len(set(names)) < len(names)


class _Finder:
    def __init__(self, rows: Sequence[Row], merged: Collection[int], is_data: bool) -> None:
        self._rows = rows
        self._merged = merged
        self._is_data = is_data

    def declared(self, count: int) -> tuple[int, int] | None:
        """Return the declared header without its title, or None: Markdown declares one even above data."""
        rows = self._rows
        if any(figures.kind(cell) == "amount" for cell in rows[count - 1].cells[:2]):
            return None
        start = len(list(takewhile(lambda row: len(row.cells) == 1, rows[: count - 1])))
        return start, count

    def next_header(self, first: int) -> tuple[int, int]:
        """Return where the next header starts and ends; both are past the last row if there is none."""
        widest, opening = 0, first
        for at in range(first, len(self._rows)):
            if at > first and self._rows[at - 1].blank_lines > 0:
                widest, opening = 0, at
            if at - opening >= _OPENING:
                continue
            width = _filled(self._rows[at])
            # Below a row that is as wide, it would be one of the data.
            if width > widest and self._is_header(at, is_first=not widest or at == first + 1):
                return self._extended(at, opening)
            widest = max(widest, width if width > 1 else 0)
        return len(self._rows), len(self._rows)

    def end_of_table(self, start: int, body: int, *, is_declared: bool) -> tuple[int, bool]:
        """Return the first row that is no longer under this header, and whether that may be data after all.

        Such a row heads nothing, so the rows below it have no header.
        """
        rows, width = self._rows, max(len(row.cells) for row in self._rows[start:body])
        names, sample = rows[body - 1].cells, self._below(body - 1)
        figured = [column for column in range(width) if _has_figures(_column(sample, column))]
        for at in range(body + 1, len(rows)):
            row, follows_gap = rows[at], rows[at - 1].blank_lines > 0
            if follows_gap and not is_declared and not self._goes_on(at, width, figured):
                return at, False
            # Most rows are ruled out by one look, at a column that should have a figure.
            if figured and (cell := _cell(row, figured[-1])) and not cell[-1].isdigit():
                is_titled = len(rows[at - 1].cells) == 1
                words = [cell for column in figured if _is_word(cell := _cell(row, column))]
                is_set_off = is_titled or row.is_emphasised
                if not ((len(words) > 1 or is_set_off) and self._is_header(at, is_first=False)):
                    continue
                is_named = row.is_emphasised or row.cells == names or _mostly_common(row.cells)
                if is_named or not _are_values(words, names):
                    is_sure = is_named or is_titled or _mostly_common(words)
                    return at - (is_titled and at - 1 > body), not is_sure
        return len(rows), False

    def _goes_on(self, at: int, width: int, figured: Sequence[int]) -> bool:
        """Whether the rows after a blank one, and perhaps a subtitle, are of the same table."""
        for number in range(at, min(at + TITLE_ROWS + 1, len(self._rows))):
            row = self._rows[number]
            if len(row.cells) > 1:
                if len(row.cells) > width or self._is_header(number, is_first=False):
                    return False
                values = [cell for column in figured if (cell := _cell(row, column))]
                return not any(map(_is_word, values)) and (bool(values) or len(row.cells) == width)
        return False

    def _extended(self, at: int, opening: int) -> tuple[int, int]:
        """Return the header around this row, with the names of groups above it and of units below."""
        start, body = at, at + 1
        while start > opening and body - start < _MOST_HEADER_ROWS and self._groups(start - 1):
            start -= 1
        while body - start < _MOST_HEADER_ROWS and body + 1 < len(self._rows):
            is_subordinate = self._groups(body - 1) or not _cell(self._rows[body], 0)
            below = self._below(body)
            if not (is_subordinate and self._has_names(body) and _contrast(self._rows[body], below)):
                break
            body += 1
        return start, body

    def _groups(self, at: int) -> bool:
        """Whether a row names groups of the columns that the next one names."""
        row = self._rows[at]
        is_spread = at in self._merged or has_repeats(self._rows[at + 1].cells)
        return is_spread and not (self._is_title(at) or row.blank_lines) and self._has_names(at)

    def _is_title(self, at: int) -> bool:
        """Whether a row is one cell above the start of the next, wherever on the sheet that is."""
        row, following = self._rows[at : at + 2]
        return _filled(row) < 2 and not any(following.cells[: max(len(row.cells) - 1, 0)])

    def _is_header(self, at: int, *, is_first: bool) -> bool:
        row = self._rows[at]
        if not self._has_names(at) or not (below := self._below(at)):
            return False
        names = [cell for cell in row.cells if cell]
        if 2 * len(names) < median_low(map(_filled, below)) or len(row.cells) + 1 < median_low(
            len(it.cells) for it in below
        ):
            return False
        if self._is_title(at) and any(_filled(each) > 1 for each in self._rows[at + 1 : at + _OPENING]):
            return False
        if any(_is_word(it) and it in _column(below[:2], column) for column, it in enumerate(row.cells)):
            return False  # a name does not recur among its values
        common = sum(bool(_COMMON_NAME.fullmatch(name)) for name in names)
        is_set_off = row.is_emphasised and not all(each.is_emphasised for each in below[:2])
        if _continues_figures(row, below) and not (is_set_off or _counts_up(row)):
            return False
        contrast = _contrast(row, below)
        if len(names) == 1:  # mostly the title of a list or a remark, however it is set
            is_named = common > 0 and not names[0].endswith(":")
            return bool(is_named or (contrast and (len(below) > 1 or len(row.cells) > 1)))
        if len(row.cells) == 2 and not is_set_off:
            # A form has its labels in the first column, and values of all kinds in the second.
            kinds = set(map(figures.kind, _column(below, 1)))
            is_list = self._is_data or len(below) > TITLE_ROWS
            is_named = bool(_COMMON_NAME.fullmatch(row.cells[1])) or not row.cells[0]
            has_values = kinds <= {"amount", "number"} and ("amount" in kinds or is_list)
            return is_named or (contrast and has_values and len(below) > 1)
        if contrast or _counts_up(row) or is_set_off or 2 * common > len(names):
            return True
        is_plain = len(names) == len(row.cells) > 2 and not any(map(_has_digit, names))
        is_repeated = any(cell in _column(below, column) for column, cell in enumerate(row.cells))
        if not (self._is_data and is_first and is_plain and len(below) > 1) or is_repeated:
            return False
        return common > 0 or any(_is_unlike(it, _column(below, column)) for column, it in enumerate(names))

    def _has_names(self, at: int) -> bool:
        cells = list(filter(None, self._rows[at].cells))
        if not cells or max(map(len, cells)) > _LONGEST_NAME or any(map(_NEVER_NAME.fullmatch, cells)):
            return False
        if cells[0].endswith(":") and not cells[-1].endswith(":"):  # a label and its value
            return False
        kinds = set(map(figures.kind, cells))
        return "amount" not in kinds and ("number" not in kinds or _counts_up(self._rows[at]))

    def _below(self, at: int) -> list[Row]:
        """Return the first rows below this one, up to a blank one. Subtitles say nothing of the columns."""
        found: list[Row] = []
        for row in self._rows[at + 1 : at + 1 + _SAMPLE]:
            if len(row.cells) > 1 or len(self._rows[at].cells) == 1:
                found.append(row)
            if found and row.blank_lines > 0:
                break
        return found


def _contrast(row: Row, below: Sequence[Row]) -> bool:
    """Whether some column has a word, a period or a day above figures of another kind."""
    for column, name in enumerate(row.cells):
        values = _column(below, column)
        if figures.kind(name):
            if column and _has_figures(values) and not _is_alike(name, values):
                return True
        elif _is_word(name) and (_has_figures(values) or (values and all("@" in it for it in values))):
            return True
    return False


def _mostly_common(cells: Sequence[str]) -> bool:
    """Whether half of these, or more, are words that commonly name columns."""
    names = list(filter(None, cells))
    return 2 * sum(bool(_COMMON_NAME.fullmatch(name)) for name in names) >= len(names)


def _are_values(words: Sequence[str], names: Sequence[str]) -> bool:
    """Whether words amid figures stand in for them: they repeat, or lack the capitals of the names above."""
    is_lower = any(word[0].islower() for word in words) and not any(name[:1].islower() for name in names)
    return is_lower or has_repeats(words)


def _is_unlike(name: str, values: Sequence[str]) -> bool:
    """Whether a word differs in form from all the values below it, or they recur and it does not."""
    forms = {_form(value) for value in values}
    return bool(values) and (_form(name) not in forms or 2 * len(set(values)) <= len(values))


def _form(cell: str) -> tuple[bool, ...]:
    return cell[0].isupper(), cell.isupper(), _has_digit(cell), cell.count(" ") > 1


def _continues_figures(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has a day or year above others, or a lone year above whole numbers, as data does."""
    kinds = [(column, cell) for column, cell in enumerate(row.cells) if figures.kind(cell)]
    if any(_is_alike(cell, _column(below, column)) for column, cell in kinds):
        return True
    is_lone = len(kinds) == 1 and kinds[0][1].isdigit() and all(map(str.isdigit, _column(below, kinds[0][0])))
    return (
        is_lone
        and bool(row.cells[0])
        and not any(map(_COMMON_NAME.fullmatch, row.cells))
        and len(row.cells) < 3
    )


def _counts_up(row: Row) -> bool:
    """Whether its figures are 1, 2, 3 and so on, as the months or days above columns are."""
    numbers = [cell.rstrip(".") for cell in row.cells[1:] if figures.kind(cell)]
    return len(numbers) > 2 and numbers == [str(number) for number in range(1, len(numbers) + 1)]


def _is_alike(cell: str, values: Sequence[str]) -> bool:
    return 2 * sum(figures.kind(value) == figures.kind(cell) for value in values) > len(values)


def _has_figures(values: Sequence[str]) -> bool:
    return 2 * sum(bool(figures.kind(value)) for value in values) >= max(len(values), 1)


def _column(rows: Sequence[Row], column: int) -> list[str]:
    return [cell for row in rows if not _NO_VALUE.fullmatch(cell := _cell(row, column))]


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _is_word(cell: str) -> bool:
    return not (figures.kind(cell) or _NO_VALUE.fullmatch(cell))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))

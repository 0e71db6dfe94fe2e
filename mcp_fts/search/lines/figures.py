"""The figure and the group that a line has in a sum: its amount or its day, or what a named column holds."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from mcp_fts.document.bookings.columns import currency_in
from mcp_fts.model.documents import Columns
from mcp_fts.model.filter_fields import AMOUNT
from mcp_fts.model.search import SAVING_DATES, DocumentInfo
from mcp_fts.search.lines.matcher import LineMatch
from mcp_fts.text import figures
from mcp_fts.text.folding import fold
from mcp_fts.text.normalise import one_line

_DAY_LENGTHS = {"month": len("YYYY-MM"), "year": len("YYYY")}
_SAMPLE = 500  # cells that show a column's decimal sign

Figure = tuple[Decimal, str | None]  # with its currency


def is_amount(name: str) -> bool:
    return fold(name) == AMOUNT


def is_column(group_by: str) -> bool:
    return fold(group_by) not in ("", "document", *_DAY_LENGTHS)


def column_name(table: Columns, column: int) -> str:
    name = "".join(table.names[column : column + 1])
    return one_line(name if table.names.count(name) == 1 and name else f"{name} column {column + 1}")


def column_named(table: Columns | None, name: str) -> int | None:
    """Return the column of this name, or else the only one whose name has it: Betrag finds "Betrag (EUR)"."""
    if table is None:
        return None
    wanted = fold(one_line(name))
    names = [
        fold(column_name(table, at))
        for at in range(max([len(table.names), *(at + 1 for at in table.amounts)]))
    ]
    close = [at for at, own in enumerate(names) if own == wanted] or [
        at for at, own in enumerate(names) if f" {wanted} " in f" {own} "
    ]
    return close[0] if len(close) == 1 else None


def cell(match: LineMatch, column: int | None) -> str:
    cells = match.span.cells(match.run.text) if match.span and column is not None else ()
    return cells[column] if column is not None and column < len(cells) else ""


def of_rows(
    info: DocumentInfo, table: Columns | None, rows: Sequence[LineMatch], name: str
) -> list[Figure | None]:
    """Return the figure of each of a table's rows, or of lines outside any table."""
    column = None if is_amount(name) else column_named(table, name)
    # The column of the amounts may have its signs in another.
    if is_amount(name) or (table and table.amounts == (column,)):
        return [None if it.values.amount is None else (it.values.amount, it.values.currency) for it in rows]
    if table is None or column is None:
        return [None] * len(rows)
    cells = [cell(row, column) for row in rows]
    is_german = info.language == "de" and (
        info.file_type != "spreadsheet" or info.file_extension in ("csv", "tsv")
    )
    point = figures.decimal_point(cells[:_SAMPLE]) or ("," if is_german else ".")
    named = currency_in(f"{column_name(table, column)} {table.caption}")
    found: list[Figure | None] = []
    for row, text in zip(rows, cells, strict=True):
        figure = figures.parse(text, point)
        usual = named or (row.values.currency or info.currency if column in table.amounts else None)
        found.append(figure and (figure.value, figure.currency or usual))
    return found


def groups(info: DocumentInfo, table: Columns | None, rows: Sequence[LineMatch], by: str) -> list[str | None]:
    """Return the name of each line's group."""
    if length := _DAY_LENGTHS.get(fold(by)):
        usual = "no date" if info.date_source in SAVING_DATES else info.date[:length]
        return [row.values.day[:length] if row.values.day else usual for row in rows]
    if not is_column(by):
        return [info.name if by else None] * len(rows)
    column, plain = column_named(table, by), cache(one_line)
    return [plain(cell(row, column)) for row in rows]

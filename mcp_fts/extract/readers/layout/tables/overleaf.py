"""Whether a table goes on from an earlier one, mostly on the page before, and has its header and caption."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mcp_fts.document.blocks import Row
from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import Line
from mcp_fts.extract.readers.layout.tables import columns
from mcp_fts.extract.readers.layout.tables.cells import VALUES, kind
from mcp_fts.extract.readers.layout.tables.columns import Column
from mcp_fts.extract.readers.layout.tables.found import Found

_DIGITS = re.compile(r"\d+")


class Before(NamedTuple):
    """The last table, on the page before or further up on this one."""

    table: Found
    ends_page: bool = True  # no more than a footer follows it
    lines: frozenset[str] = frozenset()  # of the page before, without their digits

    @classmethod
    def of(cls, items: Sequence[Line | Found]) -> "Before | None":
        for below, item in enumerate(reversed(items)):
            if isinstance(item, Found):
                lines = frozenset(_DIGITS.sub("", it.text) for it in items if isinstance(it, Line))
                return cls(item, below <= tolerances.MARGIN_LINES, lines)
        return None

    def adjoins(self, above: Sequence[str]) -> bool:
        """Whether only a footer and a running head stand between it and a table below these lines."""
        return self.ends_page and all(_DIGITS.sub("", line) in self.lines for line in above)

    def is_repeated_by(self, rows: Sequence[Row]) -> bool:
        """Whether these rows open with its header."""
        names = self.table.names
        return bool(names) and [row.cells for row in rows[: len(names)]] == [row.cells for row in names]

    def goes_on_in(self, ruled: Found, above: Sequence[str]) -> bool:
        """Whether a ruled table below these lines has the same rules, and no header of its own."""
        known, first = self.table.columns, ruled.table.rows[0]
        is_header = first.is_emphasised and not any(kind(cell) in (*VALUES, "date") for cell in first.cells)
        if len(known) != len(ruled.columns) or is_header or not self.adjoins(above):
            return False
        pairs = zip(known, ruled.columns, strict=True)
        is_alike = all(abs(one.right - other.right) < tolerances.JOIN for one, other in pairs)
        return is_alike and not self.is_repeated_by([first])

    def columns_for(self, found: Sequence[Column], above: Sequence[str], size: float) -> list[Column] | None:
        """Return its columns with the cells of these, if each keeps to one. Some may be empty here."""
        known = self.table.columns
        # A statement has its letterhead and small print on every page.
        has_bookings = all(any(cell.kind == "date" for cell in it[0].cells) for it in (known, found))
        if not (self.table.names and (has_bookings or self.adjoins(above))):
            return None
        own = [replace(column) for column in found]
        for column in own:
            if len(reached := columns.under(column, known)) > 1:
                if column.has_figures:
                    return None
                column.right = known[reached[1]].left  # long words reach into a column that is empty here
        merged = columns.named(own, known)
        if len(merged) != len(known):
            return None
        for old, new in zip(known, merged, strict=True):
            if new.has_figures and old.cells and not columns.are_aligned(old.cells[-1], new.cells[-1], size):
                return None
            new.cells = new.cells or old.cells[-1:]
        return merged

"""Collects the blocks that a reader finds, in reading order, into located sections."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from mcp_fts.document import inline, table
from mcp_fts.document.blocks import (
    Block,
    Code,
    Grid,
    Heading,
    Item,
    Paragraph,
    Row,
    Section,
    Settled,
    Table,
    Text,
)
from mcp_fts.document.headings import OpenHeadings
from mcp_fts.document.inline import Runs
from mcp_fts.model.documents import Role

_MOST_ROWS = 10_000  # in one section, whose text is copied several times while it is cleaned
_MOST_HIDDEN_RUNS = 10  # that stay in their place in a table; each costs two chunks


def heading(level: int, runs: Runs) -> Heading:
    """Return a heading that is cited without the addresses of its links. An empty one only ends others."""
    return Heading(inline.text(runs), level=level, title=inline.words(runs))


def code(listing: str) -> Code:
    fence = "~~~~" if "```" in listing else "```"
    return Code(f"{fence}\n{listing}\n{fence}")


def flattened(blocks: Iterable[Block]) -> tuple[str, list[Block]]:
    """Return the text of a cell's blocks, and those that cannot stand in a cell and follow its row."""
    texts, asides = [], list[Block]()
    for block in blocks:
        if isinstance(block, Code):
            texts += block.text.split("\n")[1:-1]
        elif isinstance(block, Text):
            texts.append(block.text)
        else:
            asides.append(block)
    return " ".join(texts), asides


def _gather_hidden(grid: Grid) -> None:
    """Move a table's hidden rows behind its visible ones, if the two often take turns."""
    body, key = grid.rows[grid.header_rows :], attrgetter("is_hidden")
    if sum(is_hidden for is_hidden, _ in groupby(body, key)) > _MOST_HIDDEN_RUNS:
        grid.rows[grid.header_rows :] = sorted(body, key=key)


class Builder:
    def __init__(self, on_growth: Callable[[int], None] = lambda _: None) -> None:
        """`on_growth` is told the number of characters so far, and may refuse more."""
        self._on_growth = on_growth
        self._sections: list[Section] = []
        self._place = Section([])
        self._above = OpenHeadings()
        self._margins: dict[str, Section] = {}
        self._characters = 0

    def page(self, number: int, name: str = "", role: Role | None = None) -> None:
        """Begin a slide or sheet, which is cited by its name."""
        self._begin(page=number, heading=self._above.enter(-1, name), role=role)

    def heading(self, level: int, runs: Runs) -> None:
        if (block := heading(level, runs)).title.strip():
            self.add(block)

    def paragraph(self, runs: Runs) -> None:
        self.add(Paragraph(inline.text(runs)))

    def item(self, runs: Runs) -> None:
        self.add(Item(inline.text(runs)))

    def extend(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            self.add(block)

    def add(self, block: Block) -> None:
        if isinstance(block, Text):
            self._add_text(block)
        elif isinstance(block, Table):
            for part in table.settled(block):
                if isinstance(part, Grid):
                    self._add_rows(part)
                else:
                    self._append(part)
        else:
            outer = self._place
            detail = block.detail
            if outer.role in ("hidden sheet", "hidden slide"):  # a section has only one role
                detail = f"{detail or ''} in a {outer.role}".lstrip()
            self._begin(role=block.role, role_detail=detail)
            self.extend(block.blocks)
            self._begin(role=outer.role, role_detail=outer.role_detail)

    def margin(self, blocks: str | Iterable[Block]) -> None:
        """Add text under no heading, such as a footer. It comes last, and once however often it recurs."""
        own = Builder()
        for block in [Paragraph(blocks)] if isinstance(blocks, str) else blocks:
            # A letter's footer is set in columns, of which the first line is no header.
            own.add(replace(block, header_rows=0) if isinstance(block, Table) else block)
        for section in own.sections():
            self._margins.setdefault(section.text, replace(section, heading=()))

    def sections(self) -> list[Section]:
        plain = Section([block for it in self._margins.values() if not it.role for block in it.blocks])
        asides = (section for section in self._margins.values() if section.role)
        return [section for section in (*self._sections, self._place, plain, *asides) if section.blocks]

    def _add_text(self, block: Text) -> None:
        block.text = block.text.strip().replace("\r\n", "\n").replace("\r", "\n")
        if isinstance(block, Heading):
            self._begin(heading=self._above.enter(block.level, block.title or block.text))
            block.title = ""  # the section has it now, and is where it gets cleaned
        if block.text:
            blocks = self._place.blocks
            if isinstance(block, Item) and blocks and isinstance(blocks[-1], Item):
                blocks[-1].end = "\n"
            self._append(block)

    def _add_rows(self, grid: Grid) -> None:
        """Add a grid in parts: hidden rows have a role of their own, and a row's asides follow it."""
        role, start = self._place.role, 0
        if not role:
            _gather_hidden(grid)
        for end, row in enumerate(grid.rows, 1):
            is_last = end == len(grid.rows)
            is_full = end - start == _MOST_ROWS
            if is_last or is_full or row.asides or row.is_hidden != grid.rows[end].is_hidden:
                rows: list[Row] = [each for each in grid.rows[start:end] if each.cells]
                header_rows = min(max(grid.header_rows - start, 0), len(rows))
                if row.is_hidden and not role:
                    self._begin(role="hidden row")
                if rows:
                    self._append(Grid(rows, grid.header, header_rows, grid.end * bool(is_last or row.asides)))
                if is_full or (row.is_hidden and not role):
                    self._begin(role=role)
                self.extend(row.asides)
                start = end

    def _append(self, block: Settled) -> None:
        self._place.blocks.append(block)
        self._characters += Section([block]).size if isinstance(block, Grid) else len(block.text)
        self._on_growth(self._characters)

    def _begin(self, **changes: Any) -> None:
        if self._place.blocks:
            self._sections.append(self._place)
        self._place = replace(self._place, blocks=[], **changes)

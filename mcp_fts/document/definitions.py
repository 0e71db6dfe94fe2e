"""A defined term becomes the innermost heading of its definition, so that both are cited as one."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from mcp_fts.document.blocks import Grid, Section, Settled

# The directives of Sphinx that describe one thing, with or without their domain.
API_DIRECTIVE = (
    r"(?:\w+:)?(?:\w*(?:function|method|option|command)|class|attribute|property|data|exception|decorator|"
    r"envvar|confval|describe|macro|type|member|var|struct|union|enum|opcode)"
)

# --all, max_size, core.editor, maxSize, `size` or join(), each perhaps with a type or a value behind it
_IDENTIFIER = re.compile(r"`|--?[A-Za-z]|[A-Za-z]\w*(?:[_.][A-Za-z]|\()|[a-z]+[A-Z]")
_COLUMN = re.compile(
    r"(?i)\W*(?:option|parameter|argument|setting|flag|switch|variable|property|attribute|function|method|"
    r"command|einstellung|schalter|eigenschaft|attribut|funktion|befehl)(?:s|e|en)?\W*"
)
_LONGEST_TERM = 80
_DESCRIBED = 5  # words in a row, on average, beside its term
_MOST_ROWS = 500  # a longer table is data


def with_option_rows(sections: Iterable[Section]) -> list[Section]:
    """Return the sections, with one for each row of a table that describes options, settings or functions."""
    found: list[Section] = []
    for section in sections:
        if any(isinstance(block, Grid) and _describes_terms(block) for block in section.blocks):
            found += section.parted(_parts(section))
        else:
            found.append(section)
    return found


def _parts(section: Section) -> Iterator[tuple[list[Settled], dict[str, Any]]]:
    blocks: list[Settled] = []
    for block in section.blocks:
        if not (isinstance(block, Grid) and _describes_terms(block)):
            blocks.append(block)
            continue
        yield [*blocks, Grid(block.rows[: block.header_rows], block.header, block.header_rows, "")], {}
        blocks, heading = [], section.heading
        for row in block.rows[block.header_rows :]:
            heading = (*section.heading, term) if (term := _term(row.cells[0])) else heading
            yield [Grid([row], block.header, 0, block.end * (row is block.rows[-1]))], {"heading": heading}
    yield blocks, {}


def _describes_terms(grid: Grid) -> bool:
    rows = grid.rows[grid.header_rows :]
    if not grid.header_rows or len(rows) > _MOST_ROWS:
        return False
    terms = [row.cells[0] for row in rows if row.cells[0]]
    return (
        bool(terms)
        and bool(_COLUMN.fullmatch(grid.header.names()[0]) or all(map(_IDENTIFIER.match, terms)))
        and all(len(_term(term)) <= _LONGEST_TERM for term in terms)
        and sum(len(cell.split()) for row in rows for cell in row.cells[1:]) >= _DESCRIBED * len(terms)
    )


def _term(cell: str) -> str:
    return cell.partition(" <http")[0].replace("`", "")

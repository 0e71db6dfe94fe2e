"""Phrases at chosen places, in type of 10 with letters 5 wide and spaces 3 wide."""

import pytest

from mcp_fts.extract.readers.layout.geometry import Phrase, Rules, Style
from mcp_fts.extract.readers.layout.tables.cells import Cells


def why(cases):
    """Return cases as parameters, each named by its reason."""
    return [pytest.param(*case, id=reason) for reason, case in cases.items()]


def phrase(words, x, y, *, bold=False, order=0):
    placed = []
    for word in words.split():
        placed.append((word, x, x + 5 * len(word)))
        x += 5 * len(word) + 3
    return Phrase(words, placed, placed[0][1], x - 3, y, 10, Style(10, bold), Style(10, bold), order)


def level(spec, y=0):
    """Return the phrases of `Miete@0|12,50@100`. A star before all makes them bold."""
    pairs = (part.rsplit("@", 1) for part in spec.removeprefix("*").split("|"))
    return [phrase(words, float(x), y, bold=spec.startswith("*")) for words, x in pairs]


def lines(*specs):
    """Return lines as cells, each 14 below the last or as far as a number before it says."""
    found, y, step = [], 0, 14
    for spec in specs:
        if isinstance(spec, int):
            step = spec
        else:
            y, step = y + step, 14
            found.append(Cells.of(level(spec, y), Rules()))
    return found

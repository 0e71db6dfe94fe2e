"""The lists and tables that run to the end of a page and go on at the top of the next."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from mcp_fts.extract.readers.layout import Found, Item, Line
from mcp_fts.extract.readers.layout.tables.overleaf import Before
from mcp_fts.extract.readers.pdf.outline import numbering
from mcp_fts.extract.readers.pdf.outline.headings import Start
from mcp_fts.extract.readers.pdf.pages import Page

_INDENT = 2  # points, by which the further lines of an item hang at least
_ALIGNED = 4  # points, by which the bullets of a list or the columns of a table may differ
_FULL_LINE = 60  # characters; a shorter line ends its item, unless the next one hangs
_LONGEST_ITEM = 12  # lines on one page
_FOOTNOTE = 0.9  # times the size of the type in which the next page begins
_MARK = re.compile(
    r"(?P<bullet>[•●○◦▪■□►▶➢➤✓✔·*–\ue000-\uf8ff-])(?: |(?<![*–-])(?=\w))"
    r"|(?P<open>\(?)(?P<count>\d{1,3}|[a-zA-Z]|[ivx]{2,5})(?P<close>[.)]) "
)
_CONTINUED = re.compile(r"(?i)\b(?:continued|cont['’]?d|fortsetzung|fortgesetzt)\W*$")


class _Body(NamedTuple):
    """A page's items without its running heads and its number."""

    opening: list[Item]  # before its first heading
    closing: list[Item]  # after its last


def find(
    pages: Sequence[Page], starts: Mapping[int, Sequence[Start]], ignored: Collection[Line]
) -> set[Item]:
    """Return the first item, on its page, of each list or table that goes on. Running heads are `ignored`."""
    bodies = [(page.number, _body(page, starts.get(page.number, ()), ignored)) for page in pages]
    found = set()
    for (number, body), (following, overleaf) in pairwise(bodies):
        if following == number + 1 and body.closing and overleaf.opening:
            found.add(_table(body.closing, overleaf.opening) or _list(body.closing, overleaf.opening))
    return {item for item in found if item}


def _body(page: Page, starts: Sequence[Start], ignored: Collection[Line]) -> _Body:
    first, last = (starts[0].at, starts[-1].at + starts[-1].lines) if starts else (len(page.items), 0)
    return _Body(
        [item for item in page.items[:first] if item not in ignored],
        [item for item in page.items[last:] if item not in ignored],
    )


def _table(closing: Sequence[Item], opening: Sequence[Item]) -> Found | None:
    """Return the last table, if the next page's first one is a part of it or repeats its header."""
    last = next((item for item in reversed(closing) if isinstance(item, Found)), None)
    first = next((item for item in opening if isinstance(item, Found)), None)
    if not (last and first):
        return None
    above = [item.text for item in opening[: opening.index(first)] if isinstance(item, Line)]
    adjoins = last is closing[-1] and not above
    is_announced = any(map(_CONTINUED.search, above))
    is_repeated = (adjoins or is_announced) and Before(last).is_repeated_by(first.table.rows)
    return last if first.goes_on or is_repeated or (adjoins and _has_same_columns(last, first)) else None


def _has_same_columns(table: Found, following: Found) -> bool:
    """Whether the second table has the columns of the first, and no header of its own."""
    if len(table.columns) != len(following.columns) or following.table.rows[0].is_emphasised:
        return False
    pairs = zip(table.columns, following.columns, strict=True)
    return all(min(abs(a.left - b.left), abs(a.right - b.right)) < _ALIGNED for a, b in pairs)


def _list(closing: Sequence[Item], opening: Sequence[Item]) -> Line | None:
    """Return the first line of the list that ends the page, if its next item follows on the next."""
    after = _lines(opening)[: _LONGEST_ITEM + 1]
    at = next((at for at, line in enumerate(after) if _MARK.match(line.text)), None)
    if at is None or not all(_hangs(line, after[at]) for line in after[:at]):
        return None
    upwards = _lines(closing[::-1])
    while upwards and upwards[0].style.size < _FOOTNOTE * after[0].end.size:
        del upwards[0]
    shift = _margin(after) - _margin(upwards)  # facing pages may differ in it
    first, further = None, list[Line]()
    for line in upwards:
        following = first or after[at]
        indent = following.left - line.left
        is_aligned = min(abs(indent), abs(indent - shift)) < _ALIGNED
        if _precedes(line, following, is_aligned) and _is_one_item([line, *reversed(further)]):
            first, further = line, []
        elif len(further) < _LONGEST_ITEM:
            further.append(line)
        else:
            break
    return first


def _margin(lines: Sequence[Line]) -> float:
    return min((line.left for line in lines), default=0)


def _is_one_item(lines: Sequence[Line]) -> bool:
    """Whether each further line hangs, or goes on with the sentence of a full line."""
    return all(
        _hangs(line, lines[0])
        or (len(above.text) >= _FULL_LINE and not above.text.endswith(".") and not line.text.endswith(":"))
        for above, line in pairwise(lines)
    )


def _lines(items: Sequence[Item]) -> list[Line]:
    """Return the lines before the first table."""
    return [it for it in takewhile(lambda item: isinstance(item, Line), items) if isinstance(it, Line)]


def _hangs(line: Line, item: Line) -> bool:
    return line.left > item.left + _INDENT


def _precedes(line: Line, following: Line, is_aligned: bool) -> bool:
    """Whether both lines open items with one bullet at one depth, or with successive numbers or letters."""
    one, other = _MARK.match(line.text), _MARK.match(following.text)
    if not (one and other) or one.group("bullet", "open", "close") != other.group("bullet", "open", "close"):
        return False
    if one["bullet"]:
        return is_aligned
    return bool({count + 1 for count in _counts(one["count"])} & _counts(other["count"]))


def _counts(mark: str) -> set[int]:
    """Return what a mark may count for: "i" is a Roman numeral or a letter."""
    counts = {numbering.value(mark.upper())}
    return counts | {ord(mark.upper())} if len(mark) == 1 and mark.isalpha() else counts

"""The tables of a page, written as rows. In doubt there is none: a figure under a wrong header misleads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium

from mcp_fts.extract.readers.pdf import glyphs
from mcp_fts.extract.readers.pdf.tables import columns, figures
from mcp_fts.extract.readers.pdf.tables.columns import Placed
from mcp_fts.extract.readers.pdf.tables.rows import (
    Cell,
    Row,
    are_flush,
    bottom,
    flows,
    has_amount,
    overlap,
    rows,
    size_of,
    top,
)
from mcp_fts.extract.readers.pdf.tables.spans import Layout, Span, is_monospaced
from mcp_fts.extract.sections import table_row

_APART = 4.5  # times the type's size; a longer step down ends a table
_TALL = 12  # but for a row that begins as the one before it does
_LARGER = 1.2  # times its size; larger type is a heading's
_SUBTITLES = 3  # lines between two rows
_DETAILS = 10  # or so many, if they are indented
_LONGEST_NAME = 60  # characters, of a column
_MOST_SPANS = 20_000  # a page with more is a map or a plan
_DIGIT = re.compile(r"\d")
_NAME = re.compile(r"[^\W\d_]{2}")
_NO_NAME = re.compile(r"[\\={}]|^\d+ |(?:\S+ ){6}")  # code, a numbered line or a sentence
_LEADER = re.compile(r"(?:\. ?){4}|…{2}")


@dataclass(slots=True)
class Table:
    """What it takes to go on with one."""

    header: Row | None
    sample: list[Row]  # with the widest cell of each column


@dataclass(slots=True)
class _Found:
    rows: list[Row]
    placed: list[Placed | None]
    table: Table
    repeated: Placed | None = None  # the header, on a page that does not print it


def with_rows(layer: pdfium.PdfTextPage, drawn: str, above: Table | None) -> tuple[str, Table | None]:
    """The drawn text with its tables as rows, and the last of them. `above` is that of the page before."""
    layout = Layout(layer, drawn)
    if not _may_have_table(layout, drawn, goes_on=bool(above)) or glyphs.is_invisible(layer):
        return drawn, None
    if len(spans := layout.spans()) > _MOST_SPANS:
        return drawn, None
    found: list[_Found] = []
    for flow in flows(spans):
        found += _tables(rows(flow), None if found else above)
    return (_rewritten(drawn, found), found[-1].table) if found else (drawn, None)


def _may_have_table(layout: Layout, drawn: str, *, goes_on: bool) -> bool:
    """A quick look, as most pages have none."""
    amounts = numbers = 0
    for line in drawn.split("\r\n"):
        if _DIGIT.search(line[-7:]):
            words = line.rstrip(" ").rsplit(" ", 2)
            amounts += "amount" in (figures.kind(words[-1]), figures.kind(" ".join(words[-2:])))
            numbers += bool(figures.kind(line))
    # Each figure may be a line of its own, where columns are drawn one by one.
    if amounts + goes_on > 1 or numbers > 3:
        return True
    inner: list[Span] = []
    has_row = False
    for spans in layout.sparse_lines():
        if len(spans) < 2 or any(_LEADER.search(span.text) for span in spans):
            continue
        if (spans[2:] and (amounts or goes_on)) or (amounts and figures.kind(spans[-1].text)):
            return True
        if not is_monospaced(spans[1:] if spans[2:] else spans):
            # Last words are flush in justified text too.
            own = spans[1:] if figures.kind(spans[-1].text) else spans[1:-1] or spans[1:]
            has_row = has_row or bool(spans[2:])
            is_flush = any(are_flush(span, other, span.size) for span in own for other in inner[-30:])
            if is_flush and (has_row or figures.kind(spans[-1].text)):
                return True
            inner += own
    return False


def _tables(page: list[Row], above: Table | None) -> Iterator[_Found]:
    start, last_end = 0, None
    while start < len(page):
        if len(page[start]) < 2 or _is_entry(page[start]):
            start += 1
            continue
        part = _extent(page, start)
        if last_end is not None and start - last_end > _SUBTITLES:
            above = None
        if above and above.header:
            # Rows in columns of their own would be read under the header above them.
            found = _continued(part, above.header, above.sample, overleaf=last_end is None)
            found = found or (_table(part) if _is_header(part[0], part[1:]) else None)
        else:
            found = _table(part)
        if found:
            yield found
            above, last_end = found.table, start + len(found.rows)
        # Two cells may be a running head or a numbered heading, with a table right below.
        start += len(found.rows) if found else 1 if _is_stray(part) else len(part)


def _is_stray(part: list[Row]) -> bool:
    return len(part[0]) == 2 and any(len(row) > 2 for row in part[1:3])


def _extent(page: list[Row], start: int) -> list[Row]:
    """The rows from `start` that may be one table."""
    end, size = start + 1, size_of(page[start])
    for at in range(start + 1, len(page)):
        row = page[at]
        is_larger = size_of(row) > size * _LARGER and not has_amount(row)
        is_alike = has_amount(row) and len(row) > 2 and overlap(row[0], page[at - 1][0])
        if (
            bottom(page[at - 1]) - top(row) > size * (_TALL if is_alike else _APART)
            or is_larger
            or _is_entry(row)
        ):
            break
        unindented = sum(each[0].left < page[start][0].right for each in page[end:at])
        if (
            unindented > _SUBTITLES
            or at - end > _DETAILS
            or _opens_another(page[start:at], row, page[at + 1 : at + 5])
        ):
            break
        if row[1:] or has_amount(row):
            end = at + 1
    part = page[start:end]
    titles = [at for at, row in enumerate(part) if len(row) == 1 and row[0].left < part[0][0].right]
    if titles and len(part[0]) > 2 and all(len(row) < 3 for row in part[titles[-1] :]):
        part = part[: titles[-1]]  # totals under a title of their own
    if any(map(has_amount, part)):  # a footer may follow closely
        while not any(cell.kind for cell in part[-1]):
            part.pop()
    return part


def _is_entry(row: Row) -> bool:
    """Of a table of contents or an index."""
    return not has_amount(row) and any(_LEADER.search(cell.spans[-1].text) for cell in row)


def _opens_another(above: list[Row], row: Row, below: list[Row]) -> bool:
    if not _is_header(row, below):
        return False
    widest = max(map(len, above))
    lacks_corner = len(above) == 1 and len(row) == widest + 1 and row[0].right < above[0][0].left
    if len(row) > widest and not lacks_corner:
        return True
    steps = [bottom(one) - top(other) for one, other in pairwise([*above[-2:], row])]
    is_apart = len(above[-1]) == 1 or steps[-1] > steps[0] * 1.2
    figured = [cell for each in below for cell in each if cell.kind]
    named = sum(any(overlap(name, figure) for figure in figured) for name in row)
    if not any(map(has_amount, above)):
        return named > 0 and (is_apart or any(map(has_amount, below[:1])))
    return named > (0 if is_apart else 1)


def _is_header(row: Row, below: list[Row]) -> bool:
    values = [cell for cell in row if cell.kind]
    if len(row) < 2 or not below or any(len(cell.text) > _LONGEST_NAME for cell in row):
        return False
    if values:
        are_dates = row[0].kind is None and all(cell.kind == "date" for cell in values)
        are_periods = all(figures.is_period(cell.text) for cell in values)
        return len(values) > 1 and (are_periods or (are_dates and has_amount(below[0])))
    return 2 * sum(bool(_NAME.search(cell.text)) for cell in row) > len(row)


def _table(part: list[Row]) -> _Found | None:
    if len(part) < 2:
        return None
    headed = _is_header(part[0], part[1:])
    placed = columns.placed(part, headed=headed)
    if not placed[0] or not _is_table(part, placed, headed=headed):
        return None
    header = part[0] if headed else None
    return _Found(part, placed, Table(header, _sample(part[headed:], placed[headed:])))


def _continued(part: list[Row], header: Row, sample: list[Row], *, overleaf: bool) -> _Found | None:
    """The rows in the columns of the table above, some of which may be empty here."""
    has_amounts = any(map(has_amount, part))
    headed = _is_header(part[0], part[1:])
    if (headed and any(cell.kind for row in part for cell in row)) or not (has_amounts or part[0][2:]):
        return None
    known = [header, *sample]
    before, placed = columns.placed(known, headed=True), columns.placed(known + part, headed=True)
    own = placed[len(known) :]
    if not (placed[0] and own[0] and placed[: len(known)] == before):
        return None
    models = _by_column(before[1:])
    is_alike = False
    for row in filter(None, own):
        cells = [(cell, column) for cell, column in zip(row, models, strict=False) if cell]
        astray = [cell for cell, column in cells if column and not columns.is_flush(cell, column)]
        if any(cell.kind == "amount" or not has_amounts for cell in astray):
            return None
        is_alike |= len(cells) > 1 and not astray and bool(cells[0][1])
    if not is_alike:
        return None
    table = Table(header, _sample(sample + part, placed[1:]))
    return _Found(part, own, table, placed[0] if overleaf and has_amounts else None)


def _by_column(placed: list[Placed | None]) -> list[list[Cell]]:
    return [list(filter(None, column)) for column in zip(*filter(None, placed), strict=True)]


def _sample(part: list[Row], placed: list[Placed | None]) -> list[Row]:
    """A row for each column: of those that are fullest, the one in which it is widest."""
    pairs = [(row, cells) for row, cells in zip(part, placed, strict=True) if cells and row[1:]]
    chosen = set()
    for column in range(len(pairs[0][1]) if pairs else 0):
        filled = ((len(row), cells[column], at) for at, (row, cells) in enumerate(pairs))
        ranked = [(count, cell.right - cell.left, at) for count, cell, at in filled if cell]
        chosen |= {max(ranked)[2]} if ranked else set()
    return [pairs[at][0] for at in sorted(chosen)]


def _is_table(part: list[Row], placed: list[Placed | None], *, headed: bool) -> bool:
    """Rather than a letterhead, a listing, a formula or justified text."""
    body = [cells for row, cells in zip(part, placed, strict=True) if cells and row[1:]][headed:]
    if not body or placed.count(None) > len(part) / 4:
        return False
    by_column = _by_column([*body])
    shared = [cells for cells in by_column if cells[1:]]
    amounts = [[cell for cell in cells if cell.kind == "amount"] for cells in by_column[1:]]
    if any(amounts):
        is_aligned = any(cells[1:] and columns.is_aligned(cells) for cells in amounts)
        return is_aligned or (headed and all(map(columns.is_aligned, shared)))
    if not (headed and shared and all(map(columns.is_aligned, shared))):
        return False
    if any(_NO_NAME.search(cell.text) for cell in part[0]):
        return False
    if _is_listing(part) or any(map(_is_form, by_column)) or not placed[0] or placed[0][1:].count(None):
        return False
    if any(cells[1:] and all(cell.kind for cell in cells) for cells in by_column[1:]):
        return True
    starts = [[span.start for cell in row for span in cell.spans] for row in part]
    is_in_order = all(max(one) < min(other) for one, other in pairwise(starts))
    return len(shared) > 2 and is_in_order


def _is_listing(part: list[Row]) -> bool:
    return is_monospaced(
        [span for row in part for cell in row for span in cell.spans if _NAME.search(span.text)]
    )


def _is_form(cells: list[Cell]) -> bool:
    """Whether a column holds labels, or values of all kinds, as a letterhead's does."""
    dates = sum(cell.kind == "date" for cell in cells)
    return 0 < dates <= len(cells) / 2 or sum(cell.text.endswith(":") for cell in cells) > len(cells) / 2


def _rewritten(drawn: str, found: list[_Found]) -> str:
    """Each table stands where its last row begins: a printed form's header is drawn long before."""
    cuts: list[tuple[Span, str]] = []
    for each in found:
        lines = [
            _line(cells) if cells else " ".join(cell.text for cell in row)
            for row, cells in zip(each.rows, each.placed, strict=True)
        ]
        text = "\n".join([_line(each.repeated), *lines] if each.repeated else lines)
        place = each.rows[-1][0].spans[0]
        spans = (span for row in each.rows for cell in row for span in cell.spans)
        cuts += [(span, text if span is place else "") for span in spans]
    parts: list[str] = []
    done, follows_table = 0, False
    for span, text in sorted(cuts, key=lambda cut: cut[0].start):
        if between := drawn[done : span.start].strip(glyphs.SPACES):
            parts.append(glyphs.unjoined(between))
            follows_table = False
        if text:
            parts.append(f"\n{text}" if follows_table else text)
            follows_table = True
        done = span.end
    return "\n".join([*parts, drawn[done:].lstrip(glyphs.SPACES)])


def _line(cells: Placed) -> str:
    filled = [cell for cell in cells if cell]
    if len(filled) == 1 and filled[0].kind == "amount" and (column := cells.index(filled[0])) > 1:
        return "| " * column + filled[0].text  # a sum, which unlike a subtitle belongs to its column
    # `table_row` would take the control codes of unnamed glyphs for spaces.
    texts = (cell.text.replace("|", "¦") for cell in filled)
    return table_row("{}" if cell else "" for cell in cells).format(*texts)

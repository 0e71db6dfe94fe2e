"""PPT presentations: each slide with its notes page and comments, then what their masters show.

office-oxide's tree lacks the places of shapes, most tables, comments, and whether a slide is hidden.
"""

import struct
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from mcp_fts.document import inline
from mcp_fts.document.blocks import Aside, Block, Document, Paragraph
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.office import tables, text
from mcp_fts.extract.readers.office.ole import records
from mcp_fts.extract.readers.office.ole.records import GROUP, OWN_ANCHOR, SHAPE, Record
from mcp_fts.extract.readers.office.slides import presentation, runs
from mcp_fts.extract.readers.office.slides.order import Box, Shape, as_seen, begin_slide
from mcp_fts.extract.readers.office.slides.presentation import STRING, TEXT_HEADER, Page, Presentation
from mcp_fts.extract.source import Source

_SLIDE, _SLIDE_ATOM, _NOTES_ATOM, _SHOW, _DRAWING, _PLACEHOLDER = 1006, 1007, 1009, 1017, 1036, 3011
_OUTLINE_REFERENCE, _MARGINS, _TAG_DATA, _COMMENT = 3998, 4057, 5003, 12000
_SHAPES, _TEXT_BOX, _ANCHOR_IN_GROUP, _SHAPE_DATA = 0xF002, 0xF00D, 0xF00F, 0xF011
_FILL, _FILL_FLAGS, _TABLE = 0x181, 0x1BF, 0x39F  # options of a shape
_TITLES = (0, 6)  # kinds of text
_IS_HIDDEN, _IS_FILLED = 0x4, 0x10
_AUTHOR, _WORDS = 0, 1  # the instances of a comment's strings
_TWIPS = 2.5  # in the unit of a slide


def read(source: Source, file: Presentation, document: Document) -> Document:
    """Return the document with the file's text."""
    builder, addresses = source.builder(), file.addresses()
    notes = {page.record.child(_NOTES_ATOM).number(0): page for page in file.pages(presentation.NOTES)}
    masters = {page.id: page for page in file.pages(presentation.MASTERS)}
    for number, slide in enumerate(file.pages(presentation.SLIDES), 1):
        if slide.record.kind != _SLIDE:
            document.gaps.append(replace(damaged("a slide is missing").gap, part=f"slide {number}"))
            continue
        page = _Page(slide, addresses, has_title=True)
        blocks = page.blocks()
        begin_slide(
            builder, number, page.title, is_hidden=bool(slide.record.child(_SHOW).number(10) & _IS_HIDDEN)
        )
        builder.extend(blocks)
        if slide.id in notes:
            builder.add(Aside("speaker note", _Page(notes[slide.id], addresses).blocks()))
        builder.extend(_comments(slide.record))
        for margin in _margins(slide.record):
            builder.margin(margin)
        master: Page | None = slide
        while master and (master := masters.pop(master.record.child(_SLIDE_ATOM).number(12), None)):
            for block in _Page(master, addresses, is_master=True).blocks():
                builder.margin([block])
    for margin in _margins(file.document):
        builder.margin(margin)
    document.file_type, document.sections = "presentation", builder.sections()
    document.title = document.title or next((s.heading[0] for s in document.sections[:1] if s.heading), "")
    return document


class _Page:
    def __init__(
        self, page: Page, addresses: dict[int, str], *, has_title: bool = False, is_master: bool = False
    ) -> None:
        self.title: list[inline.Run] = []  # once its blocks are read, and then not among them
        self._record, self._addresses = page.record, addresses
        self._outline = dict(enumerate(page.outline))
        self._has_title, self._is_master = has_title, is_master

    def blocks(self) -> list[Block]:
        shapes = list(self._placed(self._record.child(_DRAWING, _SHAPES, GROUP)))
        return as_seen([*shapes, *(Shape(self._paragraph(it)) for it in self._outline.values())])

    def _placed(self, group: Record) -> Iterator[Shape]:
        """Yield the shapes of a page or group, whose first shape is the group itself."""
        for shape in group.children(GROUP, SHAPE):
            if shape.kind == GROUP:
                own = shape.child(SHAPE)
                is_table = records.options(own).get(_TABLE, Record()).number(0) & 1
                yield Shape(self._table(shape) if is_table else as_seen(self._placed(shape)), _box(own))
            elif not (self._is_master and _is_prompt(shape)):
                word_art, description = records.labels(shape)
                yield Shape([*self._paragraph(self._text(shape)), *text.paragraph([word_art])], _box(shape))
                yield Shape(text.paragraph([description] if description != word_art else []))

    def _text(self, shape: Record) -> list[Record]:
        box = shape.child(_TEXT_BOX)
        if (reference := box.child(_OUTLINE_REFERENCE)).kind:
            return self._outline.pop(reference.number(0), [])
        return list(box.children())

    def _paragraph(self, own: list[Record]) -> list[Block]:
        found = runs.runs(own, self._addresses)
        is_title = any(it.kind == TEXT_HEADER and it.number(0) in _TITLES for it in own)
        if is_title and self._has_title and not self.title:
            self.title = found
            return []
        return text.paragraph(found)

    def _table(self, group: Record) -> list[Block]:
        """Return a table, which is a group of boxes and of the lines between them."""
        boxes = ((_box(shape), shape) for shape in list(group.children(SHAPE))[1:])
        cells = [(box, shape) for box, shape in boxes if box and box.width > 0 and box.height > 0]
        cells.sort(key=lambda cell: (cell[0].top, cell[0].left))
        tops = sorted({box.top for box, _ in cells})
        lines = []
        for _, row in groupby(cells, lambda cell: cell[0].top):
            lines.append(tables.Line([self._cell(shape, box, tops) for box, shape in row]))
        return tables.blocks(lines)

    def _cell(self, shape: Record, box: Box, tops: list[float]) -> tables.Cell:
        own, options = self._text(shape), records.options(shape)
        is_filled = options.get(_FILL_FLAGS, Record()).number(0) & _IS_FILLED
        colour = options.get(_FILL, Record()).body[:3].hex() if is_filled else ""
        look = tables.Look(runs.is_bold(own), tables.fill(colour))
        rows = bisect_left(tops, box.top + box.height - 1) - bisect_left(tops, box.top)
        left, right = _TWIPS * box.left, _TWIPS * (box.left + box.width)
        return tables.Cell(text.paragraph(runs.runs(own, self._addresses)), left, right, look, max(rows, 1))


def _box(shape: Record) -> Box | None:
    anchor = next(shape.children(OWN_ANCHOR, _ANCHOR_IN_GROUP), Record()).body
    if len(anchor) == 8:
        top, left, right, bottom = struct.unpack("<4h", anchor)
    elif len(anchor) == 16:
        left, top, right, bottom = struct.unpack("<4i", anchor)
    else:
        return None
    return Box(left, top, right - left, bottom - top)


def _is_prompt(shape: Record) -> bool:
    """Whether a master's shape is a placeholder, such as "Click to edit the title"."""
    return bool(shape.child(_SHAPE_DATA, _PLACEHOLDER).kind)


def _margins(holder: Record) -> Iterator[str]:
    return (string.text() for margins in holder.children(_MARGINS) for string in margins.children(STRING))


def _comments(slide: Record) -> Iterator[Aside]:
    """Yield a slide's comments, which came with a later version and so are kept in a tag."""
    for data in (record for record in slide.descendants() if record.kind == _TAG_DATA):
        for comment in data.children(_COMMENT):
            strings = {string.instance: string.text() for string in comment.children(STRING)}
            yield text.comment([Paragraph(strings.get(_WORDS, ""))], strings.get(_AUTHOR, ""))

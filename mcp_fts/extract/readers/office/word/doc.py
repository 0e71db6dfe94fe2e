"""DOC documents since Word 97.

office-oxide's tree lacks automatic numbers, form fields, nested tables and the places of notes and comments.
"""

import struct
from collections.abc import Iterator
from itertools import accumulate, pairwise

from mcp_fts.document import inline
from mcp_fts.document.blocks import Block, Document
from mcp_fts.extract.readers.office import marks, tables, text
from mcp_fts.extract.readers.office.ole import records
from mcp_fts.extract.readers.office.word import fields
from mcp_fts.extract.readers.office.word.binary import CELLS, File, Paragraph, Properties
from mcp_fts.extract.readers.office.word.story import CellFormat, Story
from mcp_fts.extract.source import Source

# The text has these parts, one after the other. The file states their lengths at this offset.
_LENGTHS = 0x4C
_BODY, _FOOTNOTES, _MARGINS, _, _COMMENTS, _ENDNOTES, _BOXES, _MARGIN_BOXES = range(8)
# Places in the file's table of contents. A kind of note has its references, and next to them its texts.
_REFERENCES = {_FOOTNOTES: (2, 2), _COMMENTS: (4, 30), _ENDNOTES: (46, 2)}  # with the size of an entry
_MARGIN_TEXTS, _AUTHORS, _ANCHORS, _DRAWINGS, _BOX_TEXTS, _MARGIN_BOX_TEXTS = 11, 36, 40, 50, 56, 58
# Properties of runs, of paragraphs, and of the mark that ends a row.
_DELETED, _HAS_FORM, _BOLD, _STRUCK, _HIDDEN, _TWICE_STRUCK = 0x0800, 0x0806, 0x0835, 0x0837, 0x083C, 0x2A53
_POSITION, _FONT, _DATA, _SYMBOL = 0x2A48, 0x4A4F, 0x6A03, 0x6A09
_IN_TABLE, _ENDS_ROW, _ENDS_INNER_CELL, _ENDS_INNER_ROW = 0x2416, 0x2417, 0x244B, 0x244C
_OUTLINE, _TABLE_DEPTH, _IS_HEADER, _SHADING = 0x2640, 0x6649, 0x3404, 0xD612
_HEADINGS, _CAPTION, _TITLE = range(1, 10), 34, 62  # Word's own styles
_PICTURE, _BEGIN, _RESULT, _END = "\x01\x13\x14\x15"
_CHARACTERS = dict.fromkeys([*range(9), 0x1F]) | {0x0B: "\n", 0x0E: "\n", 0x1E: "-"}
_DATA_HEADER = 68  # bytes before a picture or a form's field


def read(source: Source, file: File, document: Document) -> Document:
    """Return the document with the file's text."""
    reader, builder = _Reader(source, file), source.builder()
    builder.extend(text.with_captions(reader.body()))
    for blocks in reader.margins():
        builder.margin(blocks)
    document.file_type, document.sections = "document", builder.sections()
    document.title = reader.opening.title() or document.title or text.lone_chapter(document.sections)
    return document


class _Reader:
    def __init__(self, source: Source, file: File) -> None:
        self._source, self._file = source, file
        self._starts = list(accumulate(struct.unpack_from("<8I", file.main, _LENGTHS), initial=0))
        self.opening = text.Opening()
        self._shapes = self._drawn()

    def body(self) -> list[Block]:
        anchored = list(self._notes())
        places, anchors = self._file.listed(_ANCHORS, 26)
        anchored += (
            (at, self._shapes.pop(_number(it, 0), [])) for at, it in zip(places, anchors, strict=False)
        )
        anchored.sort(key=lambda pair: pair[0], reverse=True)
        return self._blocks(0, self._starts[_BODY + 1], anchored)

    def margins(self) -> Iterator[list[Block]]:
        """Yield the headers and footers, and the shapes that have no place in the body."""
        yield from self._stories(_MARGINS, [0, *self._file.listed(_MARGIN_TEXTS, 0)[0]])
        yield from self._shapes.values()

    def _stories(self, part: int, places: list[int]) -> Iterator[list[Block]]:
        first, last = self._starts[part : part + 2]
        rising = accumulate((min(first + place, last) for place in places), max)  # some programs list rubbish
        for start, end in pairwise([*rising, last]):
            yield text.noted(self._blocks(start, end))

    def _notes(self) -> Iterator[tuple[int, list[Block]]]:
        """Yield each footnote, comment and endnote with the place that refers to it."""
        authors = list(_strings(self._file.block(_AUTHORS)))
        for part, (index, size) in _REFERENCES.items():
            stories = self._stories(part, self._file.listed(index + 1, 0)[0])
            for place, entry, blocks in zip(*self._file.listed(index, size), stories, strict=False):
                if part == _COMMENTS:
                    author = _number(entry, 20, 2)
                    blocks = [text.comment(blocks, "".join(authors[author : author + 1]))]
                yield place, blocks

    def _drawn(self) -> dict[int, list[Block]]:
        """Return the WordArt, description and text of each floating shape, by its id."""
        shapes: dict[int, list[Block]] = {}
        rest = memoryview(self._file.block(_DRAWINGS))
        while drawing := next(records.records(rest), None):
            for shape in drawing.descendants():
                if shape.kind == records.SHAPE:
                    shapes[shape.child(records.SHAPE_ID).number(0)] = _labels(shape)
            rest = rest[8 + len(drawing.body) + 1 :]  # a byte says which part of the text the next one is for
        for part, index in ((_BOXES, _BOX_TEXTS), (_MARGIN_BOXES, _MARGIN_BOX_TEXTS)):
            places, entries = self._file.listed(index, 22)
            for entry, blocks in zip(entries, self._stories(part, places), strict=False):
                shapes.setdefault(_number(entry, 14), []).extend(blocks)
        return shapes

    def _blocks(
        self, start: int, end: int, anchored: list[tuple[int, list[Block]]] | None = None
    ) -> list[Block]:
        """Return a stretch of the text. What is `anchored` in the body is listed backwards."""
        story, open_fields = Story(), list[bool]()
        for paragraph in self._file.paragraphs(start, end):
            self._source.heartbeat()
            own = paragraph.properties
            depth = own.number(_TABLE_DEPTH, own.number(_IN_TABLE))
            if own.number(_ENDS_ROW) or own.number(_ENDS_INNER_ROW):
                story.end_row(depth, _cell_formats(own), is_header=bool(own.number(_IS_HEADER)))
                continue
            ends_cell = paragraph.mark == "\x07" or bool(own.number(_ENDS_INNER_CELL))
            blocks, is_bold = self._paragraph(paragraph, open_fields, is_body=anchored is not None)
            while anchored and anchored[-1][0] < paragraph.end:
                blocks += anchored.pop()[1]
            story.add(blocks, max(depth, ends_cell), is_bold=is_bold)
            if ends_cell:
                story.end_cell(depth)
        return [*story.blocks(), *(block for _, blocks in reversed(anchored or []) for block in blocks)]

    def _paragraph(
        self, paragraph: Paragraph, in_code: list[bool], *, is_body: bool
    ) -> tuple[list[Block], bool]:
        """Return its blocks, and whether it is bold. `in_code` is true for a field before its result."""
        shown, asides, is_bold = fields.OpenFields(), list[Block](), True
        for written, run in paragraph.runs:
            if written == _BEGIN:
                shown.begin()
                in_code.append(True)
            elif written == _RESULT:
                in_code[-1:] = [False]
            elif written == _END:
                shown.end()
                del in_code[-1:]
            elif run.number(_DELETED) or (run.number(_HIDDEN) and not any(in_code)):
                continue
            elif written == _PICTURE and _DATA in run:
                if run.number(_HAS_FORM):
                    shown.choose(_choice(self._data(run)) if any(in_code) else "")
                else:
                    asides += _labels(next(records.records(self._data(run)), records.Record()))
            elif any(in_code):
                shown.instruct(written)
            else:
                shown.pieces.append(self._run(written, run))
                is_bold &= bool(run.number(_BOLD)) or not written.translate(_CHARACTERS).strip()
        runs, style = shown.runs(), paragraph.built_in
        if is_body:
            self.opening.add(runs, is_title=style == _TITLE)
        label = None if paragraph.mark == "\x0c" else self._file.label(paragraph.properties)
        outline = style - 1 if style in _HEADINGS else paragraph.properties.number(_OUTLINE, text.BODY_TEXT)
        own = text.paragraph(
            runs, label or "", outline, is_item=label is not None, is_caption=style == _CAPTION
        )
        readings = [text.Note("".join(shown.readings))] if shown.readings else []
        return [*own, *readings, *asides], is_bold

    def _run(self, written: str, run: Properties) -> inline.Run:
        font, code = (run.number(_SYMBOL) & 0xFFFF, run.number(_SYMBOL) >> 16)
        if _SYMBOL in run and not written.strip("("):  # a bracket stands for each sign
            written = marks.symbol(code, self._font(font)) * len(written)
        else:
            written = marks.typed(written.translate(_CHARACTERS), self._font(run.number(_FONT, -1)))
        if run.number(_POSITION) == 1:
            written = inline.raised(written)
        return inline.run(written, is_struck=bool(run.number(_STRUCK) or run.number(_TWICE_STRUCK)))

    def _font(self, number: int) -> str:
        return self._file.fonts[number] if 0 <= number < len(self._file.fonts) else ""

    def _data(self, run: Properties) -> memoryview:
        start = run.number(_DATA)
        return memoryview(self._file.data)[start + _DATA_HEADER : start + _number(self._file.data, start)]


def _labels(shape: records.Record) -> list[Block]:
    labels = records.labels(shape) if shape.kind == records.SHAPE else ()
    return [text.Note(label) for label in dict.fromkeys(labels) if label.strip()]


def _cell_formats(row: Properties) -> list[CellFormat]:
    """Return the cells of a row's definition, which lists their edges and then 20 bytes for each."""
    definition = row.get(CELLS, b"")[2:]
    count = definition[0] if definition else 0
    if len(definition) < 2 * count + 3:
        return []
    formats = []
    for at, (left, right) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}h", definition, 1))):
        flags = _number(definition, 2 * count + 3 + 20 * at, 2)
        colour = row.get(_SHADING, b"")[5 + 10 * at : 9 + 10 * at]  # its last byte is set for "automatic"
        fill = tables.fill(colour[:3].hex()) if colour[3:] == b"\0" else ""
        formats.append(CellFormat(left, right, fill, flags & 0x60 == 0x20, flags & 3 == 2))
    return formats


def _choice(data: memoryview) -> str:
    """Return what a form's field shows. Its name, default, format, help and macros come first."""
    if _number(data, 0) != 0xFFFFFFFF:  # the data of a link, which has the same mark
        return ""
    flags, position = _number(data, 4, 2), 10
    position += 4 + 2 * _number(data, position, 2)
    default, position = _number(data, position, 2), position + 2
    for _ in range(5):
        position += 4 + 2 * _number(data, position, 2)
    return fields.choice(flags & 3, flags >> 2 & 31, default, list(_strings(data[position + 6 :])))


def _strings(data: bytes | memoryview) -> Iterator[str]:
    position = 0
    while position + 2 <= len(data):
        start = position + 2
        position = start + 2 * _number(data, position, 2)
        yield str(data[start:position], "utf-16-le", "replace")


def _number(data: bytes | memoryview, start: int, length: int = 4) -> int:
    return int.from_bytes(data[start : start + length], "little")

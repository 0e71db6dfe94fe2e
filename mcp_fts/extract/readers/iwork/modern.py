"""The format since 2013. Only what the document refers to is read, which leaves its template out."""

import struct
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import zip_longest

from mcp_fts.document import blocks, inline
from mcp_fts.document.blocks import Aside, Block, Document, Paragraph, Row
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.iwork import storage
from mcp_fts.extract.readers.iwork.iwa import Message, Objects
from mcp_fts.extract.readers.iwork.output import Output
from mcp_fts.extract.readers.iwork.tables import Table
from mcp_fts.extract.readers.iwork.values import Values
from mcp_fts.extract.readers.office import text
from mcp_fts.extract.readers.office.sheets.sheet import cell_name
from mcp_fts.extract.readers.office.slides.order import Box, Shape, as_seen
from mcp_fts.extract.source import Source

_ROOT, _METADATA = 1, 2
_PAGES_DOCUMENT, _FORM = 10000, 3
_STORAGES, _NOTES, _TEXT_BOX, _COMMENT, _CHART = (2001, 2005), 15, 2011, 3056, 5021
_PICTURE, _FILM, _GROUP = 3005, 3007, 3008
# By type, how many times field 1 leads to the base type that has the content.
_SHAPES = {_TEXT_BOX: 0, 7: 1, 12: 1, 633: 1, 2014: 1, 2240: 1}  # also placeholder, caption, note, contents
_TABLES = {6000: 0, 6007: 1}
# Types that only lead to others, by these fields.
_HOLDERS = {
    2003: (1,),  # an object in a line of text
    2008: (2,),  # a footnote
    2013: (1,),  # a highlight, to its comment
    2410: (1,),  # linked text boxes, to their one text
    10015: (1,),  # a Pages document's objects, from back to front
}
_SECTION, _CONTENTS_ANCHOR, _STICKY_NOTE = 10011, 2241, 2014
# Page and footnote numbers, bare shapes, masks, lines, and the stand-in for a caption.
_WITHOUT_TEXT = frozenset({2004, 2007, 2009, 2010, 2043, 2242, 3004, 3006, 3009, 3097})


def read(objects: Objects, source: Source) -> Document:
    root, output = objects[_ROOT], Output(source)
    if root.kind == _PAGES_DOCUMENT:
        file_type, base, content = "document", 15, _Reader.pages
    elif 1 in root:
        file_type, base, content = "spreadsheet", 8, _Reader.sheets
    elif 2 in root:
        file_type, base, content = "presentation", 3, _Reader.slides
    else:
        raise damaged("it has no pages, sheets or slides")
    output.document.file_type = file_type
    locale = root.at(base, 1).text(4) or root.at(base).text(3)
    content(_Reader(objects, Values(locale), output), root)
    return output.finished()


class _Reader:
    def __init__(self, objects: Objects, values: Values, output: Output) -> None:
        self._objects = objects
        self._values = values
        self._output = output
        self._seen: set[int] = set()
        self._styles = storage.Styles(objects)

    @cached_property
    def _file_names(self) -> dict[int, str]:
        return {data.number(1): data.text(3) for data in self._objects[_METADATA].all(4)}

    def pages(self, root: Message) -> None:
        self._visit(root.references(4, 5))  # the body, and the first section
        with self._output.guarded():
            for page in self._objects.one(root, 3).all(1):  # objects that float
                for entry in (*page.all(2), *page.all(4), *page.all(3)):
                    self._visit(entry.references(1))
        self._visit(root.references(20))

    def sheets(self, root: Message) -> None:
        for number, identifier in enumerate(root.references(1), 1):
            self._output.sheet(number)
            with self._output.guarded():
                sheet = self._objects[identifier]
                sheet = sheet.at(1) if sheet.kind == _FORM else sheet
                self._output.sheet(number, sheet.text(1), is_hidden=bool(sheet.number(25)))
                self._visit(sheet.references(2))
                with self._output.margin():
                    self._visit(sheet.references(15, 16, 18, 19))

    def slides(self, root: Message) -> None:
        tree = self._objects.one(root, 2).at(3)
        for number, node in enumerate(self._slide_nodes(tree.references(2) or tree.references(1)), 1):
            self._output.slide(number)
            with self._output.guarded():
                if node is None:
                    raise damaged("a slide is missing")
                slide = self._objects.one(node, 2)
                titles, anchored = self._objects.one(slide, 5).at(1).references(4, 2)[:1], list[int]()
                title = [self._text(self._objects[each], anchored) for each in self._unseen(titles)]
                self._output.slide(number, title, is_hidden=bool(node.number(4)))
                self._seen.update(slide.references(20))  # its number
                self._visit_as_seen(slide.references(5, 6, 7, 42))  # title, body and other objects
                self._visit([*anchored, *slide.references(27)])
                self._master(self._objects.one(slide, 17))

    def _slide_nodes(self, identifiers: Iterable[int]) -> Iterator[Message | None]:
        """Yield each slide's node, or None for a missing one. Older files nest indented slides."""
        for identifier in self._unseen(identifiers):
            if identifier not in self._objects:
                yield None
                continue
            node = self._objects[identifier]
            if 2 in node:
                yield node
            yield from self._slide_nodes(node.references(1))

    def _master(self, master: Message) -> None:
        """Add a master's plain text boxes, which show on the slide. Those with a tag only prompt."""
        prompts = {shape for tagged in master.all(28) for shape in tagged.references(2)}
        shapes = (each for each in master.references(7) if each not in prompts)
        with self._output.margin():
            self._visit(each for each in shapes if self._objects[each].kind in (_TEXT_BOX, _GROUP))

    def _unseen(self, identifiers: Iterable[int]) -> Iterator[int]:
        for identifier in identifiers:
            if identifier not in self._seen:
                self._seen.add(identifier)
                yield identifier

    def _visit(self, identifiers: Iterable[int]) -> None:
        for identifier in self._unseen(identifiers):
            with self._output.guarded():
                self._object(self._objects[identifier])

    def _gathered(self, identifiers: Iterable[int]) -> list[Block]:
        with self._output.gathered() as found:
            self._visit(identifiers)
        return found

    def _visit_as_seen(self, identifiers: Iterable[int]) -> None:
        """Add the objects of a slide or a group in the order of their places."""
        shapes = []
        for identifier in identifiers:
            if found := text.noted(self._gathered([identifier])):
                shapes.append(Shape(found, _box(self._objects[identifier])))
        self._output.add(as_seen(shapes))

    def _object(self, found: Message) -> None:
        kind, output = found.kind, self._output
        if kind in _STORAGES:
            for paragraph in storage.paragraphs(found, self._objects, self._styles):
                output.paragraph(paragraph.runs, self._styles.name(paragraph.style))
                self._visit(paragraph.anchored)
        elif kind == _STICKY_NOTE and 2 in found:  # its shape repeats the comment
            self._visit(found.references(2))
        elif kind in _SHAPES:
            shape = found.at(*[1] * _SHAPES[kind])
            self._visit(shape.references(3) + (shape.references(4) or shape.references(2)))
            self._labels(shape.at(1, 1))
        elif kind in _TABLES:
            info = found.at(*[1] * _TABLES[kind])
            self._table(self._objects.one(info, 2))
            self._labels(info.at(1))
        elif kind in (_GROUP, _PICTURE, _FILM, _CHART):
            if kind == _PICTURE:
                output.picture(self._file_names.get(found.at(11).number(1), ""))
            elif kind == _CHART:
                self._chart(found.at(10000))
            elif kind == _GROUP and output.document.file_type == "presentation":
                self._visit_as_seen(found.references(2))
            elif kind == _GROUP:
                self._visit(found.references(2))
            self._labels(found.at(1))
        elif kind == _COMMENT:
            output.add(self._comment(found))
        elif kind == _NOTES:
            output.add([Aside("speaker note", self._gathered(found.references(1)))])
        elif kind == _SECTION:
            with output.margin():
                for master in self._objects.linked(found, 23, 24, 25):
                    self._visit(master.references(1, 2, 3))
        elif kind == _CONTENTS_ANCHOR:
            self._visit(found.at(1).references(1))
        elif kind in _HOLDERS:
            self._visit(found.references(*_HOLDERS[kind]))
        elif kind not in _WITHOUT_TEXT:
            output.unknown("a kind of object")

    def _labels(self, drawable: Message) -> None:
        """Add what any object can have: a title and a caption, unless they are hidden, and a comment."""
        self._visit(drawable.references(*(f for f in (10, 11) if not drawable.number(f + 2)), 6))

    def _comment(self, comment: Message, cell: str = "") -> Iterator[Block]:
        """Yield a comment and its replies."""
        authors = (self._objects[it].text(1) for it in comment.references(3) if it in self._objects)
        yield text.comment([Paragraph(comment.text(1))], "".join(authors), cell)
        for reply in self._unseen(comment.references(4)):
            yield from self._comment(self._objects[reply], cell)

    def _table(self, model: Message) -> None:
        anchored, cells = list[int](), self._output.cells()
        text_of = partial(self._text, anchored=anchored)
        table = Table(model, self._objects, self._styles, self._values, self._output, text_of)
        table.fill(cells)
        for row, column, comment in table.comments:
            self._seen.add(comment)
            with self._output.guarded():
                cells.attach(row, self._comment(self._objects[comment], cell_name(row, column)))
        self._output.table(cells, model.text(8) if model.number(22) else "", model.number(9))
        self._visit(anchored + table.other_comments())

    def _chart(self, chart: Message) -> None:
        if chart.number(6):  # it still has the template's figures
            return
        grid = chart.at(7)
        rows = [
            [name or "", *map(self._point, row.all(1) if row else ())]
            for name, row in zip_longest(grid.texts(1), grid.all(3))
        ]
        options = self._objects.one(chart, 10).at(10000)
        title = options.text(23) if options.number(21) else ""
        self._output.add([blocks.Table([Row(cells) for cells in (["", *grid.texts(2)], *rows)], 1, title)])

    def _point(self, value: Message) -> str:
        if 4 in value:
            return self._values.date(value.double(4))
        if 3 in value:
            return self._values.duration(value.double(3))
        return self._values.number(value.double(1)) if 1 in value else ""

    def _text(self, found: Message, anchored: list[int]) -> str:
        """Return a storage's text as one line, and add the objects that belong to it to `anchored`."""
        paragraphs = list(storage.paragraphs(found, self._objects, self._styles))
        anchored += (target for paragraph in paragraphs for target in paragraph.anchored)
        return " ".join(inline.text(paragraph.runs).strip() for paragraph in paragraphs)


def _box(found: Message) -> Box | None:
    """Return where an object is, if it is of a kind that says so."""
    if found.kind in _SHAPES:
        depth = _SHAPES[found.kind] + 2
    elif found.kind in (_GROUP, _CHART, *_TABLES):
        depth = _TABLES.get(found.kind, 0) + 1
    else:
        return None
    geometry = found.at(*[1] * depth, 1)
    numbers = b"".join(geometry.at(pair).data(field) for pair in (1, 2) for field in (1, 2))
    return Box(*struct.unpack("<4f", numbers)) if len(numbers) == 16 and found.kind != _STICKY_NOTE else None

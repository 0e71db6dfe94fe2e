"""Rich Text Format: body, tables, headings, headers, notes, comments, text boxes and properties."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from mcp_fts.document import inline
from mcp_fts.document.blocks import Document
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.extract.readers.office import marks, text
from mcp_fts.extract.readers.office.ole.objects import Objects
from mcp_fts.extract.readers.office.rtf import rows, vocabulary
from mcp_fts.extract.readers.office.rtf.state import Field, Flow, Group
from mcp_fts.extract.readers.office.word import fields
from mcp_fts.extract.source import Source

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.S,
)
_NOT_HEX = re.compile("[^0-9a-fA-F]+")
_SWITCHES = ("deleted", "b", "strike", "striked")  # on, unless a zero follows
_SHADES = ("red", "green", "blue")


def read(source: Source) -> Iterator[Document]:
    yield parse(source.data(), source)


def parse(data: bytes, source: Source) -> Document:
    return _Parser(source).run(data)


def _time(units: dict[str, int]) -> datetime | None:
    with suppress(KeyError, ValueError, OverflowError):
        return datetime(units["yr"], units["mo"], units["dy"], units.get("hr", 0), units.get("min", 0))
    return None


class _Parser:
    def __init__(self, source: Source) -> None:
        self.document = Document(file_type="document")
        self.source, self.builder = source, source.builder()
        self.objects: list[bytes] = []
        self.body = Flow("body")
        self.group = Group(self.body)
        self.outer: list[Group] = []
        self.code_page = "cp1252"
        self.default_font = 0
        self.charsets: dict[int | None, str] = {}  # by font
        self.font_names: dict[int | None, str] = {}
        self.colours = [""]
        self.style_levels: dict[int, int] = {}
        self.style_names: dict[int, str] = {}
        self.opening = text.Opening()
        self.times: dict[str, dict[str, int]] = {"creatim": {}, "revtim": {}}
        self.author = ""  # of the comment that is to come
        self.undecoded = bytearray()  # one character may take several tokens
        self.to_skip = 0

    def run(self, data: bytes) -> Document:
        position, opens, starred, unseen_depth = 0, False, False, 0
        while token := _TOKEN.search(data, position):
            position = token.end()
            word = (token["word"] or token["symbol"] or b"").decode("latin-1")
            if word == "bin":
                position += max(int(token["number"] or 0), 0)
                if not unseen_depth and self.group.flow and self.group.flow.kind == "objdata":
                    self._decode()
                    self._write(data[token.end() : position].hex())
            elif unseen_depth:
                unseen_depth += {b"{": 1, b"}": -1}.get(token["brace"], 0)
                if not unseen_depth:
                    self._close()
            elif word in ("", "\\", "{", "}") and not token["brace"]:
                self._bytes(token["text"] or token["symbol"] or bytes([int(token["hex"], 16)]))
                opens = opens and not (token["text"] or b"x").strip()
            else:
                self._decode()
                if token["brace"] == b"{":
                    self.outer.append(self.group)
                    self.group = replace(self.group)
                elif token["brace"]:
                    self._close()
                elif not self._enter(word):
                    if starred or word in vocabulary.UNSEEN:
                        unseen_depth = 1
                    else:
                        self._control(word, int(token["number"] or word in _SWITCHES))
                # Old StarOffice also stars words in mid-group, where they begin nothing.
                opens, starred = token["brace"] == b"{", opens and word == "*"
        self._decode()
        if self.outer:
            self.document.gaps.append(BREAKS_OFF)
        while self.outer:  # a file that breaks off still gives what it has
            self._close()
        self.group = Group(self.body)
        self._end_paragraph()
        self.builder.extend(text.with_captions(self.body.story.blocks()))
        self.document.created, self.document.saved = map(_time, self.times.values())
        self.document.title = self.opening.title() or self.document.title
        self.document.sections = self.builder.sections()
        objects = Objects(self.document, self.source)
        for stored in self.objects:
            objects.add_ole1(stored)
        return self.document

    def _enter(self, word: str) -> bool:
        """Whether the word names a kind of group that is read."""
        group = self.group
        is_property = word in vocabulary.PROPERTIES and group.table == "info"
        if (
            is_property
            or word in vocabulary.MARGINS
            or word in vocabulary.ASIDES
            or word in vocabulary.VALUES
        ):
            group.flow = Flow(word)
            group.reset_paragraph()
            group.reset_font()  # a note stands inside its raised mark
        elif word == "field":
            group.field = Field(len(group.flow.pieces) if group.flow else 0)
        elif word == "nesttableprops":
            group.table = word
        elif word in vocabulary.TABLES or word in self.times:
            group.table = group.table if word == "upr" else word
            group.flow = None
        elif word == "ud":  # the Unicode twin of what \upr has just given
            group.flow = next((outer.flow for outer in self.outer[-2:-1]), None)
        else:
            return word in vocabulary.HOLDERS
        return True

    def _close(self) -> None:
        self.to_skip = 0
        if not self.outer:
            return
        flow, field, outer = self.group.flow, self.group.field, self.outer[-1]
        if flow and field and field is not outer.field and field.instruction:
            _end_field(field, flow)
        # The flow of a Unicode twin is that of the group around its holder.
        if flow and flow is not self.body and all(flow is not it.flow for it in self.outer[-2:]):
            self._end_flow(flow, outer)
        self.group = self.outer.pop()

    def _end_flow(self, flow: Flow, outer: Group) -> None:
        if flow.kind in vocabulary.PROPERTIES or flow.kind in vocabulary.VALUES:
            self._use(flow.kind, inline.words(flow.take()).strip(), outer)
            return
        self._end_paragraph()
        blocks = text.noted(flow.story.blocks())
        if flow.kind in vocabulary.MARGINS:
            self.builder.margin(blocks)
        elif flow.kind == "annotation":
            (outer.flow or self.body).asides.append(text.comment(blocks, self.author))
            self.author = ""
        else:
            (outer.flow or self.body).asides += blocks

    def _use(self, kind: str, value: str, outer: Group) -> None:
        """Take note of a property, or of a group's text that says something of what follows."""
        match kind:
            case "fldinst" if self.group.field:
                self.group.field.instruction = value
            case "ffl" if self.group.field:
                self.group.field.entries.append(value)
            case "atnauthor":
                self.author = value
            case "objdata" if not outer.is_deleted:
                digits = _NOT_HEX.sub("", value)
                self.objects.append(bytes.fromhex(digits[: len(digits) // 2 * 2]))
            case _ if kind in vocabulary.PROPERTIES:
                setattr(self.document, kind, value)

    def _control(self, word: str, number: int) -> None:
        group = self.group
        match word:
            case "par" | "\n" | "\r" | "sect" | "page":
                self._end_paragraph()
            case "pard":
                group.reset_paragraph()
            case "intbl":
                group.depth = max(group.depth, 1)
            case "itap":
                group.depth = number or group.depth
            case "s":
                group.style = number
            case "outlinelevel" if group.table == "stylesheet":
                self.style_levels[group.style] = number
            case "outlinelevel":
                group.level = number
            case "u":
                self._write(chr(number % 0x10000))
                self.to_skip = group.stand_ins
            case "uc":
                group.stand_ins = max(number, 0)
            case "f":
                group.font = number
            case "deff":
                self.default_font = number
            case "plain":
                group.font, group.is_deleted = None, False
                group.reset_font()
            case "b":
                group.is_bold = bool(number)
            case "strike" | "striked":
                group.is_struck = bool(number)
            case "super" | "sub" | "nosupersub":
                group.is_raised = word == "super"
            case "up":
                group.is_lifted = number >= marks.LEAST_LIFT
            case "deleted":
                group.is_deleted = bool(number)
            case "fcharset" if number in vocabulary.CHARSETS:
                self.charsets[group.font] = vocabulary.CHARSETS[number]
            case "ansicpg":
                with suppress(LookupError):
                    self.code_page = codecs.lookup(f"cp{number}").name
            case "cell" | "nestcell" | "row" | "nestrow" if group.flow:
                self._end_in_table(word, group.flow)
            case _ if word in rows.WORDS and group.flow:
                row = group.flow.inner_row if group.table == "nesttableprops" else group.flow.row
                row.apply(word, number, self.colours)
            case _ if word in _SHADES and group.table == "colortbl":
                self.colours[-1] += f"{number:02x}"
            case _ if group.table == "formfield" and group.field:
                group.field.form[word] = number
            case _ if word in vocabulary.PLATFORMS:
                self.code_page = vocabulary.PLATFORMS[word]
            case _ if group.table in self.times:
                self.times[group.table][word] = number
            case _ if word in vocabulary.CHARACTERS:
                self._write(vocabulary.CHARACTERS[word])

    def _bytes(self, data: bytes) -> None:
        self.undecoded += data[self.to_skip :]
        self.to_skip = max(self.to_skip - len(data), 0)

    def _decode(self) -> None:
        if self.undecoded:
            font = self.default_font if self.group.font is None else self.group.font
            self._write(self.undecoded.decode(self.charsets.get(font, self.code_page), "replace"))
            self.undecoded.clear()

    def _write(self, written: str) -> None:
        group = self.group
        if (flow := group.flow) and not group.is_deleted:
            written = marks.typed(written, self.font_names.get(group.font, ""))
            is_mark = (
                group.is_lifted and not flow.is_lifted and bool(flow.pieces and marks.MARK.fullmatch(written))
            )
            written = inline.raised(written) if group.is_raised or is_mark else written
            flow.pieces.append(inline.run(written, is_struck=group.is_struck))
            flow.is_lifted = group.is_lifted and not is_mark
            flow.is_bold &= group.is_bold or not written.strip()
        elif group.table == "colortbl":
            self.colours += [""] * written.count(";")
        elif (name := written.strip(" ;")) and group.table == "stylesheet":
            self.style_names[group.style] = name
        elif name and group.table == "fonttbl":
            self.font_names[group.font] = name

    def _end_in_table(self, word: str, flow: Flow) -> None:
        depth = max(self.group.depth, 2) if word.startswith("nest") else 1
        if word.endswith("cell"):
            self._end_paragraph(depth)
            flow.story.end_cell(depth)
        else:
            row = flow.inner_row if depth > 1 else flow.row
            flow.story.end_row(depth, row.cells, is_header=row.is_header)

    def _end_paragraph(self, depth: int | None = None) -> None:
        group = self.group
        if not (flow := group.flow) or flow.kind in vocabulary.PROPERTIES or flow.kind in vocabulary.VALUES:
            self._write("\n")
            return
        self.source.heartbeat()
        if depth is None:  # some programs do not say of each paragraph that it is in the open row
            depth = group.depth or int(0 < flow.story.open_cells < len(flow.row.cells))
        if group.field:  # it goes on in the next paragraph
            group.field.start = 0
        runs, style = flow.take(), self.style_names.get(group.style, "")
        if flow is self.body:
            self.opening.add(runs, is_title=bool(text.TITLE_STYLE.fullmatch(style)))
        level = self.style_levels.get(group.style, text.BODY_TEXT) if group.level is None else group.level
        own = text.paragraph(runs, outline=level, is_caption=bool(text.CAPTION_STYLE.fullmatch(style)))
        flow.story.add([*own, *flow.asides], depth, is_bold=flow.is_bold)
        flow.asides, flow.is_bold = [], True


def _end_field(field: Field, flow: Flow) -> None:
    form, readings = field.form, list[str]()
    chosen = fields.choice(form.get("fftype", 0), form.get("ffres"), form.get("ffdefres", 0), field.entries)
    result = flow.pieces[field.start :]
    flow.pieces[field.start :] = [chosen] if chosen else fields.shown(field.instruction, result, readings)
    flow.asides += map(text.Note, readings)

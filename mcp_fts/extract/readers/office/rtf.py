"""Rich Text Format: body, tables, headings, headers, notes, comments, text boxes and properties."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from mcp_fts.document.blocks import Document
from mcp_fts.document.inline import raised
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.extract.readers.office import fields, title
from mcp_fts.extract.readers.office.marks import LEAST_LIFT, MARK, SIGNS
from mcp_fts.extract.readers.office.ole.objects import Objects
from mcp_fts.extract.sections import Flow, table_row
from mcp_fts.extract.source import Source

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.S,
)
_SYMBOL = re.compile("[\uf000-\uf0ff]")  # from a symbol font: a sign, or else a bullet
_NOT_HEX = re.compile("[^0-9a-fA-F]+")
_CHARACTERS = {
    "tab": "\t",
    "line": "\n",
    "column": "\n",
    "softcol": "\n",
    "softpage": "\n",
    **{f"p{anchor}tabq{side}": "\t" for anchor in ("mar", "ind") for side in "lcr"},
    "emdash": "—",
    "endash": "–",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "nestcell": " | ",
    "nestrow": "\n",
    "~": " ",
    "_": "-",
}
# The code pages of \fcharsetN. Any other font has the document's own.
_CHARSETS = {
    0: "cp1252",
    77: "mac_roman",
    128: "cp932",
    129: "cp949",
    134: "cp936",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}
_PLATFORMS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}

# What a group holds is told by its first word. A group marked \* is unseen, unless it is named here.
_PROPERTIES = frozenset({"title", "author", "subject", "keywords"})
_MARGINS = frozenset(side + pages for side in ("header", "footer") for pages in ("", "l", "r", "f"))
_ASIDES = frozenset({"footnote", "annotation", "shptxt", "dptxbxtext"})
_HOLDERS = frozenset({"shpinst", "do", "ud", "nesttableprops"})  # with something seen further inside
_TABLES = frozenset({"info", "upr", "fonttbl", "stylesheet"})  # likewise, but their own text is unseen
_UNSEEN = frozenset({"colortbl", "pict", "sp", "shprslt", "nonshppict", "nonesttables", "xe", "tc"})


@dataclass
class _Story:
    """A flow of text: the body, or a note, header or property that interrupts it."""

    kind: str
    pieces: list[str] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    is_lifted: bool = False  # its last piece of ordinary text

    def take(self) -> str:
        # Characters beyond the first 65,536 arrive as two halves.
        text = "".join(self.pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self.pieces.clear()
        return _SYMBOL.sub(lambda sign: SIGNS.get(ord(sign[0]) & 0xFF, ""), text).strip()


@dataclass
class _Field:
    start: int  # among its story's pieces
    instruction: str = ""


@dataclass
class _Group:
    """The state that a pair of braces saves and restores."""

    story: _Story | None  # None where text is unseen
    table: str = ""
    font: int | None = None
    style: int = 0
    level: int | None = None
    in_cell: bool = False
    deleted: bool = False
    is_raised: bool = False
    is_lifted: bool = False
    field: _Field | None = None
    stand_ins: int = 1  # how many bytes follow each \uN, for programs that know no Unicode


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
        self.flow = Flow(source)
        self.source = source
        self.objects: list[bytes] = []
        self.body = _Story("body")
        self.group = _Group(self.body)
        self.outer: list[_Group] = []
        self.code_page = "cp1252"
        self.default_font = 0
        self.fonts: dict[int | None, str] = {}
        self.style_levels: dict[int, int] = {}
        self.title_styles: set[int] = set()
        self.opening: list[tuple[bool, str]] = []  # the first paragraphs, and whether each is in such a style
        self.times: dict[str, dict[str, int]] = {"creatim": {}, "revtim": {}}
        self.asides: list[str] = []
        self.undecoded = bytearray()  # one character may take several tokens
        self.to_skip = 0

    def run(self, data: bytes) -> Document:
        position, opens, starred, unseen_depth = 0, False, False, 0
        while token := _TOKEN.search(data, position):
            position = token.end()
            word = (token["word"] or token["symbol"] or b"").decode("latin-1")
            if word == "bin":
                position += max(int(token["number"] or 0), 0)
                if not unseen_depth and self.group.story and self.group.story.kind == "objdata":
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
                    if starred or word in _UNSEEN:
                        unseen_depth = 1
                    else:
                        self._control(word, int(token["number"] or (word == "deleted")))
                # Old StarOffice also stars words in mid-group, where they begin nothing.
                opens, starred = token["brace"] == b"{", opens and word == "*"
        self._decode()
        if self.outer:
            self.document.gaps.append(BREAKS_OFF)
        while self.outer:  # a file that breaks off still gives what it has
            self._close()
        self.group = _Group(self.body)
        self.flow.line(table_row(self.body.cells))
        self._end_paragraph()
        self.document.created, self.document.saved = map(_time, self.times.values())
        self.document.title = title.among(self.opening) or self.document.title
        self.document.sections = self.flow.sections()
        objects = Objects(self.document, self.source)
        for stored in self.objects:
            objects.add_ole1(stored)
        return self.document

    def _enter(self, word: str) -> bool:
        """Whether the word names a kind of group that is read."""
        group = self.group
        if word in _MARGINS or word in _ASIDES or (word in _PROPERTIES and group.table == "info"):
            group.story, group.in_cell, group.level, group.style = _Story(word), False, None, 0
            group.is_raised = group.is_lifted = False  # a note stands inside its raised mark
        elif word in ("fldinst", "objdata"):
            group.story, group.is_raised = _Story(word), False
        elif word == "field":
            group.field = _Field(len(group.story.pieces) if group.story else 0)
        elif word in _TABLES or word in self.times:
            group.table = group.table if word == "upr" else word
            group.story = None
        elif word == "ud":  # the Unicode twin of what \upr has just given
            group.story = next((outer.story for outer in self.outer[-2:-1]), None)
        else:
            return word in _HOLDERS
        return True

    def _close(self) -> None:
        self.to_skip = 0
        if not self.outer:
            return
        story, ended, self.group = self.group.story, self.group.field, self.outer.pop()
        if story and ended and ended is not self.group.field and ended.instruction:
            readings: list[str] = []
            result = "".join(story.pieces[ended.start :])
            story.pieces[ended.start :] = [fields.shown(ended.instruction, result, readings)]
            self.asides += readings
        if story is None or story is self.body or story is self.group.story:
            return
        if story.kind in _PROPERTIES:
            setattr(self.document, story.kind, story.take())
        elif story.kind == "fldinst":
            if ended:
                ended.instruction = story.take()
        elif story.kind == "objdata":
            digits = _NOT_HEX.sub("", story.take())
            if not self.group.deleted:
                self.objects.append(bytes.fromhex(digits[: len(digits) // 2 * 2]))
        elif story.kind in _MARGINS:
            self.flow.margin(story.take())
        else:
            self.asides.append(story.take())

    def _control(self, word: str, number: int) -> None:
        group = self.group
        match word:
            case "par" | "\n" | "\r" | "sect" | "page":
                self._end_paragraph()
            case "cell" if group.story is self.body:
                self.body.cells.append(self.body.take())
            case "row" if group.story is self.body:
                self._end_row()
            case "cell" | "row":
                self._write(_CHARACTERS["nest" + word])
            case "pard":
                group.in_cell, group.level, group.style = False, None, 0
            case "intbl":
                group.in_cell = True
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
                group.font, group.deleted, group.is_raised, group.is_lifted = None, False, False, False
            case "super" | "sub" | "nosupersub":
                group.is_raised = word == "super"
            case "up":
                group.is_lifted = number >= LEAST_LIFT
            case "deleted":
                group.deleted = bool(number)
            case "fcharset" if number in _CHARSETS:
                self.fonts[group.font] = _CHARSETS[number]
            case "ansicpg":
                with suppress(LookupError):
                    self.code_page = codecs.lookup(f"cp{number}").name
            case _ if word in _PLATFORMS:
                self.code_page = _PLATFORMS[word]
            case _ if group.table in self.times:
                self.times[group.table][word] = number
            case _ if word in _CHARACTERS:
                self._write(_CHARACTERS[word])

    def _bytes(self, data: bytes) -> None:
        self.undecoded += data[self.to_skip :]
        self.to_skip = max(self.to_skip - len(data), 0)

    def _decode(self) -> None:
        if self.undecoded:
            font = self.default_font if self.group.font is None else self.group.font
            self._write(self.undecoded.decode(self.fonts.get(font, self.code_page), "replace"))
            self.undecoded.clear()

    def _write(self, text: str) -> None:
        if self.group.story and not self.group.deleted:
            story, is_lifted = self.group.story, self.group.is_lifted
            is_mark = is_lifted and not story.is_lifted and bool(story.pieces and MARK.fullmatch(text))
            story.pieces.append(raised(text) if self.group.is_raised or is_mark else text)
            story.is_lifted = is_lifted and not is_mark
        elif self.group.table == "stylesheet" and title.STYLE.fullmatch(text.strip(" ;")):
            self.title_styles.add(self.group.style)

    def _end_paragraph(self) -> None:
        group = self.group
        if group.story is not self.body or group.in_cell:
            self._write("\n")
            return
        level = self.style_levels.get(group.style, 9) if group.level is None else group.level
        text = self.body.take()
        if len(self.opening) < title.OPENING:
            self.opening.append((group.style in self.title_styles, text))
        if level < 9:  # 9 is body text
            self.flow.heading(level, text)
        else:
            self.flow.paragraph(text)
        self._write_asides()

    def _end_row(self) -> None:
        self.flow.line(table_row(self.body.cells))
        self.body.cells.clear()
        self._write_asides()

    def _write_asides(self) -> None:
        for text in self.asides:
            self.flow.paragraph(text)
        self.asides.clear()

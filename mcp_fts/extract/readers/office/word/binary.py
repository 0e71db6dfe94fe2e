"""The structures of a DOC file since Word 97: its text, formats, styles and lists ([MS-DOC])."""

import re
import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mcp_fts.extract.readers.office.numbering import Counter, Level

# Places in the file's table of contents, the FIB.
_STYLES, _RUN_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES, _LISTS, _LIST_USES = 1, 12, 13, 15, 33, 73, 74
# Properties, by the code of their "sprm".
CELLS = 0xD608
_RUN_STYLE, _DEPTH, _LIST_USE, _STYLE, _IN_DATA = 0x4A30, 0x260A, 0x460B, 0x4600, (0x6646, 0x646B)
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_AS_STYLE, _AGAINST_STYLE = b"\x80", b"\x81"  # values of a switch
_NUMERALS = {1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter"}
_NUMERALS |= {22: "decimalZero", 23: "bullet", 255: "none"}
_CONTROL = re.compile("([\x00-\x08\x0c\r\x13-\x15])")
_MOST_BASES = 20


class Properties(dict[int, bytes]):
    def number(self, code: int, default: int = 0) -> int:
        return int.from_bytes(self[code], "little") if code in self else default

    def over(self, base: "Properties") -> "Properties":
        """Return these properties with those that they leave to a style."""
        merged = Properties(base | self)
        for code, operand in self.items():
            if code >> 13 == 0 and operand in (_AS_STYLE, _AGAINST_STYLE):
                merged[code] = bytes([base.number(code) & 1 ^ (operand == _AGAINST_STYLE)])
        return merged


class Style(NamedTuple):
    built_in: int  # its number among Word's own, whatever its language
    paragraph: Properties
    run: Properties


class Paragraph(NamedTuple):
    runs: list[tuple[str, Properties]]  # text of one format, or one control character
    mark: str  # the character that ends it
    end: int  # the place in the text after that
    properties: Properties
    built_in: int  # of its style


class File:
    def __init__(self, main: bytes, table: bytes, data: bytes) -> None:
        self.main, self.table, self.data = main, table, data
        self.fonts = list(self._fonts())
        self._own_styles = list(self._styles())
        self._resolved: dict[int, Style] = {}
        self._characters = self._pages(_RUN_PAGES)
        self._paragraphs = self._pages(_PARAGRAPH_PAGES)
        self._uses = list(self._list_uses())
        self._counters: defaultdict[int, Counter] = defaultdict(Counter)
        self._places, self._pieces = self._piece_table()

    def paragraphs(self, start: int, end: int) -> Iterator[Paragraph]:
        """Yield the paragraphs between two places in the text."""
        runs: list[tuple[str, Properties]] = []
        starts, formats = self._paragraphs
        for text, place, offset, run, of_piece in self._runs(start, end):
            if text not in ("\r", "\x07", "\x0c"):
                runs.append((text, run))
                continue
            own = formats[bisect_right(starts, offset) - 1]
            own = Properties(own | of_piece)
            style = self._style(own.number(_STYLE))
            styled = [(it, run.over(self._run_style(run, style))) for it, run in runs]
            yield Paragraph(styled, text, place + 1, own.over(style.paragraph), style.built_in)
            runs = []
        if runs:
            yield Paragraph([(it, run.over(Properties())) for it, run in runs], "", end, Properties(), 0)

    def label(self, paragraph: Properties) -> str | None:
        """Count a paragraph and return its number, which is empty for a bullet and None outside a list."""
        if not 0 < (use := paragraph.number(_LIST_USE)) <= len(self._uses):
            return None
        key, levels, restarts = self._uses[use - 1]
        depth = paragraph.number(_DEPTH)
        return self._counters[key].label(levels, depth, restarts.pop(depth, None))

    def block(self, index: int) -> bytes:
        """Return the structure at this place in the table of contents."""
        start, length = self._place(index)
        return self.table[start : start + length]

    def listed(self, index: int, size: int) -> tuple[list[int], list[bytes]]:
        """Return the places in the text that a structure lists, and the entries of this size between them."""
        block = self.block(index)
        if len(block) < 4:
            return [], []
        count = (len(block) - 4) // (4 + size)
        starts = (4 * count + 4 + size * number for number in range(count))
        return list(struct.unpack_from(f"<{count + 1}I", block)), [block[at : at + size] for at in starts]

    def _piece_table(self) -> tuple[list[int], list[tuple[int, Properties]]]:
        """Return where each piece of the text starts, with its offset and the changes of a fast save."""
        pieces, changes = self.block(_PIECES), []
        while pieces[0] == 1:
            end = 3 + int.from_bytes(pieces[1:3], "little")
            changes.append(self._properties(pieces[3:end]))
            pieces = pieces[end:]
        count = (len(pieces) - 9) // 12
        places = list(struct.unpack_from(f"<{count + 1}I", pieces, 5))
        if places[-1] > len(self.main) or places != sorted(places):
            raise ValueError("its pieces overlap")
        entries = struct.iter_unpack("<2xIH", pieces[9 + 4 * count : 9 + 12 * count])
        return places, [(at, changes[change >> 1] if change & 1 else Properties()) for at, change in entries]

    def _runs(self, place: int, last: int) -> Iterator[tuple[str, int, int, Properties, Properties]]:
        """Yield each run with its place in the text, its offset, its properties and those of its piece."""
        starts, formats = self._characters
        last = min(last, self._places[-1])
        while place < last:
            index = bisect_right(self._places, place) - 1
            offset, changes = self._pieces[index]
            width, codec = (1, "cp1252") if offset & 1 << 30 else (2, "utf-16-le")
            offset = (offset & ~(1 << 30)) // (2 // width) + width * (place - self._places[index])
            count = min(self._places[index + 1], last) - place
            if (run := bisect_right(starts, offset)) < len(starts):
                count = min(count, -((offset - starts[run]) // width))
            if offset + width * count > len(self.main):
                raise ValueError("its text breaks off")
            own = Properties((formats[run - 1] if run else {}) | changes)
            done = 0
            for text in _CONTROL.split(self.main[offset : offset + width * count].decode(codec, "replace")):
                if text:
                    yield text, place + done // width, offset + done, own, changes
                    done += len(text.encode(codec, "replace"))
            place += count

    def _place(self, index: int) -> tuple[int, int]:
        return struct.unpack_from("<II", self.main, 154 + 8 * index)

    def _fonts(self) -> Iterator[str]:
        names, position = self.block(_FONTS), 4
        while position < len(names):
            end = position + 1 + names[position]
            yield names[position + 40 : end].decode("utf-16-le", "replace").partition("\0")[0]
            position = end

    def _run_style(self, run: Properties, paragraph: Style) -> Properties:
        return (
            self._style(run.number(_RUN_STYLE)).run.over(paragraph.run)
            if _RUN_STYLE in run
            else paragraph.run
        )

    def _style(self, number: int, bases: int = 0) -> Style:
        if not 0 <= number < len(self._own_styles) or bases > _MOST_BASES:
            return Style(0, Properties(), Properties())
        if number not in self._resolved:
            base_number, own = self._own_styles[number]
            base = self._style(base_number, bases + 1)
            self._resolved[number] = Style(
                own.built_in, own.paragraph.over(base.paragraph), own.run.over(base.run)
            )
        return self._resolved[number]

    def _styles(self) -> Iterator[tuple[int, Style]]:
        """Yield each style with the number of its base."""
        sheet = self.block(_STYLES)
        header, count, fixed = struct.unpack_from("<3H", sheet)
        position = 2 + header
        for _ in range(count):
            (length,) = struct.unpack_from("<H", sheet, position)
            style, position = sheet[position + 2 : position + 2 + length], position + 2 + length + length % 2
            if not style:
                yield -1, Style(0, Properties(), Properties())
                continue
            (built_in, kind), (name,) = (
                struct.unpack_from("<HH", style),
                struct.unpack_from("<H", style, fixed),
            )
            start, changes = fixed + 2 * name + 4, []
            for _ in range(2):
                size = int.from_bytes(style[start : start + 2], "little")
                changes.append(style[start + 2 : start + 2 + size])
                start += 2 + size + size % 2
            # A paragraph's style has its number and its own properties before those of its runs.
            paragraph, run = (changes[0][2:], changes[1]) if kind & 15 == 1 else (b"", changes[0])
            yield kind >> 4, Style(built_in & 0xFFF, self._properties(paragraph), self._properties(run))

    def _pages(self, index: int) -> tuple[list[int], list[Properties]]:
        """Return where each run or paragraph starts in the stream, and its own properties."""
        listing, found = self.block(index), {}
        count = max(len(listing) - 4, 0) // 8
        for number in set(struct.unpack_from(f"<{count}I", listing, 4 * count + 4)):
            page = self.main[512 * number : 512 * number + 512]
            for entry, start in enumerate(struct.unpack_from(f"<{page[511]}I", page)):
                at = 2 * page[4 * page[511] + 4 + entry * (1 if index == _RUN_PAGES else 13)]
                if not at:
                    changes = b""
                elif index == _RUN_PAGES:
                    changes = page[at + 1 : at + 1 + page[at]]
                else:  # its length is in words, and it begins with the style's number
                    first, length = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
                    changes = struct.pack("<H", _STYLE) + page[first : first + length]
                found[start] = self._properties(changes)
        return sorted(found), [found[start] for start in sorted(found)]

    def _list_uses(self) -> Iterator[tuple[int, dict[int, Level], dict[int, int]]]:
        """Yield each use's list, its levels, and where it sets the count anew."""
        (start, length), (uses, uses_length) = self._place(_LISTS), self._place(_LIST_USES)
        if not length or not uses_length:
            return
        (count,) = struct.unpack_from("<H", self.table, start)
        position, lists = start + 2 + 28 * count, defaultdict[int, dict[int, Level]](dict)
        for key, flags in struct.iter_unpack("<I22xBx", self.table[start + 2 : position]):
            for depth in range(1 if flags & 1 else 9):
                lists[key][depth], position = self._level(position)
        position = uses + 4 + 16 * struct.unpack_from("<I", self.table, uses)[0]
        for key, overrides in struct.iter_unpack("<I8xB3x", self.table[uses + 4 : position]):
            levels, restarts = dict(lists[key]), {}
            position += 4
            for _ in range(overrides):
                first, flags = struct.unpack_from("<iB", self.table, position)
                position, depth = position + 8, flags & 15
                if flags & 0x20:
                    levels[depth], position = self._level(position)
                    first = levels[depth].start
                if flags & 0x10 and depth in levels:
                    levels[depth], restarts[depth] = replace(levels[depth], start=first), first
            yield key, levels, restarts

    def _level(self, position: int) -> tuple[Level, int]:
        start, numeral, flags, run, paragraph, restart = struct.unpack_from(
            "<iBB18xBBB", self.table, position
        )
        position += 28 + run + paragraph + 2
        end = position + 2 * struct.unpack_from("<H", self.table, position - 2)[0]
        pattern = self.table[position:end].decode("utf-16-le", "replace")
        pattern = pattern.translate({depth: f"%{depth + 1}" for depth in range(9)})
        style = _NUMERALS.get(numeral, "decimal")
        return Level(pattern, style, start, bool(flags & 4), restart if flags & 8 else None), end

    def _properties(self, changes: bytes, *, follows: bool = True) -> Properties:
        """Return the properties that a list of changes sets. A long one is kept in the stream of data."""
        found, position = Properties(), 0
        while position + 2 < len(changes):
            code = int.from_bytes(changes[position : position + 2], "little")
            position += 2
            if code == CELLS:
                length = int.from_bytes(changes[position : position + 2], "little") + 1
            else:
                length = _OPERAND_BYTES[code >> 13] or 1 + changes[position]
            found[code] = changes[position : position + length]
            position += length
            if code in _IN_DATA and follows:
                start = found.number(code) + 2
                end = start + int.from_bytes(self.data[start - 2 : start], "little")
                found = Properties(self._properties(self.data[start:end], follows=False) | found)
        return found

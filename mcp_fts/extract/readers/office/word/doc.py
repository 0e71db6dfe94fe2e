"""What office-oxide leaves out of a DOC file's paragraphs: numbers, raised digits and fields ([MS-DOC])."""

import re
import struct
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import replace

from mcp_fts.document.inline import raised
from mcp_fts.extract.readers.office.fields import OpenFields
from mcp_fts.extract.readers.office.numbering import Counter, Level, numbered

Properties = dict[int, int]  # by the code of each "sprm"

_WORD_97 = 0xC1
# Places in the file's table of contents, the FIB.
_STYLES, _RUN_PAGES, _PARAGRAPH_PAGES, _PIECES, _LISTS, _LIST_USES = 1, 12, 13, 33, 73, 74
_DELETED, _POSITION, _RUN_STYLE, _DEPTH, _LIST_USE, _STYLE = 0x0800, 0x2A48, 0x4A30, 0x260A, 0x460B, 0x4600
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_NUMERALS = {1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter"}
_NUMERALS |= {22: "decimalZero", 23: "bullet", 255: "none"}
_CONTROL = re.compile("([\r\x07\x0c\x13-\x15])")
_CHARACTERS = dict.fromkeys([*range(9), 0x1F]) | {0x0B: "\n", 0x0E: "\n", 0x1E: "-"}
_MOST_BASES = 20


class Wordings:
    """Each paragraph as Word shows it, found by its bare letters. Paragraphs that read alike come in turn."""

    def __init__(self) -> None:
        self._waiting: defaultdict[str, deque[tuple[str, str]]] = defaultdict(deque)

    def add(self, bare: str, shown: str) -> None:
        self._waiting[_key(bare)].append((bare, shown))

    def take(self, bare: str) -> str | None:
        """None where there is nothing to add."""
        if not (key := _key(bare)) or not self._waiting.get(key):
            return None
        plain, shown = self._waiting[key].popleft()
        return None if shown == plain else shown

    def untaken(self) -> list[str]:
        return [bare if key else shown for key, waiting in self._waiting.items() for bare, shown in waiting]


def wordings(stream: Callable[[str], bytes]) -> Wordings:
    found, main = Wordings(), stream("WordDocument")
    version, flags = struct.unpack_from("<2xH6xH", main)
    if version < _WORD_97 or flags & 0x100:  # or it is encrypted, which office-oxide reports
        return found
    file = _File(main, stream("1Table" if flags & 0x200 else "0Table"))
    shown, bare = OpenFields(), list[str]()
    in_code: list[bool] = []
    for text, offset, properties in file.runs():
        if text in ("\r", "\x07", "\x0c"):
            plain, label = "".join(bare), file.label(offset) if text != "\x0c" else ""
            full = "\n".join(filter(None, [numbered(label, shown.text()), "".join(shown.readings)]))
            found.add(plain, full)
            shown.readings.clear()
            bare.clear()
        elif text == "\x13":
            shown.begin()
            in_code.append(True)
        elif text == "\x14":
            in_code[-1:] = [False]
        elif text == "\x15":
            shown.end()
            del in_code[-1:]
        elif any(in_code):
            shown.instruct(text)
        elif not properties.get(_DELETED, 0) & 1:
            bare.append(text := text.translate(_CHARACTERS))
            shown.pieces.append(raised(text) if properties.get(_POSITION) == 1 else text)
    return found


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text))


class _File:
    def __init__(self, main: bytes, table: bytes) -> None:
        self.main, self.table = main, table
        self.styles = list(self._styles())
        self.characters = self._pages(_RUN_PAGES)
        self.paragraphs = self._pages(_PARAGRAPH_PAGES)
        self.uses = list(self._list_uses())
        self.counters: defaultdict[int, Counter] = defaultdict(Counter)

    def runs(self) -> Iterator[tuple[str, int, Properties]]:
        """Text of one format, or one control character, with its offset in the stream."""
        pieces = self._block(_PIECES)
        while pieces[0] == 1:
            pieces = pieces[3 + int.from_bytes(pieces[1:3], "little") :]
        count = (len(pieces) - 9) // 12
        places = struct.unpack_from(f"<{count + 1}I", pieces, 5)
        if places[-1] > len(self.main) or list(places) != sorted(places):
            raise ValueError("its pieces overlap")
        starts, formats = self.characters
        for index in range(count):
            (offset,) = struct.unpack_from("<I", pieces, 9 + 4 * count + 8 * index + 2)
            width, codec = (1, "cp1252") if offset & 1 << 30 else (2, "utf-16-le")
            offset = (offset & ~(1 << 30)) // (2 // width)
            end = offset + width * (places[index + 1] - places[index])
            while offset < end:
                run = bisect_right(starts, offset)
                stop = min(starts[run], end) if run < len(starts) else end
                own = formats[run - 1] if run else {}
                properties = self._styled(own.get(_RUN_STYLE, -1)) | own
                for text in filter(None, _CONTROL.split(self.main[offset:stop].decode(codec, "replace"))):
                    yield text, offset, properties
                    offset += len(text.encode(codec, "replace"))
                offset = stop

    def label(self, offset: int) -> str:
        """Count the paragraph that ends here, and give its number."""
        starts, formats = self.paragraphs
        own = formats[bisect_right(starts, offset) - 1]
        properties = self._styled(own.get(_STYLE, 0)) | own
        if not 0 < (use := properties.get(_LIST_USE, 0)) <= len(self.uses):
            return ""
        key, levels, restarts = self.uses[use - 1]
        depth = properties.get(_DEPTH, 0)
        return self.counters[key].label(levels, depth, restarts.pop(depth, None))

    def _place(self, index: int) -> tuple[int, int]:
        return struct.unpack_from("<II", self.main, 154 + 8 * index)

    def _block(self, index: int) -> bytes:
        start, length = self._place(index)
        return self.table[start : start + length]

    def _styled(self, style: int, bases: int = 0) -> Properties:
        if not 0 <= style < len(self.styles) or bases > _MOST_BASES:
            return {}
        base, own = self.styles[style]
        return self._styled(base, bases + 1) | own

    def _styles(self) -> Iterator[tuple[int, Properties]]:
        """Each style's base, and its paragraph's properties or else its characters'."""
        sheet = self._block(_STYLES)
        header, count, fixed = struct.unpack_from("<3H", sheet)
        position = 2 + header
        for _ in range(count):
            (length,) = struct.unpack_from("<H", sheet, position)
            style, position = sheet[position + 2 : position + 2 + length], position + 2 + length + length % 2
            if not style:
                yield -1, {}
                continue
            (kind,), (name,) = struct.unpack_from("<H", style, 2), struct.unpack_from("<H", style, fixed)
            start = fixed + 2 * name + 4
            changes = style[start + 2 : start + 2 + int.from_bytes(style[start : start + 2], "little")]
            yield kind >> 4, _properties(changes[2:] if kind & 15 == 1 else changes)

    def _pages(self, index: int) -> tuple[list[int], list[Properties]]:
        """Where each run or paragraph starts in the stream, and its own properties."""
        listing, found = self._block(index), {}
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
                found[start] = _properties(changes)
        return sorted(found), [found[start] for start in sorted(found)]

    def _list_uses(self) -> Iterator[tuple[int, dict[int, Level], dict[int, int]]]:
        """Each use's list, its levels, and where it sets the count anew."""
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


def _properties(changes: bytes) -> Properties:
    found, position = {}, 0
    while position + 2 < len(changes):
        code = int.from_bytes(changes[position : position + 2], "little")
        length = _OPERAND_BYTES[code >> 13] or 1 + changes[position + 2]
        if code in (_DELETED, _POSITION, _RUN_STYLE, _DEPTH, _LIST_USE, _STYLE):
            found[code] = int.from_bytes(changes[position + 2 : position + 2 + length], "little")
        position += 2 + length
    return found

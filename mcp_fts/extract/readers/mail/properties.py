"""The properties in an Outlook file ([MS-OXMSG]): a compound file with a stream for each."""

import struct
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import olefile

from mcp_fts.extract import dates
from mcp_fts.extract.clean.decoding import decoded

CODE_PAGE, INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_NAME_ENTRIES = ["__nameid_version1.0", "__substg1.0_00030102"]
_NAME_ENTRY = struct.Struct("<IHH")  # a long id or a name's offset; which of the two; the property's index
_FIRST_NAMED = 0x8000
FIXED_PROPERTIES = "__properties_version1.0"
_FIXED_PROPERTY = struct.Struct("<HHIQ")  # type, id, flags, value
# HTML stays in the code page that it was sent in; 8-bit text is in Windows' own for that script.
_WINDOWS_CODECS = {28592: "cp1250", 20866: "cp1251", 28595: "cp1251", 50220: "cp932", 51932: "cp932"}
_CODECS = {28591: "cp1252", 28592: "iso8859-2", 28605: "iso8859-15", 20866: "koi8-r", 50220: "iso2022-jp"}


class Storage:
    """The properties of a message, a recipient or an attachment."""

    def __init__(
        self, file: "olefile.OleFileIO[str]", entry: object, path: list[str], header: int, codec: str = ""
    ) -> None:
        self.file, self.path = file, path
        self.entries = {kid.name.lower(): kid for kid in getattr(entry, "kids", ())}
        fixed = self._stream(FIXED_PROPERTIES)[header:]
        whole = fixed[: len(fixed) - len(fixed) % _FIXED_PROPERTY.size]
        self.numbers = {key: value for _, key, _, value in _FIXED_PROPERTY.iter_unpack(whole)}
        by_script = _WINDOWS_CODECS.get(self.number(INTERNET_CODE_PAGE))
        self.codec = self.codec_of(CODE_PAGE) or by_script or self.codec_of(INTERNET_CODE_PAGE) or codec

    def children(self, prefix: str, header: int = 8) -> list["Storage"]:
        return [
            Storage(self.file, entry, [*self.path, name], header, self.codec)
            for name, entry in sorted(self.entries.items())
            if name.startswith(prefix)
        ]

    def number(self, key: int) -> int:
        return int(self.numbers.get(key, 0)) & 0xFFFFFFFF

    def codec_of(self, key: int) -> str:
        page = self.number(key)
        return _CODECS.get(page, f"cp{page}") if page else ""

    def binary(self, key: int) -> bytes:
        return self._stream(f"__substg1.0_{key:04x}0102")

    def text(self, *keys: int) -> str:
        """The first of these properties that is set."""
        for key in keys:
            wide = self._stream(f"__substg1.0_{key:04x}001f").decode("utf-16-le", "replace")
            narrow = self._stream(f"__substg1.0_{key:04x}001e").rstrip(b"\0")
            if text := (wide or decoded(narrow, self.codec)).rstrip("\0").strip():
                return text
        return ""

    def time(self, *keys: int) -> datetime | None:
        for ticks in filter(None, map(self.numbers.get, keys)):
            with suppress(OverflowError):
                moment = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7)
                return dates.parse(moment.isoformat())
        return None

    def named_ids(self) -> dict[int, int]:
        """The id that each named property has in this file, by its long id."""
        entries = self.file.openstream(_NAME_ENTRIES).read() if self.file.exists(_NAME_ENTRIES) else b""
        whole = entries[: len(entries) - len(entries) % _NAME_ENTRY.size]
        return {
            name: _FIRST_NAMED + index for name, kind, index in _NAME_ENTRY.iter_unpack(whole) if not kind & 1
        }

    def _stream(self, name: str) -> bytes:
        return self.file.openstream([*self.path, name]).read() if name in self.entries else b""

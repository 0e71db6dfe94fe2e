"""Opens a compound file ([MS-CFB]), also one that breaks off."""

from typing import Any

import olefile

_FREE = b"\xff"  # a table full of these says that its sectors are unused


class CompoundFile(olefile.OleFileIO):  # type: ignore[type-arg]
    """olefile gives what is left of a stream or a folder without a word, so ask `is_whole` too."""

    # Attributes of the base class, which its stubs lack.
    sectorsize: int
    direntries: list[Any]

    def getsect(self, sect: int) -> bytes:
        """Return a sector of the allocation table. A missing one costs only the streams that it describes."""
        try:
            return super().getsect(sect)
        except OSError as error:
            if error.errno:  # a fault of the drive
                raise
            return _FREE * self.sectorsize

    def is_whole(self) -> bool:
        """Whether each entry that the directory refers to is there, and each stream has its stated size."""
        entries = self.direntries
        for entry in filter(None, entries):
            links = {entry.sid_left, entry.sid_right, entry.sid_child} - {olefile.NOSTREAM}
            if entry.entry_type == olefile.STGTY_EMPTY or any(link >= len(entries) for link in links):
                return False
        return all(len(self.openstream(path).read()) >= self.get_size(path) for path in self.listdir())

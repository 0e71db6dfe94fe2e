"""Resolving and reading the user's paths in ways that hold on every system and drive."""

import io
import os
import sys
from pathlib import Path
from typing import Any, BinaryIO

_WHOLE = 32_000_000  # bytes; a file up to this size is read at once
_BLOCK = 1 << 18


def real_path(path: str | Path) -> str:
    """Without links, if its drive can tell. Those of Cryptomator and rclone on Windows cannot."""
    try:
        return os.path.realpath(path)
    except OSError:
        return os.path.abspath(path)


def open_unheld(path: str | Path) -> BinaryIO:
    """For reading. It is open only for moments, so its owner can save or rename it, and eject its drive."""
    with _open_shared(path) as file:
        size = os.fstat(file.fileno()).st_size
        return (
            io.BytesIO(file.read()) if size <= _WHOLE else io.BufferedReader(_Reopening(path, size), _BLOCK)
        )


class _Reopening(io.RawIOBase):
    def __init__(self, path: str | Path, size: int) -> None:
        self._path, self._size, self._position = path, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (position := offset + (0, self._position, self._size)[whence]) < 0:
            raise OSError("negative seek position")
        self._position = position
        return position

    def readall(self) -> bytes:
        return self.read(max(self._size - self._position, 0)) or b""

    def readinto(self, buffer: Any) -> int:
        with _open_shared(self._path) as file:
            file.seek(self._position)
            count = file.readinto(buffer)
        self._position += count
        return count


def _open_shared(path: str | Path) -> io.BufferedReader:
    """Python's own `open` keeps others on Windows from renaming or deleting the file."""
    if sys.platform != "win32":
        return open(path, "rb")
    import msvcrt

    import pywintypes
    import win32file

    everyone = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE | win32file.FILE_SHARE_DELETE
    try:
        handle = win32file.CreateFile(
            str(path), win32file.GENERIC_READ, everyone, None, win32file.OPEN_EXISTING, 0, None
        )
    except pywintypes.error as error:
        raise OSError(None, error.strerror, str(path), error.winerror) from None
    return open(msvcrt.open_osfhandle(handle.Detach(), os.O_RDONLY), "rb")

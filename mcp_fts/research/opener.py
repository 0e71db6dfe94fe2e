"""Hands an indexed file to the system's program for it. A model may ask for this, so nothing may run."""

import os
import re
import stat
import subprocess
import sys
import zipfile
from contextlib import suppress

import olefile

from mcp_fts.crawl.disk import paths
from mcp_fts.errors import FtsError, InvalidRequest
from mcp_fts.extract import package_folder
from mcp_fts.model.replies import Opened

_PLAIN = frozenset(
    "pdf txt text log md markdown csv tsv rtf epub eml emlx msg ics vcf pages numbers key "
    "png jpg jpeg jfif tif tiff bmp gif webp avif heic heif".split()
)
_ZIPPED = frozenset("docx xlsx pptx ppsx odt ods odp odg".split())
_COMPOUND = frozenset({"doc", "xls", "ppt"})
_MACRO_PARTS = ("vbaproject", "macrosheets/", "activex/", "basic/", "scripts/", "macros/", "_vba_project")
_PROGRAMS = (b"#!", b"\x7fELF", b"MZ", b"[Desktop Entry]")
_FAILURE_SECONDS = (
    2  # an opener that fails does so at once; one that works may stay for as long as its window
)


def open_file(path: str, member: str | None) -> Opened:
    try:
        status = os.lstat(disk := paths.on_disk(path))
    except OSError as error:
        raise InvalidRequest(f"{path} cannot be reached now ({error.strerror}).") from error
    if not os.path.isabs(disk):  # of another system, and so perhaps an option to the opener
        raise InvalidRequest(f"{path} is not on this machine.")
    is_file = stat.S_ISREG(status.st_mode) or (stat.S_ISDIR(status.st_mode) and package_folder.parts(disk))
    in_folder = bool(member) or not (is_file and _is_inert(disk))
    try:
        _launch(disk, in_folder=in_folder)
    except (OSError, subprocess.CalledProcessError) as error:
        raise FtsError(
            f"The system has no program that opens {path}, or no desktop. Open it by hand."
        ) from error
    return Opened(path, member, in_folder)


def _is_inert(disk: str) -> bool:
    """By its extension, as the system chooses a program; and by its content, which that program goes by."""
    extension = os.path.splitext(disk)[1][1:].lower()
    with suppress(Exception):  # what cannot be looked into is not known to be harmless
        if extension in _PLAIN:
            if os.path.isdir(disk):
                return True
            with open(disk, "rb") as file:
                return not file.read(20).startswith(_PROGRAMS)
        if extension in _ZIPPED:
            with zipfile.ZipFile(disk) as package:
                return not _has_macros(package.namelist())
        if extension in _COMPOUND:
            with olefile.OleFileIO(disk) as compound:
                streams = ["/".join(each) for each in compound.listdir()]
                return not (_has_macros(streams) or _has_macro_records(compound))
    return False


def _has_macros(parts: list[str]) -> bool:
    return any(mark in part.lower() for part in parts for mark in _MACRO_PARTS)


def _has_macro_records(compound: "olefile.OleFileIO[str]") -> bool:
    """A presentation's VBAInfoAtom ([MS-PPT]), or a workbook's sheet of Excel 4 macros ([MS-XLS] BOF)."""
    marks = {
        "PowerPoint Document": rb"\x02\0\0\x04\x0c\0\0\0....\x01",
        "Workbook": rb"\x09\x08\x10\0\0\x06\x40\0",
    }
    return any(
        compound.exists(name) and re.search(mark, compound.openstream(name).read(), re.S)
        for name, mark in marks.items()
    )


def command(platform: str, disk: str, *, in_folder: bool) -> list[str] | str:
    """No shell ever sees the name. Explorer parses its own command line, and a name can have no quote."""
    if platform == "win32":
        explorer = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "explorer.exe")
        return f'"{explorer}" /select,"{disk}"'
    if platform == "darwin":
        return ["open", *["-R"] * in_folder, disk]
    return ["xdg-open", os.path.dirname(disk) if in_folder else disk]


def _launch(disk: str, *, in_folder: bool) -> None:
    if sys.platform == "win32" and not in_folder:
        os.startfile(disk)
        return
    nowhere = subprocess.DEVNULL  # the server's own streams carry the protocol
    launched = command(sys.platform, disk, in_folder=in_folder)
    process = subprocess.Popen(
        launched, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )
    with suppress(subprocess.TimeoutExpired):
        if process.wait(_FAILURE_SECONDS) and sys.platform != "win32":  # Explorer always exits with 1
            raise subprocess.CalledProcessError(process.returncode, launched)

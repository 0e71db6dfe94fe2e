"""Hands an indexed file to the system's program for it. A model may ask for this, so nothing may run."""

import os
import re
import stat
import subprocess
import sys
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import apsw
import olefile

from mcp_fts.catalog.paths import comparable
from mcp_fts.crawl.disk import paths, presence
from mcp_fts.errors import FtsError, InvalidRequest
from mcp_fts.extract import package_folder
from mcp_fts.model.replies import Opened
from mcp_fts.store.tables import folders

_PLAIN = frozenset(
    "pdf txt text log md markdown csv tsv rtf epub eml emlx msg ics vcf pages numbers key "
    "png jpg jpeg jfif tif tiff bmp gif webp avif heic heif".split()
)
_ZIPPED = frozenset("docx xlsx pptx ppsx odt ods odp odg".split())
_COMPOUND = frozenset({"doc", "xls", "ppt"})
_MACRO_PARTS = ("vbaproject", "macrosheets/", "activex/", "basic/", "scripts/", "macros/", "_vba_project")
_PROGRAMS = (b"#!", b"\x7fELF", b"MZ", b"[Desktop Entry]")
_WEB_PAGE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|script|svg|iframe|\?xml)")
_COMMAND_CELL = re.compile(rb"""(?:^|[,;\t])["\s]{0,9}[=+\-@][^|,;\t]{1,200}\|[^!]{0,500}!""")  # DDE
# A part may have any name, and a template on a server may bring macros along.
_NAMES_MACROS = re.compile(
    rb"""(?i)vbaProject|macroEnabled\.main|macrosheet|attachedTemplate"\s+Target="(?:http|\\\\|file:/*\\\\)"""
)
_HEAD, _LONGEST_LIST = 1000, 10_000_000  # bytes
_FAILURE_SECONDS = 2  # a failing opener ends at once; a working one may stay for as long as its window


def check_drive(connection: apsw.Connection, path: str) -> None:
    """Another stick under the same letter may have another file of this name."""
    for top, mount in folders.mounts(connection).items():
        if folders.is_within(path, top) and (
            why := presence.absence(top, mount, partial(folders.sizes, connection))
        ):
            raise InvalidRequest(f"{path} cannot be opened, as {top} is offline. {why}")


def open_file(path: str, member: str | None) -> Opened:
    try:
        status = os.lstat(disk := paths.on_disk(path))
    except OSError as error:
        raise InvalidRequest(f"{path} cannot be reached now ({error.strerror}).") from error
    if not os.path.isabs(disk):  # of another system, and so perhaps an option to the opener
        raise InvalidRequest(f"{path} is not on this machine.")
    if comparable(folder := os.path.dirname(path)) != comparable(paths.resolved(Path(folder))):
        raise InvalidRequest(f"{path} now leads out of its folder through a link, so it is another file.")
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
                head = file.read(_HEAD)
                file.seek(0)
                has_command = extension in ("csv", "tsv") and any(map(_COMMAND_CELL.search, file))
            return not (head.startswith(_PROGRAMS) or _WEB_PAGE.match(head) or has_command)
        if extension in _ZIPPED:
            with zipfile.ZipFile(disk) as package:
                lists = [name for name in package.namelist() if name.endswith((".rels", "_Types].xml"))]
                named = (_NAMES_MACROS.search(package.open(name).read(_LONGEST_LIST)) for name in lists)
                return not (_has_macros(package.namelist()) or any(named))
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

"""Hands an indexed file to the system's program for it. A model may ask for this, so nothing may run."""

import os
import re
import stat
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import apsw

from mcp_fts.catalog.paths import comparable
from mcp_fts.crawl.disk import paths, presence
from mcp_fts.errors import FtsError, InvalidRequest
from mcp_fts.extract.containers import package_folder
from mcp_fts.model.replies import Opened
from mcp_fts.research.inert import is_inert
from mcp_fts.store.tables import folders

_VERBATIM, _VERBATIM_SHARE = "\\\\?\\", "\\\\?\\UNC\\"
_LONGEST_FOR_EXPLORER = 259  # UTF-16 code units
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
    in_folder = bool(member) or not (is_file and is_inert(disk))
    try:
        _launch(disk, in_folder=in_folder)
    except (OSError, subprocess.CalledProcessError) as error:
        raise FtsError(
            f"The system has no program that opens {path}, or no desktop. Open it by hand."
        ) from error
    return Opened(path, member, in_folder)


def for_explorer(disk: str) -> str:
    """Return a Windows path in the only form that Explorer takes. Raises `InvalidRequest` if it has none.

    Given any other, Explorer shows some default folder, or another file, and reports no failure.
    """
    plain = disk.replace(_VERBATIM_SHARE, "\\\\", 1).removeprefix(_VERBATIM)
    if len(plain.encode("utf-16-le", "surrogatepass")) // 2 > _LONGEST_FOR_EXPLORER:
        fault = f"has more than {_LONGEST_FOR_EXPLORER} characters"
    elif re.search(r"[. ](\\|$)", plain):
        fault = "has a name that ends in a dot or a space"
    else:
        return plain
    raise InvalidRequest(
        f"Windows can neither open nor show {plain}, as its path {fault}. Read its text instead, "
        "or move or rename it."
    )


def command(platform: str, disk: str, *, in_folder: bool) -> list[str] | str:
    """No shell ever sees the name. Explorer parses its own command line, and a name can have no quote."""
    if platform == "win32":
        explorer = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "explorer.exe")
        return f'"{explorer}" /select,"{for_explorer(disk)}"'
    if platform == "darwin":
        return ["open", *["-R"] * in_folder, disk]
    return ["xdg-open", os.path.dirname(disk) if in_folder else disk]


def _launch(disk: str, *, in_folder: bool) -> None:
    if sys.platform == "win32" and not in_folder:
        os.startfile(for_explorer(disk))
        return
    nowhere = subprocess.DEVNULL  # the server's own streams carry the protocol
    launched = command(sys.platform, disk, in_folder=in_folder)
    process = subprocess.Popen(
        launched, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )
    with suppress(subprocess.TimeoutExpired):
        if process.wait(_FAILURE_SECONDS) and sys.platform != "win32":  # Explorer always exits with 1
            raise subprocess.CalledProcessError(process.returncode, launched)

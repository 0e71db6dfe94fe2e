"""A folder that macOS shows as one Pages, Numbers or Keynote document.

It holds the same parts as the document saved as one file, which is a ZIP file. So it is read as that file.
"""

import io
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import BinaryIO

from mcp_fts.config import Settings
from mcp_fts.extract.faults import too_large
from mcp_fts.files import open_unheld

MODERN = ("Index.zip", "Index/Document.iwa")
LEGACY = ("index.xml", "index.xml.gz", "index.apxl", "index.apxl.gz")
ENCRYPTED = (".iwpv2", ".iwph")

_ENDINGS = (".pages", ".numbers", ".key")
_WITNESSES = ("buildVersionHistory.plist", "Contents/PkgInfo", "QuickLook/Thumbnail.jpg")
_SINGLE_PARTS = frozenset((*MODERN, *LEGACY, *ENCRYPTED, *_WITNESSES))
_OBJECTS = re.compile(r"Index/(?:[^/]+/)*[^./][^/]*\.iwa")
_FOLDERS = ("Index", "Contents", "QuickLook")


def has_ending(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def is_part(name: str) -> bool:
    """Whether a path in a package matters for its text. Pictures and films do not."""
    return name in _SINGLE_PARTS or bool(_OBJECTS.fullmatch(name))


def is_document(names: Collection[str]) -> bool:
    """Of a folder with these paths in it. Any website may have an `index.xml`."""
    if "index.xml" in names and any(name in names for name in _WITNESSES):
        return True
    return any(name in names for name in (*MODERN, *LEGACY, *ENCRYPTED) if name != "index.xml")


def root(names: Collection[str]) -> str | None:
    """Where the parts lie in a ZIP file that is one document. Mail programs zip a package with its folder."""
    tops = {name.partition("/")[0] for name in names} - {"__MACOSX"}
    for top in ("", *(f"{top}/" for top in tops if len(tops) == 1)):
        if any(top + marker in names for marker in (*MODERN, *LEGACY, *ENCRYPTED)):
            return top
    return None


def parts(path: str) -> dict[str, os.stat_result]:
    """Empty for anything but a package. It opens no file, and follows no link in the folder."""
    found: dict[str, os.stat_result] = {}
    folders = [""] if has_ending(path) else []
    while folders:
        folder = folders.pop()
        with suppress(OSError), os.scandir(os.path.join(path, *folder.split("/"))) as entries:
            for entry in entries:
                name = folder + entry.name
                if entry.is_dir(follow_symlinks=False) and name.partition("/")[0] in _FOLDERS:
                    folders.append(name + "/")
                elif entry.is_file(follow_symlinks=False) and is_part(name):
                    found[name] = os.lstat(entry.path)  # on Windows, a listing's times can lag
    return found if is_document(found) else {}


def packed(contents: Iterable[tuple[str, bytes]]) -> bytes:
    """The same parts give the same bytes, so a copy has the same hash."""
    import zipfile

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in sorted(dict(contents).items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            archive.writestr(member, data)
    return file.getvalue()


def open_file(path: str, settings: Settings) -> BinaryIO:
    """A file, or a package as one."""
    if not (found := parts(path)):
        return open_unheld(path)
    if sum(status.st_size for status in found.values()) > settings.max_file_mb * 10**6:
        raise too_large("The file", "max_file_mb", settings.max_file_mb)
    return io.BytesIO(packed((name, _content(os.path.join(path, *name.split("/")))) for name in found))


def _content(path: str) -> bytes:
    with open_unheld(path) as file:
        return file.read()

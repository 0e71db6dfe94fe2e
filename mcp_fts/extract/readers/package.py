"""A ZIP file of XML parts: the container of modern Office files, OpenDocument and EPUB.

ElementTree's parser loads no DTD and no external entity, and expat refuses entities that swell.
"""

import posixpath
import zipfile
from functools import lru_cache
from typing import IO, BinaryIO
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mcp_fts.document.blocks import Document
from mcp_fts.extract import dates
from mcp_fts.extract.faults import damaged, locked, too_large
from mcp_fts.extract.source import MB, Source

_MEMBER, _DIRECTORY_END = b"PK\3\4", b"PK\5\6"
_DIRECTORY_OFFSET = slice(12, 16)  # behind that signature


def open_zip(source: Source) -> zipfile.ZipFile:
    """Refuses a bomb before unpacking anything: zipfile gives no member more than its declared size."""
    archive = zipfile.ZipFile(source.stream)
    if _has_lost_its_directory(archive, source.stream):
        raise damaged("it breaks off")
    if sum(member.file_size for member in archive.infolist()) > source.settings.max_unpacked_mb * MB:
        raise too_large("The unpacked file", "max_unpacked_mb", source.settings.max_unpacked_mb)
    return archive


def _has_lost_its_directory(archive: zipfile.ZipFile, stream: BinaryIO) -> bool:
    """Whether zipfile took the directory of a member, such as a chart's workbook, for the file's own.

    The file then begins with a member that is not listed, and the directory is not where it says it is.
    """
    stream.seek(0)
    if stream.read(len(_MEMBER)) != _MEMBER or any(
        member.header_offset == 0 for member in archive.infolist()
    ):
        return False
    stream.seek(archive.start_dir)
    end = stream.read().rpartition(_DIRECTORY_END)[2]
    return int.from_bytes(end[_DIRECTORY_OFFSET], "little") < archive.start_dir


def is_encrypted(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & 1)


def tag(element: Element) -> str:
    """Without its namespace, which differs between the versions of a format."""
    return _local(element.tag)


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    for key, value in element.items():
        if _local(key) == name:
            return value
    return ""


def texts(root: Element, name: str) -> list[str]:
    """The text of each element of this name that has any."""
    return [text for element in root.iterfind(f".//{{*}}{name}") if (text := (element.text or "").strip())]


def resolve(part: str, link: str) -> str:
    """The name of the part that a link in another leads to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(link))).lstrip("/")


def described(properties: Element) -> Document:
    """A document with these Dublin Core properties, as each of the three formats writes them."""

    def first_of(*names: str) -> list[str]:
        return next(filter(None, (texts(properties, name) for name in names)), [""])

    return Document(
        title=first_of("title")[0],
        author=", ".join(first_of("initial-creator", "creator")),
        subject=", ".join(first_of("subject")),
        keywords=", ".join(first_of("keywords", "keyword")),
        created=dates.parse(first_of("created", "creation-date", "date")[0]),
        saved=dates.parse(first_of("modified", "date")[0]),
    )


class Package:
    def __init__(self, source: Source) -> None:
        self._archive = open_zip(source)
        self._parts = {part.filename.lower(): part for part in self._archive.infolist()}
        self._read: set[str] = set()
        self._relationships: dict[str, list[Element]] = {}
        self._addresses: dict[str, dict[str, str]] = {}
        if any(map(is_encrypted, self._parts.values())):
            raise locked()

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def has_content(self, name: str) -> bool:
        """Whether the part is there, and not empty."""
        return name in self and self._parts[name.lower()].file_size > 0

    def names(self) -> list[str]:
        return [part.filename for part in self._parts.values()]

    def open(self, name: str) -> IO[bytes]:
        if name not in self:
            raise damaged(f"it lacks {name}")
        self._read.add(name.lower())
        return self._archive.open(self._parts[name.lower()])

    def was_read(self, name: str) -> bool:
        return name.lower() in self._read

    def described(self) -> Document:
        """A document with an Office package's properties."""
        return described(self.xml(self.linked("", "core-properties") or "docProps/core.xml"))

    def xml(self, name: str) -> Element:
        """An empty element for a part that is absent."""
        if not self.has_content(name):
            return Element("")
        return ElementTree.parse(self.open(name)).getroot()

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """An Office part's relationships inside the package: by id, each one's kind and part."""
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                resolve(part, link.get("Target", "")),
            )
            for link in self._related(part)
            if link.get("TargetMode") != "External"
        }

    def addresses(self, part: str) -> dict[str, str]:
        """Where an Office part's hyperlinks lead, by id."""
        if part not in self._addresses:
            links = (link for link in self._related(part) if link.get("Type", "").endswith("/hyperlink"))
            self._addresses[part] = {link.get("Id", ""): link.get("Target", "") for link in links}
        return self._addresses[part]

    def _related(self, part: str) -> list[Element]:
        if part not in self._relationships:
            folder, name = posixpath.split(part)
            self._relationships[part] = list(self.xml(posixpath.join(folder, "_rels", f"{name}.rels")))
        return self._relationships[part]

    def linked(self, part: str, kind: str) -> str:
        return next((target for found, target in self.links(part).values() if found == kind), "")

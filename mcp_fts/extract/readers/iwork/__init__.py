"""Pages, Numbers and Keynote: a ZIP file of binary objects since 2013, and of one XML file before."""

import io
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

from mcp_fts.document.blocks import Document
from mcp_fts.extract.containers import package_folder
from mcp_fts.extract.faults import damaged, locked
from mcp_fts.extract.readers.iwork import legacy, modern
from mcp_fts.extract.readers.iwork.iwa import Objects
from mcp_fts.extract.readers.nested import compression
from mcp_fts.extract.readers.package import is_encrypted, open_zip
from mcp_fts.extract.source import Source

_LAST_ZIP_METHOD = 99  # iWork '09 marks what it has encrypted with a method of its own


def read(source: Source) -> Iterator[Document]:
    archive = open_zip(source)
    root = package_folder.root(archive.namelist()) or ""
    names = {name.removeprefix(root) for name in archive.namelist()}
    if names.intersection(package_folder.ENCRYPTED) or any(
        is_encrypted(part) or part.compress_type > _LAST_ZIP_METHOD for part in archive.infolist()
    ):
        raise locked()
    if "Index.zip" in names:
        archive = open_zip(replace(source, stream=io.BytesIO(_part(archive, root + "Index.zip", source))))
    if names.intersection(package_folder.MODERN):
        parts = (_part(archive, name, source) for name in archive.namelist() if _has_objects(name))
        yield modern.read(Objects(parts, source), source)
    elif index := next(filter(names.__contains__, package_folder.LEGACY), None):
        stream = compression.opened(io.BytesIO(_part(archive, root + index, source)), source)
        yield legacy.read(ElementTree.fromstring(compression.content(stream, source)), source)
    else:
        raise damaged("it lacks its index")


def _has_objects(name: str) -> bool:
    return name.endswith(".iwa") and not name.rpartition("/")[2].startswith(".")


def _part(archive: ZipFile, name: str, source: Source) -> bytes:
    size = archive.getinfo(name).file_size
    source.check_unpacked_file(size)
    with archive.open(name) as stream:
        return stream.read(size + 1)

"""Embedded objects ([MS-OLEDS]). Each is read as an attachment is, or else listed."""

import io
import re
import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PureWindowsPath
from typing import Any

import olefile

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import damaged, parsing
from mcp_fts.extract.readers.nested.attachments import attach
from mcp_fts.extract.readers.office.ole.compound import Storage, packed
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

_DOCUMENTS = {
    "worddocument": "doc",
    "workbook": "xls",
    "book": "xls",
    "powerpoint document": "ppt",
    "encryptedpackage": "docx",
    "__properties_version1.0": "msg",
}
_WRAPPERS = ("package", "package_stream", "embeddedodf", "contents")  # streams that may be a whole file
_SIGNATURES = {
    rb"(?s).{0,1024}?%PDF-": "pdf",
    rb"(?s)PK\x03\x04.*word/document": "docx",
    rb"(?s)PK\x03\x04.*xl/workbook": "xlsx",
    rb"(?s)PK\x03\x04.*ppt/presentation": "pptx",
    rb"(?s)PK\x03\x04.{26}mimetype.{0,99}opendocument.spreadsheet": "ods",
    rb"(?s)PK\x03\x04.{26}mimetype.{0,99}opendocument.presentation": "odp",
    rb"(?s)PK\x03\x04.{26}mimetype.{0,99}opendocument": "odt",
    rb"\{\\rtf": "rtf",
    rb"(?s)BM....\0\0\0\0": "bmp",  # from Paint
    rb"\x09[\0\2\4\x08][\4-\x10]\0": "xls",
}
_FOLDER = re.compile(r"MBD[0-9A-F]{8}", re.I)  # where Excel keeps an object
_PROGRAM = re.compile(rb"[A-Za-z][\w.]{2,38}(?=\0)")
_EMBEDDED = 2  # an OLE 1 object that is not linked

File = tuple[str, bytes] | None  # a name, or only a dot and an extension; None for what holds no text


class Objects:
    """The objects of one document."""

    def __init__(self, document: Document, source: Source) -> None:
        self._document, self._source = document, source
        self._count = 0

    def add(self, data: bytes, name: str = "") -> None:
        """Add the object that a compound file wraps, or a plain file."""
        self._attach(partial(_file, data, name))

    def add_ole1(self, data: bytes) -> None:
        """Add an object as RTF stores it."""
        self._attach(partial(_ole1, data))

    def add_folders(self, file: "olefile.OleFileIO[Any]") -> None:
        """Add the objects of a DOC or XLS file."""
        folders: defaultdict[tuple[str, ...], list[list[str]]] = defaultdict(list)
        for path in file.listdir():
            depth = 2 if path[0] == "ObjectPool" else 1 if _FOLDER.fullmatch(path[0]) else len(path)
            if path[depth:]:
                folders[tuple(path[:depth])].append(path[depth:])
        for folder, inside in folders.items():
            self._attach(partial(_folder, file, folder, inside))

    def _attach(self, unwrap: Callable[[], File]) -> None:
        self._count += 1
        self._source.heartbeat()
        try:
            with parsing():
                found = unwrap()
        except Unreadable as error:
            gap = Gap(error.gap.reason, error.gap.detail, "embedded objects")
            if gap not in self._document.gaps:  # a paper may hold hundreds of formulas
                self._document.gaps.append(gap)
            return
        if found:
            name, data = found
            unnamed = name.startswith(".") and name[1:] in (*_DOCUMENTS.values(), *_SIGNATURES.values())
            attach(self._document, f"object {self._count}{name}" if unnamed else name, data, self._source)


def _file(data: bytes, name: str = "", program: str = "") -> File:
    if data.startswith(olefile.MAGIC):
        file = olefile.OleFileIO(io.BytesIO(data))
        return _folder(file, (), file.listdir())
    if not data:
        raise damaged("an object is empty")
    for signature, extension in _SIGNATURES.items():
        if re.match(signature, data):
            return name if "." in name and not name.endswith(".bin") else f".{extension}", data
    raise _unknown(program or name)


def _folder(file: "olefile.OleFileIO[Any]", path: tuple[str, ...], inside: list[list[str]]) -> File:
    names = {found[0].lower() for found in inside}

    def stream(*name: str) -> bytes:
        return bytes(file.openstream([*path, *name]).read())

    def storage(paths: list[list[str]], depth: int) -> Storage:
        folders = {found[depth] for found in paths if len(found) > depth + 1}
        streams = {found[depth]: stream(*found) for found in paths if len(found) == depth + 1}
        return streams | {n: storage([p for p in paths if p[depth] == n], depth + 1) for n in folders}

    for name, extension in _DOCUMENTS.items():
        if name in names:
            return f".{extension}", packed(storage(inside, 0))
    # Its class comes last among the names in this stream.
    described = _PROGRAM.findall(stream("\1CompObj")[28:]) if "\1compobj" in names else []
    program = described[-1].decode() if described else ""
    if "\1ole10native" in names:
        return _native(stream("\1Ole10Native")[4:], program)
    for name in _WRAPPERS:
        if name in names:
            return _file(stream(name), program=program)
    if all(name < " " for name in names):  # only OLE's own streams: a link to another file, or a picture
        return None
    raise _unknown(program)


def _ole1(data: bytes) -> File:
    stream = io.BytesIO(data)
    if struct.unpack("<4xI", stream.read(8))[0] != _EMBEDDED:
        return None
    program, _, _, native = (_counted(stream) for _ in range(4))
    return _native(native, program.rstrip(b"\0").decode("latin-1"))


def _native(data: bytes, program: str) -> File:
    """The Packager wraps any file: a label, the path that it came from, a temporary path, its bytes."""
    if not data.startswith(b"\2\0"):
        return _file(data, program=program)
    label, path, rest = data[2:].split(b"\0", 2)
    stream = io.BytesIO(rest)
    if stream.read(4)[2:] != b"\3\0":  # only a link to the file
        return None
    _counted(stream)
    content = _counted(stream)
    wide = list(_wide_strings(stream))  # the temporary path, the label and the path again
    name = wide[2] if len(wide) == 3 else (path or label).decode("cp1252", "replace")
    return PureWindowsPath(name).name or "object", content


def _counted(stream: io.BytesIO) -> bytes:
    (length,) = struct.unpack("<I", stream.read(4))
    if len(data := stream.read(length)) < length:
        raise damaged("an object breaks off")
    return data


def _wide_strings(stream: io.BytesIO) -> Iterator[str]:
    while length := int.from_bytes(stream.read(4), "little"):
        yield stream.read(2 * length).decode("utf-16-le", "replace")


def _unknown(program: str) -> Unreadable:
    kind = f"of the kind {program[:40]}" if program else "of an unknown kind"
    return Unreadable(
        Reason.UNSUPPORTED, f"There is no reader for objects {kind}. Export the document as PDF."
    )

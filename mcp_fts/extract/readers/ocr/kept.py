"""A picture's text from the index if it is there, and otherwise from OCR.

A picture has two hashes. Its digest is of the form in which its file stores it, and costs no decoding.
That of its pixels knows it again after the file was saved in another way.
"""

import hashlib
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from mcp_fts.document.blocks import Document, Merge, Row, Section, Table
from mcp_fts.errors import Unreadable
from mcp_fts.extract.clean import secrets
from mcp_fts.extract.faults import parsing
from mcp_fts.extract.readers import ocr
from mcp_fts.extract.readers.layout import Found, Item, Line, texts
from mcp_fts.extract.readers.layout.blocks import Blocks
from mcp_fts.extract.readers.layout.tables.columns import Column
from mcp_fts.extract.source import MB, Source
from mcp_fts.model.crawl import PictureText

if TYPE_CHECKING:
    from PIL.Image import Image

Decode = Callable[[], "Image | None"]  # gives the picture in greyscale, or None if it shows no print


class Recognition(NamedTuple):
    items: list[Item]
    in_doubt: bool  # print was left unread


def digest_of(*parts: object) -> bytes:
    """Return one hash of bytes, and of plain values."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.digest()


def digest_of_file(source: Source) -> bytes:
    position = source.stream.tell()  # a decoder may be reading it
    source.stream.seek(0)
    digest = hashlib.sha256()
    while block := source.stream.read(MB):
        digest.update(block)
    source.stream.seek(position)
    return digest.digest()


def digest_of_pixels(picture: "Image", *, typeset: bool = False) -> bytes:
    return digest_of(picture.size, typeset, picture.tobytes())


def recognised(source: Source, digest: bytes, decode: Decode, *, typeset: bool = False) -> Recognition | None:
    """Return what OCR reads in a picture, or None if the picture has to wait for that.

    While it waits, the text of an earlier engine stands in.
    """
    if not (engine := ocr.recipe(source.settings)):
        return None
    pictures, found = source.pictures, None
    pictures.shown.append(digest)
    if not source.ocr:
        found = pictures.find(digest)
    if pictures.claim(digest) if source.ocr else pictures.is_edited and not found:
        try:
            with parsing():
                found = _by_pixels(source, digest, decode(), engine, typeset)
        except Unreadable as error:
            if source.ocr:
                pictures.fail(digest, error)
        if found:
            pictures.keep(found, is_secret=_is_secret(source, _loaded(found.text).items))
    return _loaded(found.text) if found else None


def _by_pixels(
    source: Source, digest: bytes, picture: "Image | None", engine: str, typeset: bool
) -> PictureText | None:
    if picture is None:
        return PictureText(digest, None, engine, _dumped([], False))
    pixels = digest_of_pixels(picture, typeset=typeset)
    known = source.pictures.find(pixels)
    if not source.ocr or (known and known.engine == engine):
        return known._replace(digest=digest) if known else None
    from mcp_fts.extract.readers.ocr.recognition import recognise  # a known picture needs no engine

    return PictureText(digest, pixels, engine, _dumped(*recognise(picture, source, typeset=typeset)))


def _is_secret(source: Source, items: list[Item]) -> bool:
    """Whether it shows a key or a list of passwords, which are taken out only of a whole document."""
    if secrets.may_hold_key("\n".join(texts(items))):
        return True
    return secrets.lists_passwords(source.name, Document([Section(Blocks(str).of(items))]))


def _dumped(items: list[Item], in_doubt: bool) -> str:
    """Return JSON, which outlasts changes to these classes and, unlike a pickle, is safe in any backup."""
    plain = [[it.text, it.ends_paragraph] if isinstance(it, Line) else _dumped_table(it) for it in items]
    return json.dumps({"items": plain, "in_doubt": in_doubt}, ensure_ascii=False, default=float)


def _dumped_table(found: Found) -> dict[str, Any]:
    table = found.table
    return {
        "rows": [[row.cells, row.is_emphasised] for row in table.rows],
        "header_rows": table.header_rows,
        "caption": table.caption,
        "merges": table.merges,
        "is_single": table.is_single,
        "columns": [[column.left, column.right] for column in found.columns],
        "y": found.y,
        "names": len(found.names),
    }


def _loaded(text: str) -> Recognition:
    plain = json.loads(text)
    items: list[Item] = [
        Line(it[0], ends_paragraph=it[1]) if isinstance(it, list) else _loaded_table(it)
        for it in plain["items"]
    ]
    return Recognition(items, bool(plain["in_doubt"]))


def _loaded_table(plain: dict[str, Any]) -> Found:
    rows = [Row(cells, is_emphasised) for cells, is_emphasised in plain["rows"]]
    merges = [Merge(*merge) for merge in plain["merges"]]
    table = Table(rows, plain["header_rows"], plain["caption"], merges, is_single=plain["is_single"])
    return Found(table, [Column(*edges) for edges in plain["columns"]], plain["y"], rows[: plain["names"]])

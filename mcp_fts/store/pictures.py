"""What OCR has read, by picture. A text stays for as long as a document shows its picture."""

import apsw

from mcp_fts.model.crawl import PictureText
from mcp_fts.store import queries

_SQL = queries.load("pictures")


def find(connection: apsw.Connection, digest: bytes, engine: str | None) -> PictureText | None:
    """Return the text under a hash of either kind. It is `engine`'s, if that has read the picture."""
    row = connection.execute(_SQL["find"], {"hash": digest, "engine": engine}).get
    return PictureText._make(row) if row else None


def keep(connection: apsw.Connection, text: PictureText) -> None:
    connection.execute(_SQL["keep"], text._asdict())


def waiting(connection: apsw.Connection, path: str, engine: str | None) -> set[bytes]:
    """Return the digests of a file's pictures that this engine has not read."""
    return {digest for (digest,) in connection.execute(_SQL["waiting"], {"path": path, "engine": engine})}


def any_kept(connection: apsw.Connection, path: str) -> bool:
    return bool(connection.execute(_SQL["any_kept"], (path,)).get)


def kept_of_file(connection: apsw.Connection, file: int) -> dict[int, set[bytes]]:
    """Return the digests of the pictures that have a text, by document."""
    kept: dict[int, set[bytes]] = {}
    for document, digest in connection.execute(_SQL["kept_of_file"], (file,)):
        kept.setdefault(document, set()).add(digest)
    return kept


def standing(connection: apsw.Connection, path: str) -> tuple[str | None, int]:
    """Return the engine that has read a file, and how many characters stand beside its pictures."""
    engine, characters = connection.execute(_SQL["standing"], (path,)).get or (None, 0)
    return engine, characters


def may_have_unused(connection: apsw.Connection) -> bool:
    return bool(connection.execute(_SQL["any_marked"]).get)


def drop_unused(connection: apsw.Connection) -> None:
    """Delete the texts that no document shows. Until then, a changed or renamed file finds its own."""
    if connection.table_exists("main", "pictures"):  # a backup before an upgrade has an older format
        connection.execute(_SQL["drop_unused"])

"""Puts documents straight into an index, with no files behind them."""

from pathlib import PurePosixPath

from mcp_fts.document.blocks import Section
from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.store.tables import words
from mcp_fts.text.morphology.keys import key_rows
from mcp_fts.text.tokens import tokens
from tests.document.written import chunked


def put(database, path, text="", *, folder="/docs", gaps=(), size=2000, keyed=False, **columns):
    """Add a document, given as a text or as sections, and return its id."""
    chunks = chunked([Section.verbatim(text, line=1)] if isinstance(text, str) else text, size)
    name = PurePosixPath(path).name
    with database.write() as db:
        folder_id = _found_or_added(db, "folders", path=folder)
        file_id = _found_or_added(db, "files", path=path, folder_id=folder_id, size=100, modified_ns=0)
        defaults = {
            "file_type": "text",
            "collection": "docs",
            "file_size": 100,
            "modified_date": 1000,
            "indexed_date": 2000,
            "length": sum(each.length for each in chunks),
            "word_count": 0,
            "chunk_count": len(chunks),
            "title": name,
        }
        document = _insert(db, "documents", file_id=file_id, **defaults | columns)
        db.execute(
            "INSERT INTO metadata (rowid, file_name, title, author, subject, keywords, path) "
            "VALUES (?, ?, '', '', '', '', '')",
            (document, name),
        )
        for gap in gaps:
            _insert(
                db, "gaps", document_id=document, reason=str(gap.reason), detail=gap.detail, part=gap.part
            )
        stored = {row[1] for row in db.execute("PRAGMA table_info(chunks)")}  # an old format has fewer
        for number, each in enumerate(chunks):
            known = {name: value for name, value in each._asdict().items() if name in stored}
            chunk_id = _insert(db, "chunks", id=document << CHUNK_BITS | number, **known)
            _insert(db, "content", rowid=chunk_id, text=each.text, heading=each.heading)
        words.count(db, dict.fromkeys(_words(db, document), 1), {})
        if keyed:
            words.store_keys(db, key_rows(words.unkeyed(db, 10_000)))
    return document


def drop(database, document):
    with database.write() as db:
        words.count(db, dict.fromkeys(_words(db, document), -1), {})
        db.execute(
            """
            INSERT INTO content (content, rowid, text, heading)
            SELECT 'delete', id, text, heading FROM chunks WHERE id >> 16 = :id;
            DELETE FROM chunks WHERE id >> 16 = :id;
            DELETE FROM metadata WHERE rowid = :id;
            DELETE FROM documents WHERE id = :id;
            DELETE FROM files WHERE id NOT IN (SELECT file_id FROM documents)
            """,
            {"id": document},
        )


def found(database, word):
    """The ids of the documents that hold a word."""
    with database.read() as db:
        rows = db.execute("SELECT DISTINCT rowid >> 16 FROM content WHERE content MATCH ?", (word,))
        return [document for (document,) in rows]


def _words(db, document):
    rows = db.execute(
        "SELECT text || ' ' || heading FROM chunks WHERE id >> 16 = ?1 "
        "UNION ALL SELECT file_name FROM metadata WHERE rowid = ?1",
        (document,),
    )
    return {word for (text,) in rows for word in tokens(text)}


def _found_or_added(db, table, **row):
    return db.execute(f"SELECT id FROM {table} WHERE path = ?", (row["path"],)).get or _insert(
        db, table, **row
    )


def _insert(db, table, **row):
    db.execute(
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
    )
    return db.last_insert_rowid()

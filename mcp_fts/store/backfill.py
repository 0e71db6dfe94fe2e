"""Dates and correspondents for the documents of an older format, from their stored text.

Reading a file again gives more, but that takes longer, and an offline folder or a backup has no files.
"""

import re

import apsw

from mcp_fts.model.documents import Chunk
from mcp_fts.store import queries
from mcp_fts.store.tables import words
from mcp_fts.text.normalise import visible

NOTE = (
    "The index has just been upgraded. "
    "Until indexing has run, dates, mail fields and word forms may be incomplete."
)

_SQL = queries.load("backfill")
_AT_ONCE = 1000  # documents
_FRONT_MATTER = re.compile(r"---\n(?:(?!---).*\n)*?date:(.*)")
_HEADER = re.compile(r"^(From|To|Cc|Bcc|Date|Subject): (.*)", re.M)


def is_due(connection: apsw.Connection) -> bool:
    return bool(connection.execute(_SQL["is_due"]).get)


def finish(connection: apsw.Connection) -> None:
    """All that an upgraded copy lacks, where no sync will follow."""
    while step(connection):
        pass
    words.make_keys(connection)


def step(connection: apsw.Connection) -> bool:
    """Do some of it, inside the caller's transaction. False when nothing is left."""
    from email.utils import parsedate

    from mcp_fts.document import dating, spans
    from mcp_fts.text import dates  # compiling their patterns would slow every command

    rows = sorted(connection.execute(_SQL["documents"], (_AT_ONCE,)))
    days, subjects, people = [], [], []
    for document, file_type, language, member, names in rows:
        chunks = [
            Chunk(*row)._replace(spans=spans.UNKNOWN)
            for row in connection.execute(_SQL["chunks"], (document, dating.OPENING_CHUNKS))
        ]
        sent = None
        if file_type == "email" and chunks:
            opening = "".join(chunk.text[: chunk.length] for chunk in chunks).partition("\n\n")[0]
            headers = dict(_HEADER.findall(opening))
            recipients = ", ".join(filter(None, map(headers.get, ("To", "Cc", "Bcc"))))
            people.append((document, headers.get("From", ""), recipients))
            subjects.append((headers.get("Subject", ""), document))
            parsed = parsedate(headers.get("Date", ""))
            sent = parsed and "{:04}-{:02}-{:02}".format(*parsed)
        elif file_type == "markdown" and chunks and (front := _FRONT_MATTER.match(chunks[0].text)):
            sent = next((str(it.days[0]) for it in dates.find(front[1])), None)
        written = dating.of_text(chunks, file_type, language)
        named = dating.of_name(member or visible(names).partition("\n")[0])
        days.append((sent, written, named, document))
    connection.executemany(_SQL["set_dates"], days)
    connection.executemany(_SQL["set_subject"], subjects)
    connection.executemany(_SQL["add_correspondents"], people)
    connection.execute(*((_SQL["go_on_below"], (rows[0][0],)) if rows else (_SQL["done"],)))
    return bool(rows)

"""Writes what only a mail has: its conversation, and a standing that follows its file."""

import apsw

from mcp_fts.document import mail_folders
from mcp_fts.model.crawl import Analysed
from mcp_fts.model.documents import Envelope
from mcp_fts.store import queries

_SQL = queries.load("documents")


def add(connection: apsw.Connection, document: int, path: str, mail: Analysed, envelope: Envelope) -> None:
    """Complete the row of a new mail, and join the conversations that it links."""
    ids = queries.id_array(message_id for message_id, _ in envelope.message_ids)
    linked = [each for (each,) in connection.execute(_SQL["linked_conversations"], (ids,))]
    conversation, *others = linked or [document]
    connection.executemany(_SQL["merge_conversation"], [(conversation, other) for other in others])
    connection.executemany(_SQL["add_message_id"], [(document, *it) for it in envelope.message_ids])
    own, delivered = mail.standing, envelope.delivered
    standing = mail_folders.standing(own, path, in_mailbox=bool(mail.member), delivered=delivered)
    connection.execute(_SQL["set_mail"], (own, delivered, standing, conversation, document))


def move(connection: apsw.Connection, document: int, path: str, member: str | None) -> None:
    """Give a document the standing that it has at a new path, if it is a mail."""
    for own, delivered in connection.execute(_SQL["own_standing"], (document,)):
        standing = mail_folders.standing(own, path, in_mailbox=bool(member), delivered=delivered)
        connection.execute(_SQL["set_standing"], (standing, document))

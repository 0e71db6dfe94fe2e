"""A mail's conversation, across files and mailboxes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, TypeVar

import apsw

from mcp_fts.catalog.excerpt import document_info
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.catalog import ExcerptChunk, Message, Thread
from mcp_fts.model.documents import id_range
from mcp_fts.model.search import DocumentInfo, Quotation
from mcp_fts.store import backfill
from mcp_fts.store.queries import id_array, load
from mcp_fts.text import quotes
from mcp_fts.text.normalise import normalise, visible
from mcp_fts.text.tokens import tokens
from mcp_fts.text.wording import counted

_SQL = load("threads")
_PREFIXES = re.compile(r"(?:\s*(?:re|aw|antw|antwort|fwd?|wg)(?:\[\d+\])? ?:)*", re.I)
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")
_LATEST_ANSWER = 90 * 86_400  # seconds
_MESSAGE_FRAME = 200  # characters that a reply adds to each

Q = TypeVar("Q", bound=Quotation | ExcerptChunk)


class _Conversation(NamedTuple):
    mails: list[DocumentInfo]  # oldest first, each once
    absent: int  # mails that are referred to, and not in the index
    is_by_subject: bool  # some are joined without a Message-ID


def thread(connection: apsw.Connection, mail: DocumentInfo, offset: int, room: int) -> Thread:
    """The messages from number `offset` on, in about `room` characters."""
    if mail.file_type != "email":
        raise InvalidRequest(f"{mail.name} is no mail, so it has no conversation. Leave out `thread`.")
    conversation = _conversation(connection, mail)
    ordered = conversation.mails
    if not 0 <= offset < len(ordered):
        raise InvalidRequest(f"`offset` is past the end: there are {counted(len(ordered), 'message')}.")

    messages: list[Message] = []
    said = quotes.Said()
    for number, info in enumerate(ordered):
        headers, body = _text(connection, info)
        if number >= offset:
            text = f"{headers}\n\n{said.new_text(body)}".strip()
            if messages and len(text) > room:
                break
            sent = None if info.standing == "draft" else info.created_date
            messages.append(Message(info, sent, text[:room], len(text) > room))
            room -= len(text) + _MESSAGE_FRAME
        if info.standing != "draft":  # nobody else has read it
            said.add(body)
    notes = [backfill.NOTE] * backfill.is_due(connection)
    if conversation.absent:
        notes.append(
            f"Referred to, but not in the index: {counted(conversation.absent, 'earlier mail')}. "
            "What a mail quotes of them is shown."
        )
    if conversation.is_by_subject:
        notes.append("Some of these name no earlier mail, and are joined by their subject and people.")
    end = offset + len(messages)
    return Thread(len(ordered), end if end < len(ordered) else None, notes, messages)


class OwnWords:
    """Corrects the label `quoted`, which indexing gives without knowing the earlier mails."""

    def __init__(self, connection: apsw.Connection, mail: DocumentInfo) -> None:
        self._connection = connection
        self._mail = mail

    def checked(self, quotation: Q) -> Q:
        """Return it without the label if it shows an answer that the sender typed into a quotation."""
        if not quotation.quoted or quotation.attachment or not self._answers:
            return quotation
        shown = [" ".join(line.split()) for line in quotation.text.splitlines()]
        # A passage may have only a sentence of a long line.
        parts = [part for line in quotation.text.splitlines() for part in _parts(line)]
        has_answer = any(
            answer in shown
            or any(part in answer for part in parts)
            or (len(answer.split()) > 2 and answer in " ".join(shown))
            for answer in self._answers
        )
        return replace(quotation, quoted=False) if has_answer else quotation

    @cached_property
    def _answers(self) -> list[str]:
        _, body = _text(self._connection, self._mail)
        mails, said = _conversation(self._connection, self._mail).mails, quotes.Said()
        for earlier in list(takewhile(lambda it: it.id != self._mail.id, mails))[-quotes.COMPARED_MAILS :]:
            said.add(_text(self._connection, earlier)[1])
        return [" ".join(line.split()) for line in said.typed_answers(body)]


def _parts(line: str) -> list[str]:
    """Return the stretches of a passage's line that are long enough to tell where they come from."""
    return [" ".join(words) for part in line.split("…") if len(words := part.split()) > 2]


def _conversation(connection: apsw.Connection, mail: DocumentInfo) -> _Conversation:
    members = certain = _linked(connection, {mail.id})
    pairs = list(_answers_by_subject(connection, mail.title))
    while joined := {each for pair in pairs if pair & members for each in pair} - members:
        members = _linked(connection, members | joined)

    own: dict[int, int] = {}
    earlier = set()
    for document, message_id, kind in connection.execute(_SQL["message_ids"], (id_array(members),)):
        if kind == "own":
            own[document] = message_id
        elif kind == "earlier":
            earlier.add(message_id)
    # A mail that is both in a mailbox and saved as a file is one message.
    distinct: dict[object, DocumentInfo] = {}
    every = document_info(connection, members).values()
    for info in sorted(every, key=lambda it: (it.id != mail.id, bool(it.standing), it.id)):
        identity = own.get(info.id) or info.content_hash or info.id
        distinct.setdefault((identity, info.created_date, info.standing == "draft"), info)
    ordered = sorted(distinct.values(), key=lambda it: (it.created_date or it.modified_date, it.id))
    return _Conversation(ordered, len(earlier - set(own.values())), members != certain)


def _linked(connection: apsw.Connection, documents: set[int]) -> set[int]:
    return {document for (document,) in connection.execute(_SQL["linked"], (id_array(documents),))}


def _answers_by_subject(connection: apsw.Connection, subject: str) -> Iterator[set[int]]:
    """Each answer that names no earlier mail, with the last one of that subject between the same people."""
    words = _topic(subject)[1]
    last: dict[frozenset[str], tuple[int, int]] = {}  # by the two between whom it went
    for document, written, sender, recipients, sent, names_earlier in connection.execute(
        _SQL["with_subject"], (" ".join(words),)
    ):
        is_answer, topic = _topic(written)
        if topic == words:
            pairs = [frozenset((_people(sender)[0], each)) for each in _people(recipients)]
            then, before = max((last[pair] for pair in pairs if pair in last), default=(None, 0))
            if is_answer and not names_earlier and then and sent - then <= _LATEST_ANSWER:
                yield {document, before}
            last |= dict.fromkeys(pairs, (sent, document))


def _people(header: str) -> list[str]:
    return _ADDRESS.findall(header.lower()) or header.lower().split(", ")


def _topic(subject: str) -> tuple[bool, list[str]]:
    """Whether it is an answer's subject, and its words without that sign."""
    bare = _PREFIXES.sub("", subject, count=1)
    return bare != subject, tokens(normalise(bare))


def _text(connection: apsw.Connection, mail: DocumentInfo) -> tuple[str, str]:
    """Return a mail's headers and its body, without attachments."""
    stored = visible("".join(text for (text,) in connection.execute(_SQL["text"], id_range(mail.id))))
    headers, _, body = stored.partition("\n\n")
    return headers, body

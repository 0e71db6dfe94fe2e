"""A mail's conversation, across files and mailboxes."""

import re
from collections.abc import Iterator

import apsw

from mcp_fts.catalog.excerpt import document_info
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.catalog import Message, Thread
from mcp_fts.model.documents import id_range
from mcp_fts.model.search import DocumentInfo
from mcp_fts.store import backfill
from mcp_fts.store.queries import id_array, load
from mcp_fts.text import quotes
from mcp_fts.text.normalise import normalise, visible
from mcp_fts.text.tokens import tokens
from mcp_fts.text.wording import counted

_SQL = load("threads")
_PREFIXES = re.compile(r"(?:\s*(?:re|aw|antw|antwort|fwd?|wg)(?:\[\d+\])? ?:)*", re.I)
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")
_FRAME_WORDS = "am um schrieb on at wrote von an gesendet betreff sent original message nachricht".split()
_NEW_SHARE = 0.3  # of a quotation's words; with more that no mail so far has, it is of another mail
_LATEST_ANSWER = 90 * 86_400  # seconds
_MESSAGE_FRAME = 200  # characters that a reply adds to each


def thread(connection: apsw.Connection, mail: DocumentInfo, offset: int, room: int) -> Thread:
    """The messages from number `offset` on, in about `room` characters."""
    if mail.file_type != "email":
        raise InvalidRequest(f"{mail.name} is no mail, so it has no conversation. Leave out `thread`.")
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
    for info in sorted(document_info(connection, members).values(), key=lambda it: (it.id != mail.id, it.id)):
        distinct.setdefault((own.get(info.id) or info.content_hash or info.id, info.created_date), info)
    ordered = sorted(distinct.values(), key=lambda it: (it.created_date or it.modified_date, it.id))
    if not 0 <= offset < len(ordered):
        raise InvalidRequest(f"`offset` is past the end: there are {counted(len(ordered), 'message')}.")

    messages: list[Message] = []
    said = set(_FRAME_WORDS)
    quotes_more = False
    for number, info in enumerate(ordered):
        text, quoted = _split(connection, info)
        said.update(tokens(text))
        if number < offset:
            continue
        if messages and len(text) > room:
            break
        words = [word for word in tokens(quoted) if word.isalpha()]
        quotes_more |= sum(word not in said for word in words) > _NEW_SHARE * len(words)
        messages.append(Message(info, info.created_date, text[:room], len(text) > room))
        room -= len(text) + _MESSAGE_FRAME
    notes = [backfill.NOTE] * backfill.is_due(connection)
    if absent := len(earlier - set(own.values())):
        notes.append(
            f"Referred to, but not in the index: {counted(absent, 'earlier mail')}. "
            "Without `thread`, a mail shows what it quotes of them."
        )
    elif quotes_more:
        notes.append(
            "A mail quotes or forwards text that no earlier one has. Without `thread`, it shows that."
        )
    if members != certain:
        notes.append("Some of these name no earlier mail, and are joined by their subject and people.")
    end = offset + len(messages)
    return Thread(len(ordered), end if end < len(ordered) else None, notes, messages)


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


def _split(connection: apsw.Connection, mail: DocumentInfo) -> tuple[str, str]:
    """Its headers and own words, and what it quotes. Chunks of an older format do not tell which."""
    stored = visible("".join(text for (text,) in connection.execute(_SQL["text"], id_range(mail.id))))
    headers, _, body = stored.partition("\n\n")
    runs = list(quotes.split(body))
    own, quoted = ("".join(text for text, kind in runs if kind is wanted) for wanted in (False, True))
    return f"{headers}\n\n{own}".strip(), quoted

"""What a mail becomes in any of its formats: an envelope, then its text, with what it quotes set apart."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from itertools import groupby, islice

from mcp_fts.document.blocks import Document, Grid, Section, Settled
from mcp_fts.model.documents import Envelope
from mcp_fts.text import quotes

_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_MOST_REFERENCES = 100
_CONVERSATION = 22  # bytes at the start of Outlook's Thread-Index that all mails of a conversation share


def complete(
    document: Document,
    headers: dict[str, str],
    attachments: list[str],
    links: dict[str, str],
    *,
    delivered: bool,
) -> None:
    """`headers` are shown above the text. `links` are those that tie it to other mails."""
    lines = headers | {"Attachments": ", ".join(attachments)}  # so that each is found by its name
    shown = Section.verbatim("".join(f"{name}: {value}\n" for name, value in lines.items() if value) + "\n")
    document.sections = [shown, *_with_quotations(document.sections)]
    document.subject = headers["Subject"]
    recipients = ", ".join(filter(None, (headers[name] for name in ("To", "Cc", "Bcc"))))
    document.envelope = Envelope(headers["From"], recipients, tuple(_message_ids(links)), delivered)


def _with_quotations(sections: list[Section]) -> Iterator[Section]:
    """Yield the sections, cut where a quotation starts or ends. One may go on under a heading of its own."""
    own = [section for section in sections if not section.attachment]
    runs = list(quotes.split("".join(section.text for section in own)))
    if not any(quoted for _, quoted in runs):
        yield from sections
        return
    flags = (quoted for text, quoted in runs for _ in range(text.count("\n")))  # one for each line
    for section in own:
        pieces = (piece for block in section.blocks for piece in _flagged(block, flags))
        for quoted, alike in groupby(pieces, key=lambda piece: piece[1]):
            yield replace(section, blocks=[block for block, _ in alike], quoted=quoted)
    yield from (section for section in sections if section.attachment)


def _flagged(block: Settled, flags: Iterator[bool]) -> Iterator[tuple[Settled, bool]]:
    """Yield a block, or its runs of lines, each with whether it is quoted."""
    whole = block.text + block.end
    own = list(islice(flags, whole.count("\n")))
    if isinstance(block, Grid) or len(set(own)) < 2:
        yield block, any(own[:1])
        return
    lines = iter(whole.split("\n"))
    for quoted, alike in groupby(own):
        yield replace(block, text="".join(next(lines) + "\n" for _ in alike), end=""), quoted
    if rest := next(lines):
        yield replace(block, text=rest, end=""), own[-1]


def _message_ids(links: dict[str, str]) -> Iterator[tuple[int, str]]:
    own = links["Message-ID"].strip()
    for name in _MESSAGE_ID.findall(own)[:1] or own.split()[:1]:
        yield _hash(name.encode(errors="replace")), "own"
    for name in _MESSAGE_ID.findall(links["References"] + links["In-Reply-To"])[-_MOST_REFERENCES:]:
        yield _hash(name.encode(errors="replace")), "earlier"
    with suppress(ValueError):
        if len(index := base64.b64decode(links["Thread-Index"])) >= _CONVERSATION:
            yield _hash(index[:_CONVERSATION]), "conversation"


def _hash(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)

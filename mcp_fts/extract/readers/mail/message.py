"""What a mail becomes in any of its formats: an envelope, then its text, with what it quotes set apart."""

import base64
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b

from mcp_fts.model.documents import Document, Envelope, Section
from mcp_fts.text import quotes

_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_MOST_REFERENCES = 100
_CONVERSATION = 22  # bytes at the start of Outlook's Thread-Index that all mails of a conversation share


def complete(
    document: Document, headers: dict[str, str], attachments: list[str], links: dict[str, str]
) -> None:
    """`headers` are shown above the text. `links` are those that tie it to other mails."""
    lines = headers | {"Attachments": ", ".join(attachments)}  # so that each is found by its name
    shown = Section("".join(f"{name}: {value}\n" for name, value in lines.items() if value) + "\n")
    document.sections = [shown, *_with_quotations(document.sections)]
    document.subject = headers["Subject"]
    recipients = ", ".join(filter(None, (headers[name] for name in ("To", "Cc", "Bcc"))))
    document.envelope = Envelope(headers["From"], recipients, tuple(_message_ids(links)))


def _with_quotations(sections: list[Section]) -> Iterator[Section]:
    """A quotation may go on under a heading of its own, so the text is judged as one."""
    own = [section for section in sections if not section.attachment]
    runs = deque(quotes.split("".join(section.text for section in own)))
    for section in own:
        left = len(section.text)
        while left:
            text, quoted = runs.popleft()
            yield replace(section, text=text[:left], quoted=quoted)
            if text[left:]:
                runs.appendleft((text[left:], quoted))
            left -= len(text[:left])
    yield from (section for section in sections if section.attachment)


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

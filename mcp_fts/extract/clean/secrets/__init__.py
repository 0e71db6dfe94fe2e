"""Secrets that show in a file's content, whatever its name."""

import re
from collections.abc import Iterator
from functools import cache

from mcp_fts.document.blocks import Document
from mcp_fts.extract.clean.secrets import private_keys
from mcp_fts.extract.clean.secrets.passwords import is_header, lists_passwords
from mcp_fts.extract.clean.secrets.private_keys import TOKEN
from mcp_fts.extract.formats import TABLE, extension

__all__ = ["is_secret", "lists_passwords", "may_hold_key", "redact", "without_keys"]

_KEY_FILES = ("PuTTY-User-Key-File-", "AGE-SECRET-KEY-1", "$ANSIBLE_VAULT;")
_PEM_FILES = ("-----BEGIN ", "---- BEGIN ", "Bag Attributes")
_JSON_FILES = ('{"', "{\n", "{\r")
_FIRST_ROW = re.compile(r"(?:sep=.\s+)?([^\r\n]*)")
_NOTICE = " [not indexed] "
_METADATA = ("title", "author", "subject", "keywords")
_SURE_PIECE = 16  # characters; no word or name that long looks like base64


def is_secret(name: str, head: bytes) -> bool:
    """Whether a file's first bytes show it to be a key or a list of passwords."""
    suffix = extension(name)
    if suffix == "key":  # Keynote's files are ZIP files
        return not head.startswith(b"PK")
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").lstrip().decode("latin-1")  # UTF-16 too
    if text.startswith(_PEM_FILES):
        return bool(private_keys.find(text))
    if text.startswith(_JSON_FILES):  # a cloud account has its key in one string; a log spreads it over lines
        return any("\n" not in text[key[0].start : key[-1].end] for key in private_keys.find(text))
    if text.startswith(_KEY_FILES):
        return True
    is_table = suffix in TABLE.extensions.split()
    return is_table and is_header(re.split(r"[,;\t|]", _FIRST_ROW.findall(text)[0]))


def redact(document: Document) -> None:
    """Take pasted private keys out of a document. Its lines keep their numbers."""
    texts = ["\n".join(section.texts()) for section in document.sections]
    labels = [getattr(document, field) for field in _METADATA]
    labels += {title for section in document.sections for title in section.heading}
    if not any(map(private_keys.has_marker, texts + labels)):
        return
    kept = list(_without_keys(texts))
    if kept == texts and not any(map(private_keys.find, labels)):
        return
    # A reader may have taken a line of the key for a heading or the title.
    gone = set(TOKEN.findall("\n".join(texts))).difference(TOKEN.findall("\n".join(kept)))

    def shown(token: re.Match[str]) -> str:
        is_key = token[0] in gone or (len(token[0]) >= _SURE_PIECE and private_keys.is_piece(token[0]))
        return "" if is_key else token[0]

    @cache
    def cleaned(label: str) -> str:
        return " ".join(TOKEN.sub(shown, without_keys(label)).split())

    for section, text in zip(document.sections, kept, strict=True):
        section.set_texts(text)
        section.heading = tuple(filter(None, map(cleaned, section.heading)))
    for field in _METADATA:
        setattr(document, field, cleaned(getattr(document, field)))
    document.properties = [(name, cleaned(value)) for name, value in document.properties]
    document.aliases, document.tags = (list(map(cleaned, it)) for it in (document.aliases, document.tags))


def may_hold_key(text: str) -> bool:
    """Whether a page has a private key, or the end of one that began on the page before."""
    return "PRIVATE KEY-" in text or without_keys(text) != text


def without_keys(text: str) -> str:
    return "".join(_without_keys([text])) if private_keys.has_marker(text) else text


def _without_keys(texts: list[str]) -> Iterator[str]:
    """Each text less the keys in it. A key may go on from one text into the next."""
    whole = "\n".join(texts)
    spans = sorted((span, span is key[0]) for key in private_keys.find(whole) for span in key)[::-1]
    position = 0
    for text in texts:
        limit = position + len(text)
        pieces: list[str] = []
        while spans and spans[-1][0].start < limit:
            span, is_first = spans[-1]
            start = max(span.start, position)
            end = max(min(span.end, limit), start)
            notice = _NOTICE if is_first and span.start >= position - 1 else " "
            pieces += (whole[position:start], notice, "\n" * whole.count("\n", start, end))
            position = end
            if span.end > limit:
                break
            spans.pop()
        yield "".join(pieces) + whole[position:limit]
        position = limit + 1
